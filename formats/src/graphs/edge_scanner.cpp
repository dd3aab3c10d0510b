#include "graphs/edge_scanner.hpp"

#include "bytes/signatures.hpp"
#include "graphs/declared.hpp"
#include "graphs/head.hpp"
#include "graphs/id_spelling.hpp"
#include "graphs/plain_lines.hpp"
#include "graphs/plain_run.hpp"
#include "text/tokens.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace skerry::detail {
namespace {

constexpr std::array ordinals{"first", "second"};

[[noreturn]] void refuse_id(const char* line, std::string_view id, std::string_view reason) {
  throw text_fault{line, fmt::format("the id {} {}", quote(id), reason)};
}

}  // namespace

edge_scanner::edge_scanner(const dialect& form, const graph_read_options& options,
                           bool keeps_records)
    : form_(form),
      options_(options),
      id_fields_(std::ranges::max(form.columns) + 1),
      kept_fields_(std::max(id_fields_, form.weight ? form.weight->column + 2 : 0)),
      has_plain_lines_(form.has_plain_lines(options)),
      keeps_records_(keeps_records) {}

void edge_scanner::clear() {
  count_ = 0;
  kinds_.clear();
  weights_.clear();
  records_.clear();
  missing_weights_ = {};
  has_decimal_comma_ = false;
  text_.clear();
  fault_.reset();
  open_record_ = nullptr;
  tallies_ = {};
}

void edge_scanner::scan(const chunk& piece) {
  clear();
  piece_ = piece;
  may_hold_zeros_ = has_plain_lines_ || contains(piece.text, '\0');
  values_.resize(std::max<std::size_t>(values_.size(), 2 * piece.lines));
  try {
    for (const char* at = piece.begin(); at != piece.end();) {
      if (has_plain_lines_) at = scan_plain_lines(at);
      if (at != piece.end()) at = scan_line(at);
    }
  } catch (text_fault& fault) {
    fault_ = std::move(fault);
  }
}

id_batch edge_scanner::batch() const {
  return {.values = {values_.data(), count_},
          .kinds = {kinds_.data(), kinds_.empty() ? 0 : count_},
          .text = text_.empty() ? piece_.text : text_,
          .bipartite = form_.stated.bipartite,
          .weights = weights_};
}

// Stops at the first line that needs a closer look.
const char* edge_scanner::scan_plain_lines(const char* at) {
  std::uint64_t* const first = values_.data() + count_;
  std::uint64_t* last = first;
  const char* const next = read_plain_run(at, form_.separator, last);
  const auto is_allowed = [&](std::uint64_t id) { return is_within(id, *options_.allowed_ids); };
  if (options_.allowed_ids && !std::all_of(first, last, is_allowed)) {
    // The read is about to fail. The slow path finds the line.
    has_plain_lines_ = false;
    return at;
  }
  count_ += last - first;
  for (std::string_view run(at, next); keeps_records_ && !run.empty();) {
    records_.push_back(with_line_end(take_line(run)));
  }
  return next;
}

const char* edge_scanner::scan_line(const char* at) {
  const char* const line = at;
  // Files that were joined end to end keep their marks.
  if (std::string_view(at, utf8_mark.size()) == utf8_mark) at += utf8_mark.size();
  if (is_comment_mark(*skip_blanks(at))) return scan_marked_line(at);

  split_record(at, piece_.end(), form_.separator, kept_fields_, row_);
  if (row_.end == record_end::open) {
    open_record_ = line;
    return piece_.end();
  }
  std::string_view text(at, row_.next);
  while (!text.empty() && is_line_end(text.back())) text.remove_suffix(1);
  if (text.size() > max_line_bytes) throw text_fault{at, quote_too_long};
  if (row_.end == record_end::stray_quote) throw text_fault{at, stray_quote_cause};
  if (row_.spans_lines) note(warning_kind::line_break, text);
  if (row_.fields.size() == 1 && row_.width == 1 && form_.separator == '\t' && !form_.mostly_text &&
      text.find_first_not_of("0123456789 .") == std::string_view::npos) {
    split_record(at, piece_.end(), blanks, kept_fields_, row_);
    note(warning_kind::spaces_for_tabs, text);
  }
  if (row_.width > 0) add_edge(text);
  return row_.next;
}

// A quote in a comment opens nothing, so the line is split within its own bounds.
const char* edge_scanner::scan_marked_line(const char* at) {
  const std::string_view line(at, find_line_end({at, piece_.end()}));
  const char* const next = past_line_end(at + line.size());
  if (!is_joined_mark(trimmed(line))) return next;
  split_record(at, next, form_.separator, kept_fields_, row_);
  if (row_.end != record_end::closed || row_.width < id_fields_) return next;
  if (form_.weight && form_.weight->column == 0 && is_spreadsheet_error(row_[0].text)) {
    add_edge(line);
    return next;
  }

  const bool text_ids = form_.mostly_text || options_.text_ids;
  // Words with spaces between them are too like prose, unless there are as many as the data has.
  const bool data_shape = form_.separator != blanks ||
                          (row_.width >= form_.least_width && row_.width <= form_.most_width);
  if (text_ids && data_shape) {
    if (!repeats_header()) note(warning_kind::marked_edge, line);
    add_edge(line);
  } else if (data_shape) {
    note(warning_kind::comment_like_edge, line);
  }
  return next;
}

