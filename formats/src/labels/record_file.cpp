// Records, which are linked by the values that they share.
#include "edges/dialect.hpp"
#include "edges/graph_format.hpp"
#include "labels/id_tables.hpp"
#include "tables/parts.hpp"
#include "text/opened_file.hpp"

#include <fmt/core.h>

namespace skerry::detail {
namespace {

enum record_tally : std::uint8_t { records = first_own_tally, skipped_records };

// `FID` also numbers the rows of a map's table, so it is a scope only beside PLINK's `IID`.
std::optional<std::size_t> scope_of_records(const name_list& names, const record_columns& columns) {
  const auto scope = find_scope_column(names);
  const bool is_plink = scope && find_name(names, "iid");
  const bool is_id = scope && find_name(names, columns.id.value_or("")) == scope;
  return !scope || is_id || (lower_case(names[*scope]) == "fid" && !is_plink) ? std::nullopt
                                                                              : scope;
}

class record_scanner final : public id_scanner {
 public:
  // The scan's columns are that of the ids, those of the values, and then any of a scope.
  record_scanner(table_scan& scan, id_rules rules, const id_place& place,
                 const batch_consumer& consume)
      : id_scanner(scan, rules),
        place_(place),
        columns_(scan.columns.data(), scan.columns.size() - place.scopes.size()),
        text_ids_(rules.text_ids),
        consume_(consume) {}

  void consume(const chunk& /*piece*/) override {
    deliver_pairs(consume_, true);
    id_batch batch = links_.borrow(id_text());
    batch.bipartite = true;
    batch.first_edge = first_link_;
    if (!batch.values.empty()) consume_(batch);
  }

 private:
  void clear() override {
    id_scanner::clear();
    links_.clear();
  }
  void accept(std::int64_t first_line) override { first_link_ = first_line * std::ssize(columns_); }

  void take_row() override {
    // A firm may be called Total, and a row of totals has no words to link by.
    const auto has_word = [&](std::size_t column) {
      return column > 0 && is_word(row()[column].text);
    };
    if (names_a_total(row()[0].text) && std::ranges::none_of(columns_, has_word)) refuse_total();
    refuse_extra_fields();
    if (!is_present(row()[place_.column])) return tallies()[skipped_records].note(text());
    const held_id id = read(place_);
    add_pair(id, id);
    tallies()[records].note(text());
    for (std::size_t i = 1; i < columns_.size(); ++i) {
      field value = row()[columns_[i]];
      if (is_missing(trimmed(value.text))) continue;
      if (value.text.size() >= max_id_bytes) refuse("a value is longer than the limit of 64 KiB");
      const spelled_id spelled =
          text_ids_ || is_surely_text(value.text) ? spelled_id{} : read_id(value.text);
      if (spelled.spelling == id_spelling::rounded) {
        refuse(
            fmt::format("the value {} was rounded by a spreadsheet or a double, and would link "
                        "strangers; export it in full, or pass --ids text",
                        quote(value.text)));
      }
      // pandas writes whole numbers with a point in a column that has gaps.
      if (spelled.spelling == id_spelling::float_form && value.text.ends_with(".0") &&
          !layout().typed)
        value.text.remove_suffix(2);
      const auto column = static_cast<char>(i - 1);
      links_.push(id);
      links_.push(contains(value.text, '"') ? hold_copy({&column, 1}, value.unescaped())
                                            : hold_copy({&column, 1}, value.text));
    }
  }

