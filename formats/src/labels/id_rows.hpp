// Turns the rows of a table of ids into batches of edges: what label files and node files share.
#pragma once

#include "graphs/record_parser.hpp"
#include "graphs/records.hpp"
#include "text/warnings.hpp"

#include <skerry/formats/detail/id_text.hpp>

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace skerry::detail {

// What a row may hold that is accepted, but worth a warning.
enum class remark : std::uint8_t {
  float_id,
  numeric_text_id,
  missing_like_id,
  grouped_digits,
  padded_id,
  text_among_numbers,
  total,
  no_side,
  separator_in_id,
  marked_id,
  comment_like_id,
  repeated_header,
  extra_fields,
};
inline constexpr std::size_t remark_kinds = std::size_t(remark::extra_fields) + 1;

// One read of a file, which its parsers share.
struct id_table {
  const input& content;
  const batch_consumer& consume;
  char separator = ',';
  id_rules rules;
  bool guarded = false;

  // What the chunks placed so far add up to.
  std::int64_t rows = 0;
  std::array<file_tally, remark_kinds> remarks{};
  open_record open{};

  void report_remarks(const read_options& options) const;
};

// An id in the form that a batch holds.
struct held_id {
  id_side side = id_side::plain;
  id_kind kind = id_kind::natural;
  std::uint64_t value = 0;
};

class id_row_parser : public record_parser {
 public:
  explicit id_row_parser(id_table& table)
      : record_parser(table.content, table.separator, table.open), table_(table) {}

  void parse(const chunk& piece) final;
  void consume(const chunk& piece) final;

 protected:
  // Splits the record at `at` into `row()`. Returns false if the chunk ends inside its quotes.
  bool split(const char* at, std::size_t kept);
  [[nodiscard]] const record& row() const { return row_; }
  [[nodiscard]] const chunk& piece() const { return piece_; }
  // The last record that was split, without its line end.
  [[nodiscard]] std::string_view row_text() const { return row_text_; }
  [[noreturn]] void refuse(std::string cause) const;

  // Reads a field of the row by the rules of edge lists.
  held_id read(const field& id);
  [[nodiscard]] std::strong_ordering compare(const held_id& first, const held_id& second) const;
  // Either both ids have a side, or neither.
  void add_edge(held_id first, held_id second, std::optional<double> weight = {});
  void count_row() { ++rows_; }
  void note(remark kind, std::string_view text) { remarks_[std::size_t(kind)].note(text); }

 private:
  struct edge_list {
    std::vector<std::uint64_t> values;
    std::vector<id_kind> kinds;
    std::vector<double> weights;
  };
  // A batch has one pair of sides. The edges within a side are listed under it, and the rest here.
  static constexpr std::size_t across_sides = std::size_t(id_side::right) + 1;

  // Takes in the line or record at `at`, and returns where the next starts. Returns null if `split`
  // found it open.
  virtual const char* read_row(const char* at) = 0;

  const char* accept(const chunk& piece) final;
  void discard() final;

  void resplit_last_field(std::size_t kept);
  held_id hold_text(id_side side, std::string_view text);
  [[noreturn]] void refuse_id(std::string_view id, std::string_view reason) const;

  id_table& table_;
  chunk piece_;
  bool holds_zeros_ = false;
  record row_;
  std::string_view row_text_;

  // What the last chunk gave.
  std::array<edge_list, across_sides + 1> edges_;
  std::string text_;
  std::int64_t rows_ = 0;
  std::array<chunk_tally, remark_kinds> remarks_;
  std::optional<text_fault> fault_;
  const char* open_row_ = nullptr;
};

// Reads the rest of `lines` with parsers made from `table` and `form`.
template <class Parser, class Form>
void parse_rows(line_reader& lines, const read_options& options, id_table& table,
                const Form& form) {
  parse_chunks(lines, options, [&] { return std::make_unique<Parser>(table, form); });
  table.open.refuse_at_end(table.content);
}

}  // namespace skerry::detail
