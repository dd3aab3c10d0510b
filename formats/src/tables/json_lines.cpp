// JSON lines are cut into chunks as any text is, and Arrow parses each.
#include "tables/typed_table.hpp"

#include <fmt/core.h>

namespace skerry::detail {
namespace {

// Arrow refuses a key that has a number in one row and text in another, and does not say on which
// line a fault is. So lines that it refuses are tried again in halves.
void parse_lines(const arrow_module& arrow, std::span<const std::string_view> lines,
                 std::vector<table_slice>& slices) {
  std::string cause = "it holds several";
  try {
    const arrow_batch batch = arrow.parse_json({lines.front().begin(), lines.back().end()});
    if (batch.array->length == std::ssize(lines))
      return slices.push_back({batch, 0, std::ssize(lines)});
  } catch (const arrow_failure& failure) {
    cause = failure.what();
    cause = escaped(cause.substr(0, cause.rfind(" in row ")));
  }
  if (lines.size() == 1) {
    throw text_fault{&lines[0].front(),
                     fmt::format("this looks like JSON, but Arrow cannot read {} as one object: {}",
                                 quote(lines[0]), cause)};
  }
  parse_lines(arrow, lines.first(lines.size() / 2), slices);
  parse_lines(arrow, lines.subspan(lines.size() / 2), slices);
}

column_type type_of_number(std::string_view number) {
  const spelled_id id = read_id(number);
  if (id.spelling == id_spelling::plain)
    return id.negative || id.value <= INT64_MAX ? int64_type : uint64_type;
  return is_digits(number.substr(number.starts_with('-') ? 1 : 0)) ? text_type : double_type;
}

// Among JSON's numbers, an unsigned one is too large to be signed.
column_type common_json_type(column_type a, column_type b) {
  return a.is_integer() && b.is_integer() && a != b ? uint64_type : common_type(a, b);
}

class json_parser final : public chunk_parser {
 public:
  json_parser(table_scan& scan, std::unique_ptr<row_scanner> scanner)
      : content_(scan.content), parser_(scan, std::move(scanner)) {}

  void parse(const chunk& piece) override {
    try {
      rows_.parse(content_, piece.text);
    } catch (const text_fault&) {
      // The rows above may have an earlier fault.
      parser_.parse(rows_.slices, rows_.lines);
      throw;
    }
    parser_.parse(rows_.slices, rows_.lines);
  }
  void place(const chunk& piece) override { parser_.place(piece.first_line); }
  void consume(const chunk& /*piece*/) override { parser_.consume(); }

 private:
  const input& content_;
  json_rows rows_;
  slice_parser parser_;
};

class json_surveyor final : public chunk_parser {
 public:
  json_surveyor(const input& content, json_columns& all) : content_(content), all_(all) {}

  void parse(const chunk& piece) override {
    own_ = {};
    json_rows rows;
    rows.parse(content_, piece.text);
    for (const table_slice& slice : rows.slices) own_.add(slice);
  }
  void place(const chunk& /*piece*/) override {
    for (std::size_t i = 0; i < own_.names.size(); ++i) all_.add(own_.names[i], own_.types[i]);
  }
  void consume(const chunk& /*piece*/) override {}

 private:
  const input& content_;
  json_columns& all_;
  json_columns own_;
};

}  // namespace

void json_rows::parse(const input& content, std::string_view text) {
  slices.clear();
  lines.clear();
  std::vector<std::string_view> objects;
  for (std::int64_t line = 0; !text.empty(); ++line) {
    const std::string_view object = trimmed(take_line(text));
    if (object.empty()) continue;
    objects.push_back(object.substr(object.starts_with(utf8_mark) ? utf8_mark.size() : 0));
    lines.push_back(line);
  }
  if (!objects.empty()) parse_lines(load_arrow(content.name()), objects, slices);
}

void json_columns::add(const std::string& name, column_type type) {
  const std::size_t column = std::ranges::find(names, name) - names.begin();
  if (column == names.size()) names.push_back(name);
  types.resize(names.size());
  types[column] = common_json_type(types[column], type);
}

void json_columns::add(const table_slice& slice) {
  const auto& [schema, array] = slice.batch;
  std::string room;
  for (std::int64_t i = 0; i < schema->n_children; ++i) {
    const arrow_column column(*schema->children[i], *array->children[i], 0);
    column_type type = column.type().is_number() ? column_type{} : column.type();
    for (std::int64_t row = 0; column.type().is_number() && row < slice.rows; ++row) {
      if (!column.is_null(row))
        type = common_json_type(type, type_of_number(column.spell(row, room)));
    }
    add(std::string(name_of(*schema->children[i])), type);
  }
}

json_columns survey_json_lines(line_reader& lines, const read_options& options) {
  json_columns all;
  parse_chunks(lines, options,
               [&] { return std::make_unique<json_surveyor>(lines.content(), all); });
  return all;
}

void scan_json_lines(table_scan& scan, line_reader& lines, const read_options& options,
                     const scanner_factory& make_scanner) {
  parse_share(lines, options, [&] { return std::make_unique<json_parser>(scan, make_scanner()); });
}

}  // namespace skerry::detail
