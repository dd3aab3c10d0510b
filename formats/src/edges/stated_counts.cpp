#include "edges/stated_counts.hpp"

#include "edges/declared.hpp"
#include "strings/tokens.hpp"
#include "text/numbers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace skerry::detail {
namespace {

// Smaller counts match a file's first edge by chance too often.
constexpr std::int64_t least_telling_count = 10;

std::optional<size_line> read_size_line(std::span<const std::string> words, std::int64_t line) {
  size_line size{.line = line};
  if (words.size() > size.counts.size()) return std::nullopt;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto count = read_count(words[i]);
    if (!count || std::to_string(*count) != words[i]) return std::nullopt;
    size.counts[i] = *count;
  }
  return size;
}

std::optional<std::int64_t> count_after(std::span<const std::string> words, std::string_view key) {
  const auto found = std::ranges::find(words, key);
  return words.end() - found > 1 ? read_count(found[1]) : std::nullopt;
}

std::optional<size_line> as_counts(size_line pair, std::span<const sample_row> below) {
  std::int64_t largest = 0;
  for (const sample_row& row : below) {
    for (const std::size_t column : {0, 1}) {
      largest = std::max(largest, read_count(row[column].text).value_or(0));
    }
  }
  if (pair.counts[0] < largest) std::swap(pair.counts[0], pair.counts[1]);
  return pair.counts[0] >= largest && below.size() > 2 ? std::optional(pair) : std::nullopt;
}

bool within(const edge_totals& found, std::int64_t first, std::int64_t second) {
  return found.largest[0] <= std::uint64_t(first) && found.largest[1] <= std::uint64_t(second);
}

// A head often counts an undirected edge twice.
void check_whole(std::int64_t stated, std::int64_t rows, std::int64_t line, const input& content) {
  if (rows >= stated || 2 * rows == stated) return;
  content.fail(line, fmt::format("this line states {}, but the file has {}, so it may be cut "
                                 "short; pass --ignore-counts to read it as it is",
                                 counted(stated, "edge"), rows));
}

void judge_size_line(const stated_counts& stated, const size_line& size, const edge_totals& found,
                     std::int64_t rows, bool ignored, const input& content,
                     count_verdict& verdict) {
  const auto [first, second, third] = size.counts;
  const std::string text = fmt::format("'{}'", fmt::join(size.counts, " "));
  const bool as_matrix = !stated.konect && third == rows && within(found, first, second);
  const bool is_edge_like =
      size.held && !size.wider_than_data && !content.content_name().ends_with(".mtx");
  if (as_matrix && first == second) {
    if (!found.has_zero)
      verdict.summary.declared.plain = declare_vertices(first, content, size.line);
  } else if (first == rows && within(found, second, third)) {
    return;
  } else if (as_matrix && !stated.bipartite) {
    content.fail(size.line, fmt::format("{} is the size of a rectangular matrix; start the file "
                                        "with '%%MatrixMarket matrix coordinate pattern general'",
                                        text));
  } else if (is_edge_like) {
    verdict.late_edge = size;
    ++verdict.summary.edges;
  } else if (size.held && !ignored) {
    content.fail(size.line,
                 fmt::format("{} may be a size line, but it does not match the {} below; pass "
                             "--ignore-counts if it is one, or --no-header if it is an edge",
                             text, counted(rows, "edge")));
  } else if (!ignored && (stated.konect || first == second) && third != rows) {
    check_whole(stated.konect ? first : third, rows, size.line, content);
  }
}

}  // namespace

stated_counts read_stated_counts(std::span<const numbered_line> comments) {
  stated_counts stated;
  for (const auto& [text, line] : comments) {
    const auto words = split_names(lower_case(text).substr(1), blanks);
    if (words.empty()) continue;
    if (text.front() == '%' && is_one_of(words[0], {"sym", "asym", "bip"})) {
      stated.konect = true;
      stated.bipartite = words[0] == "bip";
      stated.undirected = words[0] == "sym";
    }
    if (words[0] == "undirected" && words.size() > 1 && is_one_of(words[1], {"graph", "graph:"}))
      stated.undirected = true;
    if (text.front() == '%' && words.size() == 3 && !stated.size) {
      stated.size = read_size_line(words, line);
    }
    if (const auto edges = count_after(words, "edges:")) {
      stated.edges = edges;
      stated.edges_line = line;
      stated.vertices = count_after(words, "nodes:");
    }
  }
  return stated;
}

bool hold_size_line(row_span data, const std::string& file_name, bool text_ids,
                    stated_counts& stated) {
  if (data.empty()) return false;
  auto size = read_size_line(names_of(data.front()), data.front().line);
  if (size && data.front().width == 2) stated.first_pair = as_counts(*size, data.subspan(1));
  if (!size || data.front().width != 3 || text_ids) return false;
  size->held = true;
  size->wider_than_data = usual_width(data.subspan(1)) == 2;
  const auto [first, second, third] = size->counts;
  // Above lines of three, only a sign of a size line makes it worth holding.
  const bool telling = (first == second && third >= least_telling_count) ||
                       (stated.konect && first >= least_telling_count);
  if (!size->wider_than_data && !file_name.ends_with(".mtx") && (!telling || stated.size)) {
    return false;
  }
  stated.size = size;
  return true;
}

count_verdict judge_counts(const stated_counts& stated, const edge_totals& found,
                           std::int64_t skipped, bool ignored, const input& content) {
  count_verdict verdict;
  verdict.summary.edges = found.edges;
  if (!ignored) verdict.summary.stated_vertices = stated.vertices;
  if (stated.size)
    judge_size_line(stated, *stated.size, found, found.edges + skipped, ignored, content, verdict);
  const std::int64_t rows = verdict.summary.edges + skipped;
  if (stated.edges && !ignored) check_whole(*stated.edges, rows, stated.edges_line, content);
  if (const auto& pair = stated.first_pair; pair && pair->counts[1] == rows - 1) {
    content.fail(pair->line,
                 fmt::format("this line may count {} vertices and the {} below it; pass --header "
                             "to leave it out, with --vertices {} to "
                             "count unused vertices too, or --no-header if it is an edge",
                             pair->counts[0], counted(pair->counts[1], "edge"), pair->counts[0]));
  }
  return verdict;
}

}  // namespace skerry::detail
