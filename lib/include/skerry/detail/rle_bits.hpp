// Run-length encoding as it is compiled: on the unsigned integers that hold each symbol's bits.
#pragma once

#include <skerry/array.hpp>

#include <bit>
#include <cstdint>
#include <limits>
#include <tuple>

namespace skerry::detail {

template <class T>
using bits_of =
    std::tuple_element_t<std::countr_zero(sizeof(T)),
                         std::tuple<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>>;

// The memory keeps its own type, so host code must reach it through `memcpy`.
template <class T, backend B>
auto as_bits(view<T, B> items) {
  using bits = std::conditional_t<std::is_const_v<T>, const bits_of<T>, bits_of<T>>;
  return view<bits, B>(reinterpret_cast<bits*>(items.data()), items.size());
}

inline constexpr std::uint64_t max_slice_items = std::uint64_t{1} << 30;

// Tests lower these, to reach with small inputs what otherwise takes gigabytes.
struct encoding_limits {
  std::uint64_t slice_items = max_slice_items;
  std::uint64_t run_length = std::numeric_limits<std::uint64_t>::max();
};

template <backend B, class Bits, class Length>
std::size_t encode_runs(const B& on, view<const Bits, B> items, view<Bits, B> symbols,
                        view<Length, B> lengths, encoding_limits limits = {});

template <backend B, class Length>
std::size_t decoded_size(const B& on, view<const Length, B> lengths);

template <backend B, class Bits, class Length>
void decode_runs(const B& on, view<const Bits, B> symbols, view<const Length, B> lengths,
                 view<Bits, B> items);

}  // namespace skerry::detail
