#include "rle_files/layout.hpp"

#include "bytes/signatures.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <limits>

namespace skerry::detail {
namespace {

// Where each field starts. Both kinds of header end in the CRC of their other bytes.
constexpr int version_at = 8;
constexpr int width_at = 10;

constexpr int kind_at = 0;
constexpr int payload_bytes_at = 4;
constexpr int offset_at = 8;
constexpr int size_at = 16;
constexpr int crc_at = 24;

constexpr std::size_t crc_bytes = sizeof(std::uint32_t);
constexpr std::uint64_t most_original_bytes = std::numeric_limits<std::int64_t>::max();

void seal(char* header, std::size_t size) {
  put_number(header + size - crc_bytes, crc_of({header, size - crc_bytes}));
}

bool is_sealed(std::string_view header) {
  const std::string_view fields = header.substr(0, header.size() - crc_bytes);
  return crc_of(fields) == get_number<std::uint32_t>(header.data() + fields.size());
}

std::string foreign_cause(std::string_view head) {
  if (head.empty()) return "the file is empty, so it is not an RLE file";
  if (const std::string packing = packing_of(head); !packing.empty()) {
    return fmt::format("this is {} data, not an RLE file; unpack it first", packing);
  }
  if (head.starts_with(rle_magic.substr(0, rle_magic.find('\r')))) {
    return "the magic number is damaged, as by a transfer that converts line ends";
  }
  return "this is not an RLE file: it lacks the magic number";
}

bool sizes_fit_kind(const block_header& header, unsigned width) {
  const bool whole_symbols = header.size > 0 && header.size % width == 0;
  switch (header.kind) {
    case block_kind::end:
      return header.size == 0 && header.payload_bytes == 0;
    case block_kind::raw:
      return header.size > 0 && header.size <= rle_block_bytes &&
             header.payload_bytes == header.size;
    case block_kind::runs:
      return whole_symbols && header.size <= rle_block_bytes &&
             header.payload_bytes <= rle_block_bytes;
    case block_kind::repeat:
      return whole_symbols && header.payload_bytes == width;
  }
  return false;
}

}  // namespace

std::uint32_t crc_of(std::string_view bytes) {
  return static_cast<std::uint32_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

std::string file_header(int width) {
  std::string header(rle_magic);
  header.resize(file_header_bytes);
  put_number<std::uint16_t>(&header[version_at], rle_version);
  put_number(&header[width_at], static_cast<std::uint16_t>(width));
  seal(header.data(), header.size());
  return header;
}

int parse_file_header(std::string_view head) {
  if (head.empty() || !rle_magic.starts_with(head.substr(0, rle_magic.size()))) {
    throw rle_fault(foreign_cause(head));
  }
  if (head.size() < file_header_bytes) throw rle_fault("the file is cut off inside its header");
  const bool intact = is_sealed(head);
  const int version = get_number<std::uint16_t>(&head[version_at]);
  if (version > rle_version) {
    throw rle_fault(fmt::format(
        "{} format version {}, newer than the {} that this Skerry reads; use a later release",
        intact ? "the file has" : "the header is damaged, or has", version, rle_version));
  }
  if (!intact) throw rle_fault("the header is damaged: its checksum does not match");
  if (version == 0) throw rle_fault("there is no format version 0");
  const int width = get_number<std::uint16_t>(&head[width_at]);
  if (!is_symbol_width(width)) {
    throw rle_fault(fmt::format("the symbol width is {}, not 1, 2, 4 or 8", width));
  }
  return width;
}

void write_block_header(const block_header& header, char* to) {
  put_number(to + kind_at, static_cast<std::uint32_t>(header.kind));
  put_number(to + payload_bytes_at, header.payload_bytes);
  put_number(to + offset_at, header.offset);
  put_number(to + size_at, header.size);
  put_number(to + crc_at, header.crc);
  seal(to, block_header_bytes);
}

block_header parse_block_header(std::string_view bytes, int width, std::uint64_t offset) {
  if (!is_sealed(bytes)) {
    throw rle_fault("a block's header is damaged: its checksum does not match");
  }
  const auto kind = get_number<std::uint32_t>(&bytes[kind_at]);
  if (kind > static_cast<std::uint32_t>(block_kind::repeat)) {
    throw rle_fault(fmt::format("there is no block kind {}", kind));
  }
  const block_header header{.kind = static_cast<block_kind>(kind),
                            .payload_bytes = get_number<std::uint32_t>(&bytes[payload_bytes_at]),
                            .offset = get_number<std::uint64_t>(&bytes[offset_at]),
                            .size = get_number<std::uint64_t>(&bytes[size_at]),
                            .crc = get_number<std::uint32_t>(&bytes[crc_at])};
  if (header.offset != offset) {
    throw rle_fault(fmt::format(
        "blocks are missing or out of order: this one belongs at byte {} of the original, not {}",
        header.offset, offset));
  }
  if (header.size > most_original_bytes - offset) {
    throw rle_fault("the original would be longer than 2^63 - 1 bytes");
  }
  if (!sizes_fit_kind(header, width)) {
    throw rle_fault(fmt::format("a block of kind {} cannot hold {} bytes in a payload of {}", kind,
                                header.size, header.payload_bytes));
  }
  if (header.kind != block_kind::end && offset % width != 0) {
    throw rle_fault("a block starts inside a symbol");
  }
  return header;
}

}  // namespace skerry::detail
