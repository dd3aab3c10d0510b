// The first stage of encoding: a warp turns its segment of the items into a bit for each, set where
// a run ends.
#pragma once

#include "rle/segment.cuh"

namespace skerry::detail {

// A slice's items by their places, with the one after them if that decides its last run.
template <class Bits>
struct slice_items {
  packet_span<const Bits> span;
  int last;  // The place after the slice's own items.
  bool closed;

  template <class Length>
  explicit slice_items(const encoding_slice<Bits, Length>& slice)
      : span(slice.items, slice.size + (slice.closed ? 0 : 1)),
        last(span.first + slice.size),
        closed(slice.closed) {}
};

// Bit i is set if item i differs from the item after it.
template <class Bits>
__device__ unsigned changes_in(uint4 words, Bits next) {
  const auto own = packet<Bits>::of(words);
  unsigned changes = 0;
#pragma unroll
  for (int i = 0; i < own.size; ++i) {
    changes |= (own.items[i] != (i + 1 < own.size ? own.items[i + 1] : next) ? 1U : 0U) << i;
  }
  return changes;
}

// Bytes are compared four at a time, and a dot product gathers their flags.
__device__ inline unsigned changes_in(uint4 words, std::uint8_t next) {
  const auto flags = [](unsigned word, unsigned following) {
    constexpr unsigned low_bits = 0x7f7f7f7f;
    const unsigned differences = word ^ __funnelshift_r(word, following, 8);
    return (((differences & low_bits) + low_bits) | differences) & ~low_bits;
  };
  const auto gather = [](unsigned low_flags, unsigned high_flags) {
    return __dp4a(low_flags, 0x08040201U, __dp4a(high_flags, 0x80402010U, 0U));
  };
  // A flag is the top bit of its byte, so each gathered byte comes out 7 bits up.
  return (gather(flags(words.x, words.y), flags(words.y, words.z)) >> 7) +
         (gather(flags(words.z, words.w), flags(words.w, next)) << 1);
}

// The run ends among the changes of a packet that may reach outside the slice.
template <class Bits>
__device__ unsigned ends_within(const slice_items<Bits>& items, int place, unsigned changes) {
  const auto bits_before = [&](int limit) {
    return (1U << min(max(limit - place, 0), packet<Bits>::size)) - 1;
  };
  if (items.closed) changes |= ~bits_before(items.last - 1);
  return changes & bits_before(items.last) & ~bits_before(items.span.first);
}

// Writes each lane's `Count` bits, one after another. Lanes with less than a byte join up first.
template <int Count>
__device__ void store_bits(std::uint32_t* words, unsigned bits) {
  using unit = std::conditional_t<(Count > 8), std::uint16_t, std::uint8_t>;
  constexpr int lanes_per_unit = 8 * sizeof(unit) / Count;
#pragma unroll
  for (int step = 1; step < lanes_per_unit; step *= 2) {
    bits |= __shfl_down_sync(whole_warp, bits, step) << (step * Count);
  }
  if (lane_in_warp() % lanes_per_unit == 0) {
    reinterpret_cast<unit*>(words)[lane_in_warp() / lanes_per_unit] = static_cast<unit>(bits);
  }
}

// What a warp keeps of its segment, in shared memory.
template <class Bits>
struct marked_segment {
  uint4 packets[segment_rows * warp_size];
  std::uint32_t ends[segment_words<Bits>];

  [[nodiscard]] __device__ const Bits* items() const {
    return reinterpret_cast<const Bits*>(packets);
  }
};

// Every row is loaded before any is used. `Inside` promises that the segment and the item after it
// are the slice's own.
template <bool Inside, class Bits>
__device__ void mark_rows(const slice_items<Bits>& items, int first, marked_segment<Bits>& marked) {
  const int lane = lane_in_warp();
  const int own = first + lane * packet<Bits>::size;
  uint4 rows[segment_rows];
#pragma unroll
  for (int row = 0; row < segment_rows; ++row) {
    const std::int64_t place = std::int64_t{own} + row * row_size<Bits>;
    rows[row] = Inside ? items.span.load_held(place) : items.span.load(place);
  }
  const int after = first + segment_size<Bits>;
  const Bits item_after = Inside || items.span.holds(after) ? __ldg(items.span.places + after) : 0;

  const auto first_item = [&](int row) {
    return row < segment_rows ? packet<Bits>::of(rows[row]).items[0] : item_after;
  };
#pragma unroll
  for (int row = 0; row < segment_rows; ++row) {
    marked.packets[row * warp_size + lane] = rows[row];
    // Each lane takes the next lane's first item. The last lane's comes from the next row.
    const Bits offered = lane == 0 ? first_item(row + 1) : first_item(row);
    const auto next = static_cast<Bits>(__shfl_sync(whole_warp, offered, (lane + 1) % warp_size));
    const unsigned changes = changes_in(rows[row], next);
    store_bits<packet<Bits>::size>(
        marked.ends + row * (row_size<Bits> / word_bits),
        Inside ? changes : ends_within(items, own + row * row_size<Bits>, changes));
  }
}

// Reads and marks the segment that starts at place `first`, and returns its run ends.
template <class Bits>
__device__ run_ends mark_run_ends(const slice_items<Bits>& items, int first,
                                  marked_segment<Bits>& marked) {
  if (first >= items.span.first && first + segment_size<Bits> < items.last) {
    mark_rows<true>(items, first, marked);
  } else {
    mark_rows<false>(items, first, marked);
  }
  __syncwarp();

  run_ends own;
  for (int word = lane_in_warp(); word < segment_words<Bits>; word += warp_size) {
    const std::uint32_t ends = marked.ends[word];
    own.count += __popc(ends);
    if (ends != 0) own.reach = first + (word + 1) * word_bits - __clz(ends) - items.span.first;
  }
  return across_warp(own);
}

}  // namespace skerry::detail