  const id_place& place_;
  std::span<const std::size_t> columns_;
  bool text_ids_;
  const batch_consumer& consume_;
  id_pairs links_;
  std::int64_t first_link_ = 0;
};

graph_file_summary read_records(line_reader& lines, const record_columns& columns,
                                const graph_read_options& options, const batch_consumer& consume) {
  const input& content = lines.content();
  const table_layout table = find_record_layout(lines, columns, options);
  if (table.width == 0) return {.rules = {}};
  graph_file_set& files = *options.file_set;
  if (!files.reading && content.kind() == content_kind::json_lines)
    files.reading.emplace().format = graph_format::json_lines;
  check_part(files.part, table, {}, content);
  const id_place place = find_record_ids(table, columns, options, content);
  table_scan scan{content, table, {place.column}, options.text_ids};
  for (const std::string& name : columns.link_by)
    scan.columns.push_back(table.column_for(name, "--link-by", content));
  for (const std::size_t column : scan.columns) {
    if (column >= table.width)
      content.fail(0,
                   fmt::format("there is no column {}; the table has {}", column + 1, table.width));
    if (std::ranges::count(scan.columns, column) > 1)
      content.fail(0, fmt::format("--id and --link-by name column {} twice", column + 1));
  }
  scan.columns.insert(scan.columns.end(), place.scopes.begin(), place.scopes.end());
  const id_rules rules = find_record_rules(table, place, options, content);
  if (!files.folders.empty() || !content.has_lines())
    check_part(files.part, table, {scan.columns.data(), 1}, content);
  files.is_settled = files.part != nullptr;
  scan.run(lines, options,
           [&] { return std::make_unique<record_scanner>(scan, rules, place, consume); });
  judge_spellings(scan, options);
  return {.edges = scan.tallies[records].count,
          .rules = rules,
          .skipped_rows = scan.tallies[skipped_records].count};
}

}  // namespace

table_layout find_record_layout(line_reader& lines, const record_columns& columns,
                                const graph_read_options& options) {
  const input& content = lines.content();
  while (!content.is_typed() && lines.line() < options.skip && lines.next()) {
  }
  if (sniff_graph_format(lines) != graph_format::edge_list)
    content.fail(0,
                 "this is a graph or an array; --link-by takes a table with a record in each row");
  layout_hints hints{.separator = options.separator,
                     .header = options.header,
                     .wanted = columns.link_by,
                     .has_spaced_cells = true};
  hints.may_lack = columns.link_by;
  hints.wanted.push_back(columns.id.value_or(""));
  hints.suffice = [&](const name_list& names) {
    const auto scope = scope_of_records(names, columns);
    return name_list{scope ? names[*scope] : hints.wanted.back()};
  };
  hints.recognise = [&](const name_list& names, row_span /*below*/) {
    const auto is_there = [&](const std::string& name) {
      return !is_digits(name) && find_name(names, name);
    };
    return std::ranges::any_of(hints.wanted, is_there) ? recognition::sure : recognition::none;
  };
  table_layout table = sniff(lines, hints);
  if (table.first != first_row::data) {
    table.ask(content, table.rows[0].line, "line 1 may be a header or a record",
              "Pass --header if it names the columns, or --no-header if it is a record");
  }
  if (table.has_unplaced_field) {
    table.ask(content, table.header_lines[0], "the header is one name short",
              "Give every column a name");
  }
  check_hidden_columns(table, content, false, [&](const name_list& names) {
    return names.back() == columns.id || scope_of_records(names, columns) == names.size() - 1;
  });
  return table;
}

id_place find_record_ids(const table_layout& table, const record_columns& columns,
                         const graph_read_options& options, const input& content) {
  id_place place{.column = table.column_for(columns.id.value_or(""), "--id", content)};
  const auto scope = scope_of_records(table.names, columns);
  if (!scope || scope == place.column) return place;
  std::set<std::string> seen;
  for (const sample_row& row : table.rows) seen.insert(row[*scope].unescaped());
  note_scopes(seen, *options.file_set, content);
  place.scopes = {*scope};
  place.sole_scope = options.file_set->sole_scope;
  return place;
}

id_rules find_record_rules(const table_layout& table, const id_place& place,
                           const graph_read_options& options, const input& content) {
  const std::size_t column = place.column;
  const auto is_code = [&](const sample_row& row) {
    return read_id(row[column].text).spelling == id_spelling::fraction;
  };
  const bool has_numbers = table.has_numbers_in(column) && !options.text_ids;
  return {.text_ids = options.text_ids,
          .has_numbers = has_numbers,
          .has_words = !has_numbers,
          .has_codes = std::ranges::any_of(table.rows, is_code),
          .scoped = !place.scopes.empty() && !place.sole_scope,
          .missing = options.missing,
          .type = table.id_type(column, content)};
}

graph_file_summary stream_records(opened_file& file, const record_columns& columns,
                                  const graph_read_options& options,
                                  const batch_consumer& consume) {
  return with_decompression_check(
      file.content, [&] { return read_records(file.lines, columns, options, consume); });
}

}  // namespace skerry::detail
