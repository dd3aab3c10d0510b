// Formats large text on several threads and writes it in order.
#pragma once

#include <skerry/backend.hpp>
#include <skerry/formats/detail/output_file.hpp>

#include <algorithm>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace skerry::detail {

class text_block {
 public:
  // Appends text, characters and numbers. A floating-point number gets the fewest digits that read
  // back to the same value.
  template <class... Parts>
  void append(const Parts&... parts) {
    (append_part(parts), ...);
  }

  // Where the next `count` bytes may be written. They join the text only if they are kept.
  char* room_for(std::size_t count) {
    if (bytes_.size() - size_ < count) bytes_.resize(2 * (size_ + count));
    return bytes_.data() + size_;
  }
  void keep(std::size_t count) { size_ += count; }

  [[nodiscard]] std::string_view text() const { return {bytes_.data(), size_}; }
  void clear() { size_ = 0; }
  char& back() { return bytes_[size_ - 1]; }

 private:
  void append_part(std::string_view part) {
    std::ranges::copy(part, room_for(part.size()));
    size_ += part.size();
  }
  void append_part(char part) {
    *room_for(1) = part;
    ++size_;
  }
  template <class Number>
    requires std::integral<Number> || std::floating_point<Number>
  void append_part(Number part) {
    constexpr std::size_t longest_number = 32;
    char* const first = room_for(longest_number);
    size_ += std::to_chars(first, first + longest_number, part).ptr - first;
  }

  std::vector<char> bytes_;
  std::size_t size_ = 0;
};

// Calls `format(block, text)` with empty text for each block below `blocks`, from several threads
// at once, and writes the texts in the order of their numbers. What `format` or a write throws
// stops the work and reaches the caller. It does not commit the file.
void write_blocks(const cpu& host, output_file& file, std::int64_t blocks,
                  const std::function<void(std::int64_t, text_block&)>& format);

// As `write_blocks`, calling `format(i, text)` to append each of `count` short items.
template <class Format>
void write_items(const cpu& host, output_file& file, std::int64_t count, const Format& format) {
  constexpr std::int64_t items_per_block = std::int64_t{1} << 14;
  write_blocks(host, file, (count + items_per_block - 1) / items_per_block,
               [&](std::int64_t block, text_block& text) {
                 const std::int64_t last = std::min(count, (block + 1) * items_per_block);
                 for (std::int64_t i = block * items_per_block; i < last; ++i) format(i, text);
               });
}

}  // namespace skerry::detail
