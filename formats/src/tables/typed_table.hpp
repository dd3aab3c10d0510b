// Tables whose columns have types: Parquet, Arrow, JSON lines and streams in memory.
//
// The cells that a reader uses are spelled as text and go through its scanner, so every rule and
// message holds for these tables too. A scanner may take plain columns directly instead. Where a
// message would give a line of Parquet or Arrow, it gives the number of the row.
#pragma once

#include "columnar/column.hpp"
#include "output/scratch_file.hpp"
#include "tables/row_scanner.hpp"

namespace skerry::detail {

// The key of metadata by which Skerry marks a table whose ids are all real, even `NA`.
inline constexpr const char* exact_ids_mark = "skerry.exact_ids";

// pandas adds an index that has no name as a last column.
inline constexpr std::string_view pandas_index = "__index_level_0__";

struct typed_table {
  // A copy of a pipe or of a compressed file, which cannot be read at offsets.
  std::optional<scratch_file> copy;
  // Null for JSON lines.
  std::unique_ptr<batch_source> source;
  std::vector<column_type> types;
  bool has_exact_ids = false;
};

table_layout sniff_typed(line_reader& lines, const layout_hints& hints);

// Returns `step()`, and turns what Arrow throws into a fault of the file.
template <class Step>
auto blaming_file(const input& content, const Step& step) {
  try {
    return step();
  } catch (const arrow_failure& failure) {
    content.fail(0, (content.table() ? "cannot be read: " : "the file is damaged or cut short: ") +
                        escaped(failure.what()));
  }
}

// `columns` with every other that has the name of one, in rising order.
std::vector<int> columns_to_decode(const name_list& names, std::span<const std::size_t> columns);

// Appends a value as a field between commas. A null is empty, and a number that is whole has only
// its digits. Only with `is_exact` is a word such as `NA` put in quotes.
void append_field(const arrow_column& column, std::int64_t row, bool is_exact, std::string& text);

// These do the work of `table_scan::run`.
void scan_batches(table_scan& scan, input& content, const read_options& options,
                  const scanner_factory& make_scanner);
void scan_json_lines(table_scan& scan, line_reader& lines, const read_options& options,
                     const scanner_factory& make_scanner);

// The objects on some whole lines.
struct json_rows {
  // Throws `text_fault` for the first line that is neither blank nor an object, and keeps the rows
  // above it.
  void parse(const input& content, std::string_view text);

  std::vector<table_slice> slices;
  // The line of each row, counted from 0.
  std::vector<std::int64_t> lines;
};

// The keys of some objects in the order of their first use, with the types of their values.
struct json_columns {
  // A column of numbers has the narrowest of the 64-bit types that holds all.
  void add(const table_slice& slice);
  void add(const std::string& name, column_type type);

  name_list names;
  std::vector<column_type> types;
};

// Those of all the rest of a file.
json_columns survey_json_lines(line_reader& lines, const read_options& options);

// Passes slices through a scanner, in the steps of a `chunk_parser`.
class slice_parser {
 public:
  slice_parser(table_scan& scan, std::unique_ptr<row_scanner> scanner)
      : scan_(scan), scanner_(std::move(scanner)) {}

  // `lines` are those of `json_rows`; without them, each row is a line. It borrows `slices`.
  void parse(std::span<const table_slice> slices, std::span<const std::int64_t> lines = {});
  void place(std::int64_t first_line);
  void consume() { scanner_->consume(piece_); }

 private:
  void spell(const table_slice& slice, std::span<const std::int64_t> lines);

  table_scan& scan_;
  std::unique_ptr<row_scanner> scanner_;
  std::string text_;
  std::vector<std::size_t> line_starts_;
  chunk piece_;
  // Set if the rows stop before one with a list or an object in this column.
  std::optional<std::size_t> nested_column_;
};

}  // namespace skerry::detail
