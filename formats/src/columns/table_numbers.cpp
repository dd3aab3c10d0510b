#include "columns/table_numbers.hpp"

#include "bytes/signatures.hpp"
#include "columns/table_layout.hpp"
#include "graphs/header.hpp"
#include "graphs/id_spelling.hpp"
#include "graphs/record_parser.hpp"
#include "matrices/values.hpp"
#include "text/tokens.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <limits>

namespace skerry::detail {
namespace {

enum remark : std::uint8_t {
  missing_value,
  missing_weight,
  decimal_comma,
  marked_data,
  comment_like_data,
  repeated_header,
  extra_fields,
  line_break,
  total_row,
  // These two have no warning here.
  underflow,
  grouping_point,
  remark_kinds,
};

// In the order of `remark`: a noun, and a message that takes the count with it, then an example.
constexpr std::array<std::array<std::string_view, 2>, underflow> remark_texts{{
    {"missing value", "counted {}, such as {}, apart from the bins, as NaN"},
    {"missing weight", "took {}, such as {}, as 0"},
    {"number", "read the comma in {}, such as {}, as a decimal point"},
    {"line", "read {} with a comment mark, such as {}, as data, whose shape they have"},
    {"line", "skipped {} with the data's shape, such as {}, as comments"},
    {"line", "skipped {} that repeated the header, such as {}"},
    {"line", "found more fields than usual on {}, such as {}; quote any that holds a separator"},
    {"row", "a quoted field holds a line break in {}, such as {}"},
    {"line", "counted {} that may be a total, such as {}, as data; remove any that is"},
}};

// What the chunks placed so far add up to.
struct table_state {
  std::array<file_tally, remark_kinds> remarks;
  open_record open;
};

// 1.234 is a thousand and more where 1,5 is one and a half.
bool may_group_thousands(std::string_view token) {
  constexpr std::size_t group = 3;
  const std::size_t point = token.find('.');
  return point != std::string_view::npos && point + 1 + group == token.size();
}

bool names_a_total(std::string_view label) {
  return is_one_of(label, {"Total", "TOTAL", "total", "Total:", "Totals", "Grand Total", "Sum"});
}

class table_parser final : public record_parser {
 public:
  table_parser(const table_layout& layout, const input& content, table_state& table,
               const number_consumer& consume)
      : record_parser(content, layout.separator, table.open),
        layout_(layout),
        kept_fields_(std::ranges::max(layout.columns) + 1),
        content_(content),
        table_(table),
        consume_(consume) {}

  void parse(const chunk& piece) override {
    discard();
    try {
      for (const char* at = piece.begin(); at != piece.end();) at = scan_line(at, piece.end());
    } catch (text_fault& fault) {
      fault_ = std::move(fault);
    }
  }

  void consume(const chunk& /*piece*/) override {}

 private:
  void discard() override {
    values_.clear();
    weights_.clear();
    remarks_ = {};
    fault_.reset();
    open_ = nullptr;
  }

  const char* accept(const chunk& piece) override {
    if (fault_) content_.fail(piece.line_of(fault_->at), fault_->cause);
    for (int kind = 0; kind < remark_kinds; ++kind) table_.remarks[kind].add(remarks_[kind], piece);
    consume_(values_, weights_);
    return open_;
  }

  const char* scan_line(const char* at, const char* end) {
    if (std::string_view(at, utf8_mark.size()) == utf8_mark) at += utf8_mark.size();
    if (is_comment_mark(*skip_blanks(at))) return scan_marked_line({at, find_line_end({at, end})});
    split_record(at, end, layout_.separator, kept_fields_, row_);
    if (row_.end == record_end::open) {
      open_ = at;
      return end;
    }
    if (row_.end == record_end::stray_quote) throw text_fault{at, stray_quote_cause};
    const std::string_view text(at, row_.next);
    if (row_.spans_lines) remarks_[line_break].note(text);
    if (row_.width > 0) add_row(text.substr(0, text.find_last_not_of("\r\n") + 1));
    return row_.next;
  }

  // A quote in a comment opens nothing, so the line is split within its own bounds.
  const char* scan_marked_line(std::string_view line) {
    const char* const next = past_line_end(std::to_address(line.end()));
    if (!is_joined_mark(trimmed(line))) return next;
    split_record(&line.front(), next, layout_.separator, kept_fields_, row_);
    if (row_.end != record_end::closed) return next;
    if (is_spreadsheet_error(row_[0].text)) {
      add_row(line);
      return next;
    }
    std::string_view value = row_[layout_.columns[0]].text;
    if (layout_.columns[0] == 0) value.remove_prefix(std::min<std::size_t>(1, value.size()));
    if (row_.width <= layout_.width && is_numeric(value)) {
      remarks_[layout_.starts_with_text ? marked_data : comment_like_data].note(line);
      if (layout_.starts_with_text) add_row(line);
    }
    return next;
  }

