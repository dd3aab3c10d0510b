// The headers of an RLE file, as docs/rle-files.md lays them out.
#pragma once

#include <skerry/formats/detail/rle_stream.hpp>

#include <bit>
#include <cstring>
#include <stdexcept>

namespace skerry::detail {

inline constexpr std::string_view rle_magic = "\x89SKRLE\r\n";
inline constexpr int rle_version = 1;
inline constexpr std::size_t file_header_bytes = 16;
inline constexpr std::size_t block_header_bytes = 32;

enum class block_kind : std::uint8_t { end, raw, runs, repeat };

struct block_header {
  block_kind kind = block_kind::end;
  std::uint32_t payload_bytes = 0;
  // Which bytes of the original the block stands for.
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  // Of the payload; at the end, of the whole original.
  std::uint32_t crc = 0;
};

// What is wrong with a part of a file. Whoever catches it adds the name and the place.
class rle_fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

constexpr bool is_symbol_width(int width) {
  return width == 1 || width == 2 || width == 4 || width == 8;
}

std::string file_header(int width);
// Returns the width. `head` is short only if the file is. Throws `rle_fault`.
int parse_file_header(std::string_view head);

void write_block_header(const block_header& header, char* to);
// Of a block that should start at `offset` in the original. Throws `rle_fault` unless every field
// is within the format's limits.
block_header parse_block_header(std::string_view bytes, int width, std::uint64_t offset);

std::uint32_t crc_of(std::string_view bytes);

static_assert(std::endian::native == std::endian::little);

template <class T>
void put_number(char* to, T number) {
  std::memcpy(to, &number, sizeof number);
}

template <class T>
T get_number(const char* from) {
  T number;
  std::memcpy(&number, from, sizeof number);
  return number;
}

}  // namespace skerry::detail
