// What each back end supplies to run-length encoding and decoding.
#pragma once

#include <skerry/detail/rle_bits.hpp>

namespace skerry::detail {

// From 1 to `max_slice_items` neighbouring items, so positions and counts fit 31 bits. A run ends
// at an item that differs from the next.
template <class Bits, class Length>
struct encoding_slice {
  const Bits* items;
  int size;
  // Whether a run ends at the last item whatever follows. If not, `items[size]` exists and decides.
  bool closed;
  // How many items before the slice belong to the first run that ends in it.
  Length carried;
  // Where the runs that end in the slice go; those from number `room` on are only counted.
  Bits* symbols;
  Length* lengths;
  int room;
};

// Of a stretch of a slice: how many runs end in it, and the position in the slice after the last
// such end, or 0.
struct run_ends {
  int count = 0;
  int reach = 0;

  // Joins two stretches, in either order.
  friend constexpr run_ends operator+(run_ends a, run_ends b) {
    return {a.count + b.count, a.reach > b.reach ? a.reach : b.reach};
  }
};

// Decoding finds its place among the runs by the offset of each group of this many.
inline constexpr int runs_per_group = 256;
// No memory holds more items than this, so a sum that passes it need not be exact.
inline constexpr std::int64_t max_decoded_items = std::int64_t{1} << 48;

// A length as it adds to an offset. One that is not allowed takes the sum past the limit.
constexpr std::int64_t counted_length(std::uint64_t length) {
  return length - 1 < max_decoded_items ? static_cast<std::int64_t>(length) : max_decoded_items + 1;
}

// Waits.
template <class Bits, class Length>
run_ends encode_slice(const cpu& host, const encoding_slice<Bits, Length>& slice);

// The first item of each group, then the number of items. That last is past `max_decoded_items` if
// the sum of the counted lengths is.
template <class Length>
array<std::int64_t, cpu> group_offsets(const cpu& host, view<const Length, cpu> lengths);

// Writes out runs that are known to fill `items` exactly.
template <class Bits, class Length>
void expand_runs(const cpu& host, const Bits* symbols, view<const Length, cpu> lengths,
                 view<const std::int64_t, cpu> offsets, view<Bits, cpu> items);

#if SKERRY_HAS_CUDA
template <class Bits, class Length>
run_ends encode_slice(const gpu& device, const encoding_slice<Bits, Length>& slice);
template <class Length>
array<std::int64_t, gpu> group_offsets(const gpu& device, view<const Length, gpu> lengths);
template <class Bits, class Length>
void expand_runs(const gpu& device, const Bits* symbols, view<const Length, gpu> lengths,
                 view<const std::int64_t, gpu> offsets, view<Bits, gpu> items);
#endif

}  // namespace skerry::detail

// Calls a macro with each pair of a symbol's bits and a length that is compiled.
// clang-format off
#define SKERRY_FOR_EACH_RUN_TYPE(MACRO) \
  MACRO(std::uint8_t, std::uint32_t) MACRO(std::uint8_t, std::uint64_t) \
  MACRO(std::uint16_t, std::uint32_t) MACRO(std::uint16_t, std::uint64_t) \
  MACRO(std::uint32_t, std::uint32_t) MACRO(std::uint32_t, std::uint64_t) \
  MACRO(std::uint64_t, std::uint32_t) MACRO(std::uint64_t, std::uint64_t)
// clang-format on