  void add_row(std::string_view line) {
    if (repeats_header()) return remarks_[repeated_header].note(line);
    if (row_.fields.size() < kept_fields_ ||
        (layout_.separator == blanks && row_.width < kept_fields_)) {
      throw text_fault{&line.front(),
                       fmt::format("column {} is missing: split at {}, {} has {}", kept_fields_,
                                   separator_name(layout_.separator), quote(line),
                                   counted(std::int64_t(row_.width), "field"))};
    }
    if (names_a_total(row_[0].text)) remarks_[total_row].note(line);
    if (row_.width > layout_.width) remarks_[extra_fields].note(line);
    values_.push_back(read_cell(layout_.columns[0], missing_value));
    if (layout_.columns.size() == 1) return;
    const double weight = read_cell(layout_.columns[1], missing_weight);
    weights_.push_back(std::isnan(weight) ? 0 : weight);
  }

  [[nodiscard]] bool repeats_header() const {
    const auto repeats = [&](std::size_t column) {
      return column < layout_.names.size() && row_[column].text == layout_.names[column];
    };
    return repeats(layout_.columns[0]) && is_word(layout_.names[layout_.columns[0]]);
  }

  double read_cell(std::size_t column, remark if_missing) {
    const std::string_view token = trimmed(row_.fields[column].text);
    const bool ends_in_digit = !token.empty() && is_digit(token.back());
    const bool missing = !ends_in_digit && (token.empty() || read_id(token).is_missing());
    const double number = missing ? std::numeric_limits<double>::quiet_NaN() : read_number(token);
    if (std::isnan(number)) remarks_[if_missing].note(token);
    return number;
  }

  double read_number(std::string_view token) {
    const bool semicolons = layout_.separator == ';';
    if (std::ranges::none_of(token, [](char c) { return c == ',' || c == ';'; })) {
      if (semicolons && may_group_thousands(token)) remarks_[grouping_point].note(token);
      return read_real<double>(token, remarks_[underflow]);
    }
    if (!semicolons || !is_numeric(token)) {
      const char* const hint = is_letter(token.front())
                                   ? ""
                                   : "; a comma may be a decimal point only under --separator "
                                     "semicolon, and never groups thousands";
      throw text_fault{&token.front(), quote(token) + " is not a number" + hint};
    }
    remarks_[decimal_comma].note(token);
    std::string with_point(token);
    std::ranges::replace(with_point, ',', '.');
    try {
      chunk_tally too_small;
      const auto number = read_real<double>(with_point, too_small);
      if (too_small.count > 0) remarks_[underflow].note(token);
      return number;
    } catch (const text_fault& fault) {
      throw text_fault{&token.front(), fault.cause};
    }
  }

  const table_layout& layout_;
  std::size_t kept_fields_;
  const input& content_;
  table_state& table_;
  const number_consumer& consume_;

  record row_;
  std::vector<double> values_;
  std::vector<double> weights_;
  std::array<chunk_tally, remark_kinds> remarks_;
  std::optional<text_fault> fault_;
  const char* open_ = nullptr;
};

void refuse_mixed_marks(const file_tally& commas, const file_tally& points, const input& content) {
  if (commas.count == 0 || points.count == 0) return;
  content.fail(points.first_line,
               fmt::format("the point in {} may group thousands, as line {} has the decimal comma "
                           "of {}; save the numbers with one mark alone",
                           points.example, commas.first_line, commas.example));
}

}  // namespace

std::string stream_table(line_reader& lines, const column_read_options& options,
                         const number_consumer& consume) {
  const input& content = lines.content();
  const table_layout layout = infer_layout(lines, options);
  table_state table;
  parse_chunks(lines, options,
               [&] { return std::make_unique<table_parser>(layout, content, table, consume); });
  table.open.refuse_at_end(content);
  refuse_mixed_marks(table.remarks[decimal_comma], table.remarks[grouping_point], content);

  for (const read_warning& each : layout.warnings) warn(options, content, each.line, each.message);
  for (std::size_t kind = 0; kind < remark_texts.size(); ++kind) {
    const auto& [count, line, example] = table.remarks[kind];
    if (count == 0) continue;
    const auto [noun, message] = remark_texts[kind];
    warn(options, content, line, fmt::format(fmt::runtime(message), counted(count, noun), example));
  }
  warn_of_underflows(options, content, table.remarks[underflow]);
  return layout.columns[0] < layout.names.size() ? layout.names[layout.columns[0]] : "";
}

}  // namespace skerry::detail
