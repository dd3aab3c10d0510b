#include <datasets/ids.hpp>

#include "random.hpp"

#include <string_view>
#include <utility>

namespace skerry::datasets {

std::uint64_t sparse_id(vertex_t vertex, std::uint64_t seed) {
  return permutation(sparse_id_limit, {seed, purpose::ids})(vertex);
}

uuid text_id(vertex_t vertex, std::uint64_t seed) {
  // The digits marked `u` spell a 64-bit draw, which no other vertex has.
  constexpr std::string_view layout = "uuuuuuuu-uuuu-4rrr-vrrr-rrrrrrrruuuu";
  constexpr std::string_view digits = "0123456789abcdef";
  const random_stream draws(seed, purpose::ids);
  std::uint64_t unique = draws.bits(vertex);
  std::uint64_t rest = draws.bits(~unique);
  const auto take_digit = [](std::uint64_t& bits) { return std::exchange(bits, bits >> 4) & 15; };
  uuid id{};
#pragma GCC unroll 36
  for (std::size_t i = 0; i < id.size(); ++i) {
    id[i] = layout[i];
    if (layout[i] == 'u') id[i] = digits[take_digit(unique)];
    if (layout[i] == 'r') id[i] = digits[take_digit(rest)];
    if (layout[i] == 'v') id[i] = digits[8 + take_digit(rest) % 4];
  }
  return id;
}

}  // namespace skerry::datasets
