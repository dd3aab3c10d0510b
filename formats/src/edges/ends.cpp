#include "edges/ends.hpp"

#include "tables/parts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>
#include <set>

namespace skerry::detail {
namespace {

// The columns of `A` or `A+B`.
std::vector<std::size_t> parts_of(const table_layout& table, const std::string& wanted,
                                  const input& content) {
  if (!contains(wanted, '+') || table.find_column(wanted))
    return {table.column_for(wanted, "--columns", content)};
  std::vector<std::size_t> parts;
  for (const auto part : std::views::split(wanted, '+')) {
    parts.push_back(table.column_for({part.begin(), part.end()}, "--columns", content));
  }
  return parts;
}

edge_ends requested_ends(const table_layout& table, const std::array<std::string, 2>& wanted,
                         const input& content) {
  edge_ends ends{.is_named = true};
  if (table.width == 0) return ends;
  for (const int end : {0, 1}) {
    ends.scopes[end] = parts_of(table, wanted[end], content);
    ends.columns[end] = ends.scopes[end].back();
    ends.scopes[end].pop_back();
  }
  if (ends.columns[0] == ends.columns[1] && ends.scopes[0] == ends.scopes[1]) {
    content.fail(0, "--columns names the same column twice");
  }
  if (ends.scopes[0].size() != ends.scopes[1].size())
    content.fail(0, "--columns must give both ids as many parts");
  return ends;
}

[[noreturn]] void ask_between(const table_layout& table, const std::vector<column_pair>& pairs,
                              const input& content) {
  constexpr std::size_t most_listed = 4;
  const auto name = [&](std::size_t column) {
    const std::string& text = table.names[column];
    const bool is_usable = std::ranges::count(table.names, text) == 1 && !text.empty() &&
                           text.find_first_of(" ,'()") == std::string::npos;
    return is_usable ? escaped(text) : std::to_string(column + 1);
  };
  std::vector<std::string> flags;
  for (const auto& [first, second] : pairs | std::views::take(most_listed)) {
    flags.push_back(fmt::format("--columns {},{}", name(first), name(second)));
  }
  table.ask(content, table.header_lines[0], "several pairs of columns may be the ends of the edges",
            fmt::format("Pass {}", fmt::join(flags, " or ")));
}

// The pair that the header names, if it names one.
std::optional<column_pair> pair_in_header(const table_layout& table, column_pair leading,
                                          const input& content) {
  const std::vector<named_ends> pairs = find_named_ends(table.names, table.rows);
  if (pairs.empty()) return std::nullopt;
  std::vector<column_pair> choices(pairs.size());
  std::ranges::transform(pairs, choices.begin(), &named_ends::columns);
  // Under `user_id,friend_id,age1,age2`, the pair describes the ends and does not name them.
  const auto [columns, kind] = pairs.front();
  const auto may_be_end = [&](std::size_t column) {
    return kind == naming::any_stem ? !names_an_attribute(table.names[column])
                                    : names_a_vertex(table.names[column]);
  };
  // Under `follower,followee,source,target`, the pair may hold a few names of places.
  const auto distinct = [&](column_pair pair) {
    std::set<std::string_view> cells;
    for (const sample_row& row : table.rows) cells.insert({row[pair[0]].text, row[pair[1]].text});
    return cells.size();
  };
  const bool is_plain = kind == naming::bare || kind == naming::id_stem;
  if (std::ranges::min(columns) > leading[1] && std::ranges::all_of(leading, may_be_end) &&
      (!is_plain || (distinct(columns) <= 4 && distinct(leading) > 2 * distinct(columns)))) {
    choices.insert(choices.begin(), leading);
  }
  // pandas writes a column twice if it is the index too.
  const auto is_loop = [pair = columns](const sample_row& row) {
    return row[pair[0]] == row[pair[1]];
  };
  if (columns == leading && table.width > leading[1] + 1 &&
      table.names[leading[0]] == table.names[leading[1]] && !table.rows.empty() &&
      std::ranges::all_of(table.rows, is_loop))
    choices.push_back({leading[1], leading[1] + 1});
  if (choices.size() > 1) ask_between(table, choices, content);
  return columns;
}

// The first two columns as pandas shows them, if it has stored its index behind `leading`.
column_pair with_index_first(const table_layout& table, column_pair leading,
                             std::optional<std::size_t> weight, const input& content) {
  std::vector<std::size_t> index = index_columns(table);
  std::erase(index, weight);
  if (index.empty() || index[0] == leading[0]) return leading;
  const column_pair shown{index[0], index.size() > 1 ? index[1] : leading[0]};
  // Two other columns may be the ends as well.
  if (index[0] > leading[1]) ask_between(table, {shown, leading}, content);
  return shown;
}

}  // namespace

edge_ends choose_ends(const table_layout& table, const graph_read_options& options,
                      std::optional<std::size_t> weight, const input& content) {
  if (options.columns) return requested_ends(table, *options.columns, content);
  edge_ends ends{.columns = {table.row_names, table.row_names + 1}};
  auto& [first, second] = ends.columns;
  if (weight == first || weight == second) ++second;
  if (weight == first) ++first;
  const auto named = pair_in_header(table, ends.columns, content);
  if (!named) return {.columns = with_index_first(table, ends.columns, weight, content)};
  ends = {.columns = *named, .is_named = true};
  if (const auto scopes = find_scope_columns(table.names, *named))
    ends.scopes = {{{(*scopes)[0]}, {(*scopes)[1]}}};
  return ends;
}

}  // namespace skerry::detail
