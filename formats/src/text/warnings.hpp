// Counts what a reader skips or reinterprets, to report each kind once.
#pragma once

#include "bytes/input.hpp"
#include "text/chunk.hpp"

#include <skerry/formats/read_options.hpp>

#include <cstdint>
#include <string>
#include <string_view>

namespace skerry::detail {

void warn(const read_options& options, const input& content, std::int64_t line,
          std::string message);

// One kind of warning in one chunk.
struct chunk_tally {
  std::int64_t count = 0;
  // Part of the chunk's text.
  std::string_view first;

  void note(std::string_view text) {
    if (count++ == 0) first = text;
  }
};

// One kind of warning in a whole file.
struct file_tally {
  std::int64_t count = 0;
  std::int64_t first_line = 0;
  // Quoted for a message.
  std::string example;

  // Call it when `piece` is placed, which may be in any order.
  void add(const chunk_tally& tally, const chunk& piece);
};

}  // namespace skerry::detail
