// Cuts the unread content of an input into chunks, for several threads at once.
#pragma once

#include "bytes/input.hpp"
#include "text/chunk.hpp"

#include <cstdint>
#include <exception>
#include <functional>
#include <limits>
#include <memory_resource>
#include <mutex>
#include <optional>
#include <vector>

namespace skerry::detail {

// One thread's chunk, and the memory that holds it.
struct chunk_buffer {
  explicit chunk_buffer(std::pmr::memory_resource* memory) : bytes(memory) {}

  // Chunks are numbered from 0 in file order, with no gap.
  std::int64_t index = 0;
  // Its text is empty if the chunk lies inside one long line.
  chunk piece;
  // Whether the line after `piece` is past the limit.
  bool meets_long_line = false;
  // Why the chunk could not be read.
  std::exception_ptr failure;
  // How far into the stored file the chunk reaches.
  std::uint64_t file_position = 0;
  // Where the chunk's lines are in a file that is read at offsets.
  byte_range extent;
  std::pmr::vector<char> bytes;
};

// Is offered a chunk's lines before they are read, and returns whether it has taken them.
using chunk_fetcher = std::function<bool(byte_range)>;

class chunk_source {
 public:
  chunk_source(input& content, std::size_t chunk_bytes);

  // How many chunks there are, counting no further than `limit`. Call it before `take`.
  std::int64_t count_up_to(std::int64_t limit);
  // Fills `buffer` with the next chunk, or returns false at the end of what is allowed. A chunk
  // that `fetch` has taken has no text.
  bool take(chunk_buffer& buffer, const chunk_fetcher& fetch = {});
  // Reads that text after all.
  void read_range(chunk_buffer& buffer) const;

  // All of the content is allowed, unless these say otherwise while no thread takes.

  // Allows about so many bytes more, if there are any.
  bool allow(std::size_t bytes);
  // Turns to part of a file that is read at offsets.
  void select(byte_range range);

 private:
  [[nodiscard]] byte_range range_of(const chunk_buffer& buffer) const;
  [[nodiscard]] std::optional<std::uint64_t> line_from(std::uint64_t offset) const;
  bool offer_range(chunk_buffer& buffer, const chunk_fetcher& fetch) const;
  void read_stream(chunk_buffer& buffer);

  input& content_;
  std::size_t chunk_bytes_;
  // Set when threads read the file at their own offsets, outside the lock.
  std::optional<std::uint64_t> start_;
  byte_range range_;
  // Of the range's first chunk.
  std::int64_t first_index_ = 0;
  std::int64_t end_index_ = std::numeric_limits<std::int64_t>::max();
  std::mutex mutex_;
  std::int64_t next_index_ = 0;
  bool ended_ = false;
};

}  // namespace skerry::detail
