#include "strings/lines.hpp"

#include <algorithm>

namespace skerry::detail {

std::size_t find_line_end(std::string_view text) {
  // By blocks, so that the search for the kind of end that a file lacks stays short.
  constexpr std::size_t block_bytes = 1024;
  for (std::size_t start = 0; start < text.size(); start += block_bytes) {
    const std::string_view block = text.substr(start, block_bytes);
    const std::size_t feed = block.find('\n');
    const std::size_t end = std::min(feed, block.substr(0, feed).find('\r'));
    if (end != std::string_view::npos) return start + end;
  }
  return text.size();
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, find_line_end(text));
  text.remove_prefix(line.size());
  if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  return line;
}

std::int64_t count_line_ends(std::string_view text) {
  if (text.empty()) return 0;
  // A block's count fits a byte, so the loop vectorises with a lane for each character.
  constexpr std::size_t block_bytes = 240;
  const char* const bytes = text.data();
  const std::size_t last = text.size() - 1;
  std::int64_t total = is_line_end(bytes[last]) ? 1 : 0;
  for (std::size_t start = 0; start < last; start += block_bytes) {
    const std::size_t stop = std::min(last, start + block_bytes);
    std::uint8_t count = 0;
    for (std::size_t i = start; i < stop; ++i) {
      count += std::uint8_t((bytes[i] == '\n') | ((bytes[i] == '\r') & (bytes[i + 1] != '\n')));
    }
    total += count;
  }
  return total;
}

}  // namespace skerry::detail
