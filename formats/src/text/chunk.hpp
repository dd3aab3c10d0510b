// A run of whole lines, the unit of parallel parsing.
#pragma once

#include "strings/lines.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace skerry::detail {

// How many bytes after a chunk's text may be read. They are zeros.
inline constexpr std::size_t chunk_padding = 64;

// Stands for the lines that start inside it.
struct byte_range {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
};

struct chunk {
  // Never empty, and ends with a line end.
  std::string_view text;
  // Whether that line end was supplied, because the file stops without one.
  bool unterminated = false;
  // The number of the first line in the file. It is not known until the chunk is placed.
  std::int64_t first_line = 0;
  std::int64_t lines = 0;
  // Where each starts, if the text was made from rows whose cells may hold line ends.
  std::span<const std::size_t> line_starts{};

  [[nodiscard]] const char* begin() const { return text.data(); }
  [[nodiscard]] const char* end() const { return text.data() + text.size(); }
  // The number of the line that holds `at`. It counts from the chunk's start, so call it rarely.
  [[nodiscard]] std::int64_t line_of(const char* at) const {
    if (line_starts.empty()) return first_line + count_line_ends({begin(), at});
    const auto after = std::ranges::upper_bound(line_starts, std::size_t(at - begin()));
    return first_line + (after - line_starts.begin()) - 1;
  }
};

// What a parser throws for bad text: parsers do not count lines, so it says where by pointing.
struct text_fault {
  const char* at;
  std::string cause;
};

}  // namespace skerry::detail
