// Lines of numbers at four bits a character. The link to the device and the host's memory bound the
// read of a large file, and this halves what is written for the one and carried by the other.
#pragma once

#include <skerry/formats/detail/line_offload.hpp>

#include <span>

namespace skerry::detail {

// A block of text takes half as many bytes. Their low bits hold its first half, and their high bits
// its second.
inline constexpr std::size_t squeezed_block = 64;
inline constexpr std::size_t half_block = squeezed_block / 2;

constexpr std::size_t squeezed_size(std::size_t characters) {
  return (characters + squeezed_block - 1) / squeezed_block * half_block;
}

// A character's code is its place here.
constexpr std::array<char, 16> alphabet_with(char separator) {
  return {'0', '1', '2', '3', '4', '5', '6', '7', '8', '9', '\n', '-', '.', '\r', 'e', separator};
}

constexpr unsigned squeezed_code(const std::uint8_t* squeezed, std::size_t i) {
  const unsigned both = squeezed[i / squeezed_block * half_block + i % half_block];
  return i % squeezed_block < half_block ? both & 15 : both >> 4;
}

// Reads a text of so many characters into `squeezed`, which starts on `half_block` bytes. Returns
// false if it has one outside the alphabet, or if the processor lacks AVX2.
bool squeeze(std::size_t characters, const text_reader& read, char separator,
             std::uint8_t* squeezed);

}  // namespace skerry::detail
