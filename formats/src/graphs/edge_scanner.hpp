// Turns the lines of an edge list into ids. Every rule for a single line is here.
#pragma once

#include "graphs/dialect.hpp"
#include "graphs/records.hpp"
#include "text/chunk.hpp"
#include "text/warnings.hpp"

#include <skerry/detail/id_batch.hpp>
#include <skerry/formats/detail/graph_stream.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace skerry::detail {

// What a line may hold that is accepted but reported.
enum class warning_kind : std::uint8_t {
  float_id,
  numeric_text_id,
  missing_like_id,
  text_among_numbers,
  padded_id,
  marked_edge,
  comment_like_edge,
  repeated_header,
  spaces_for_tabs,
  extra_fields,
  line_break,
};
inline constexpr std::size_t warning_kinds = std::size_t(warning_kind::line_break) + 1;

class edge_scanner {
 public:
  edge_scanner(const dialect& form, const graph_read_options& options, bool keeps_records);

  // Reads `piece` as if it starts outside quotes, as far as its first fault.
  void scan(const chunk& piece);
  // Forgets the last scan.
  void clear();

  // These describe the last scan, and borrow from its chunk.
  [[nodiscard]] id_batch batch() const;
  // The text of each edge, if it is kept.
  [[nodiscard]] std::span<const std::string_view> records() const { return records_; }
  [[nodiscard]] const std::optional<text_fault>& fault() const { return fault_; }
  // The start of a last record whose quote is still open, or null.
  [[nodiscard]] const char* open_record() const { return open_record_; }
  [[nodiscard]] const std::array<chunk_tally, warning_kinds>& tallies() const { return tallies_; }
  [[nodiscard]] bool has_decimal_comma() const { return has_decimal_comma_; }
  [[nodiscard]] const chunk_tally& missing_weights() const { return missing_weights_; }

 private:
  // Each returns where the next line starts.
  const char* scan_plain_lines(const char* at);
  const char* scan_line(const char* at);
  const char* scan_marked_line(const char* at);

  // These work on `row_`.
  [[nodiscard]] bool repeats_header() const;
  void add_edge(std::string_view line);
  void add_id(const field& id, const char* line);
  void add_value(std::uint64_t value, id_kind kind);
  void add_text(const field& id, const char* line);
  [[noreturn]] void refuse_empty_id(int end, std::string_view line) const;
  void note(warning_kind kind, std::string_view text) { tallies_[std::size_t(kind)].note(text); }

  const dialect& form_;
  const graph_read_options& options_;
  // How many fields it takes to reach both ids, and to read the weight too.
  std::size_t id_fields_;
  std::size_t kept_fields_;
  bool has_plain_lines_;
  bool keeps_records_;

  chunk piece_;
  // Where text ids are the rule, one search of the chunk spares a search of each.
  bool may_hold_zeros_ = true;
  record row_;
  // The first `count_` are in use. `kinds_` stays empty while every id is natural.
  std::vector<std::uint64_t> values_;
  std::vector<id_kind> kinds_;
  std::size_t count_ = 0;
  std::vector<double> weights_;
  chunk_tally missing_weights_;
  bool has_decimal_comma_ = false;
  std::vector<std::string_view> records_;
  // Text ids point into the chunk. If one has doubled quotes, this holds a copy of the chunk and
  // then such ids, unescaped.
  std::string text_;
  std::optional<text_fault> fault_;
  const char* open_record_ = nullptr;
  std::array<chunk_tally, warning_kinds> tallies_;
};

}  // namespace skerry::detail
