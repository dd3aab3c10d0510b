// What a line is: it ends at LF, CRLF or CR, which may be mixed in one file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

namespace skerry::detail {

inline constexpr std::size_t max_line_bytes = std::size_t{256} << 20;
inline constexpr const char* line_too_long = "the line is longer than the limit of 256 MiB";

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }

// The start of the next line, given a line end in a chunk.
constexpr const char* past_line_end(const char* at) {
  return at + (at[0] == '\r' && at[1] == '\n' ? 2 : 1);
}

// A line in a chunk, with the end that follows it.
constexpr std::string_view with_line_end(std::string_view line) {
  return {std::to_address(line.begin()), past_line_end(std::to_address(line.end()))};
}

// The position of the first line end, or `text.size()`.
std::size_t find_line_end(std::string_view text);

// Removes the first line and its end from `text`, and returns the line.
std::string_view take_line(std::string_view& text);

std::int64_t count_line_ends(std::string_view text);

}  // namespace skerry::detail
