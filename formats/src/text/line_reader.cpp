#include "text/line_reader.hpp"

#include "strings/lines.hpp"
#include "strings/tokens.hpp"

namespace skerry::detail {

std::optional<std::string_view> line_reader::peek() {
  std::string_view text = peek_past_line();
  if (text.empty()) return std::nullopt;
  return take_line(text);
}

std::optional<std::string_view> line_reader::next() {
  const auto line = next_with_end();
  return line ? std::optional(line->substr(0, find_line_end(*line))) : std::nullopt;
}

std::optional<std::string_view> line_reader::next_with_end() {
  const std::string_view text = peek_past_line();
  if (text.empty()) return std::nullopt;
  std::string_view rest = text;
  take_line(rest);
  const std::string_view line = text.substr(0, text.size() - rest.size());
  content_.skip(line.size());
  ++line_;
  return line;
}

void line_reader::skip_blank_lines() {
  constexpr std::size_t largest_block_bytes = std::size_t{256} << 10;
  for (std::size_t wanted = 2;; wanted = std::min(16 * wanted, largest_block_bytes)) {
    const std::string_view text = content_.peek(wanted);
    const std::string_view blank(text.begin(), std::ranges::find_if_not(text, [](char c) {
                                   return is_line_end(c) || is_blank(c);
                                 }));
    const bool goes_on = blank.size() == wanted;
    // The last byte of a block may be the first half of a CRLF.
    const std::size_t lines =
        blank.substr(0, blank.size() - (goes_on && blank.ends_with('\r') ? 1 : 0))
            .find_last_of("\r\n") +
        1;
    line_ += count_line_ends(blank.substr(0, lines));
    content_.skip(lines);
    if (!goes_on || (lines == 0 && wanted == largest_block_bytes)) return;
  }
}

std::string_view line_reader::peek_past_line() {
  constexpr std::size_t usual_line_bytes = 256;
  constexpr std::size_t end_bytes = 2;
  constexpr std::size_t growth = 16;
  for (std::size_t wanted = usual_line_bytes;; wanted *= growth) {
    if (wanted >= max_line_bytes) wanted = max_line_bytes + end_bytes;
    const std::string_view text = content_.peek(wanted);
    const std::size_t length = find_line_end(text);
    if (length > max_line_bytes) content_.fail(line_ + 1, line_too_long);
    if (text.size() < wanted || length + end_bytes <= text.size()) return text;
  }
}

}  // namespace skerry::detail
