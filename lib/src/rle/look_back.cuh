// The scan across tiles, by decoupled look-back (Merrill and Garland, 2016). A tile publishes its
// own run ends at once, sums those of earlier tiles until it meets one that knows everything before
// it, and then publishes that total in turn.
//
// A tile waits only for earlier ones, and blocks start in order, so every wait ends.
#pragma once

#include "rle/segment.cuh"

namespace skerry::detail {

enum class tile_knows : std::uint8_t { nothing, itself, all_through_itself };

// One word, so that it is read and written whole and needs no fence. Zeros know nothing.
struct tile_state {
  static constexpr int field_bits = 31;
  std::uint64_t word = 0;

  static constexpr tile_state of(tile_knows knows, run_ends ends) {
    return {std::uint64_t(knows) << (2 * field_bits) | std::uint64_t(ends.count) << field_bits |
            std::uint64_t(ends.reach)};
  }
  [[nodiscard]] constexpr tile_knows knows() const { return tile_knows(word >> (2 * field_bits)); }
  [[nodiscard]] constexpr run_ends ends() const {
    constexpr std::uint64_t field = (std::uint64_t{1} << field_bits) - 1;
    return {static_cast<int>((word >> field_bits) & field), static_cast<int>(word & field)};
  }
};

__device__ inline void publish(tile_state* state, tile_knows knows, run_ends ends) {
  static_cast<volatile std::uint64_t&>(state->word) = tile_state::of(knows, ends).word;
}

__device__ inline tile_state state_of_tile(const tile_state* states, int tile) {
  if (tile < 0) return tile_state::of(tile_knows::all_through_itself, {});
  return {static_cast<const volatile std::uint64_t&>(states[tile].word)};
}

// The run ends of the tiles before `tile`. One warp calls it.
__device__ inline run_ends sum_earlier_tiles(const tile_state* states, int tile) {
  run_ends sum;
  for (int own = tile - 1 - lane_in_warp();; own -= warp_size) {
    tile_state state;
    while (__any_sync(whole_warp, state.knows() == tile_knows::nothing))
      state = state_of_tile(states, own);
    const unsigned complete =
        __ballot_sync(whole_warp, state.knows() == tile_knows::all_through_itself);
    if (complete == 0 || lane_in_warp() < __ffs(complete)) sum = sum + state.ends();
    if (complete != 0) return across_warp(sum);
  }
}

// Publishes a tile's run ends and returns those before it. One warp calls it.
__device__ inline run_ends look_back(tile_state* states, int tile, run_ends own) {
  if (lane_in_warp() == 0) publish(states + tile, tile_knows::itself, own);
  const run_ends before = sum_earlier_tiles(states, tile);
  if (lane_in_warp() == 0) publish(states + tile, tile_knows::all_through_itself, before + own);
  return before;
}

}  // namespace skerry::detail