inline bool edge_scanner::repeats_header() const {
  return std::ranges::all_of(form_.columns, [&](std::size_t column) {
    std::string_view name = row_[column].text;
    if (column == 0 && !name.empty() && is_comment_mark(name.front())) name.remove_prefix(1);
    return column < form_.names.size() && name == form_.names[column] && !is_digits(name);
  });
}

inline void edge_scanner::add_edge(std::string_view line) {
  if (repeats_header()) return note(warning_kind::repeated_header, line);
  // An unquoted separator inside a text id shifts the fields, and shows only in their number.
  if (form_.mostly_text && row_.width > form_.most_width) note(warning_kind::extra_fields, line);
  for (const int end : {0, 1}) {
    const std::size_t column = form_.columns[end];
    if (row_[column].text.empty()) refuse_empty_id(end, line);
    add_id(row_.fields[column], &line.front());
  }
  if (keeps_records_) records_.push_back(with_line_end(line));
  if (!form_.weight) return;
  weights_.push_back(form_.weight->read(row_, &line.front()));
  if (std::isnan(weights_.back())) missing_weights_.note(line);
  if (const field weight = row_[form_.weight->column]; form_.separator != ',' || weight.quoted) {
    has_decimal_comma_ =
        has_decimal_comma_ || (form_.weight->key.empty() && contains(weight.text, ','));
  }
}

inline void edge_scanner::add_id(const field& id, const char* line) {
  if (id.malformed) {
    refuse_id(line, id.text,
              "has text after its closing quote; quote all of it, and double its own");
  }
  spelled_id read;
  if (const char* end = id.text.data(); !options_.text_ids && !is_surely_text(id.text)) {
    const bool plain = take_plain_id(end, read.value) && end == id.text.data() + id.text.size();
    read = plain ? spelled_id{id_spelling::plain, false, read.value} : read_id(id.text);
  }
  if (read.spelling == id_spelling::missing && !id.quoted) {
    refuse_id(line, id.text, "is a missing value; if it is a real id, pass --ids text");
  }
  if (read.spelling == id_spelling::rounded) {
    refuse_id(line, id.text,
              "was rounded by a spreadsheet; export the ids in full, or pass --ids text");
  }
  const bool natural = read.is_number() && !read.negative;
  if (const auto& allowed = options_.allowed_ids;
      allowed && !(natural && is_within(read.value, *allowed))) {
    throw text_fault{line, outside_message(id.text, *allowed)};
  }
  if (read.is_number()) {
    if (read.spelling == id_spelling::float_form) note(warning_kind::float_id, id.text);
    return add_value(read.value, natural ? id_kind::natural : id_kind::negative);
  }
  if (read.spelling == id_spelling::numeric_text) {
    note(warning_kind::numeric_text_id, id.text);
  } else if (read.spelling == id_spelling::missing_like && !id.quoted) {
    note(warning_kind::missing_like_id, id.text);
  } else if (!form_.mostly_text && !options_.text_ids) {
    note(warning_kind::text_among_numbers, id.text);
  }
  add_text(id, line);
}

inline void edge_scanner::add_value(std::uint64_t value, id_kind kind) {
  if (kind != id_kind::natural) {
    if (kinds_.empty()) kinds_.assign(values_.size(), id_kind::natural);
    kinds_[count_] = kind;
  }
  values_[count_++] = value;
}

inline void edge_scanner::add_text(const field& id, const char* line) {
  std::size_t position = id.text.data() - piece_.begin();
  std::size_t length = id.text.size();
  if (id.quoted && trimmed(id.text) != id.text) note(warning_kind::padded_id, id.text);
  if (id.quoted && contains(id.text, '"')) {
    if (text_.empty()) text_ = piece_.text;
    position = text_.size();
    text_ += id.unescaped();
    length = text_.size() - position;
  }
  if (length > max_id_bytes) refuse_id(line, id.text, "is longer than the limit of 64 KiB");
  if (may_hold_zeros_ && contains(id.text, '\0'))
    refuse_id(line, id.text, "holds a zero byte: the file is damaged");
  add_value(text_value(position, length), id_kind::text);
}

void edge_scanner::refuse_empty_id(int end, std::string_view line) const {
  const std::size_t column = form_.columns[end];
  if (column < row_.fields.size() && form_.separator != blanks) {
    throw text_fault{&line.front(), fmt::format("the {} id is empty", ordinals[end])};
  }
  if (row_[0].text.size() > max_id_bytes) {
    refuse_id(&line.front(), line, "is longer than the limit of 64 KiB");
  }
  const bool last = piece_.unterminated && &line.back() + 2 == piece_.end();
  throw text_fault{
      &line.front(),
      fmt::format("the {} id is missing: split at {}, {} has {}; {}", ordinals[end],
                  separator_name(form_.separator), quote(line),
                  counted(std::int64_t(row_.width), "field"),
                  last ? "the file may be cut short" : "see --separator, --skip and --format")};
}

}  // namespace skerry::detail
