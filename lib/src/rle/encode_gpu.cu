// Encoding on the device, in one pass. A block takes a tile, and each of its warps a segment:
//
//   1. boundaries   the items go to shared memory, with a bitmap of the run ends
//   2. scan         the ends before the segment are summed, in the block and by looking back
//   3. compaction   the bitmap becomes a list of ends, and that becomes lengths and symbols
#include "backend/portable.hpp"
#include "rle/boundaries.cuh"
#include "rle/compaction.cuh"
#include "rle/look_back.cuh"

namespace skerry::detail {
namespace {

constexpr int warps_per_tile = 8;
// Few enough for the 4 tiles that fit a multiprocessor's shared memory on an H100.
constexpr int registers = 64;

template <class Bits>
struct warp_memory {
  marked_segment<Bits> marked;
  end_list list;
};

// Asks L2 for the segment some way ahead, a line for each lane. Memory then stays busy while blocks
// wait for each other and write. Much further ahead, their stores would push it out again.
template <class Bits>
__device__ void prefetch_ahead(const slice_items<Bits>& items, int first) {
  constexpr int ahead_bytes = 4 << 20;
  const int place =
      first + ahead_bytes / int{sizeof(Bits)} + lane_in_warp() * (segment_size<Bits> / warp_size);
  if (place < items.last) prefetch(items.span.places + place);
}

// Given the run ends of each warp's segment, returns those before it in the slice.
__device__ run_ends sum_earlier_segments(tile_state* states, int warp, run_ends own) {
  // The last entry is for earlier tiles.
  __shared__ int2 published[warps_per_tile + 1];
  const int lane = lane_in_warp();
  const auto share = [&](int entry, run_ends ends) {
    if (lane == 0) published[entry] = {ends.count, ends.reach};
  };
  const auto shared = [&](int entry) { return run_ends{published[entry].x, published[entry].y}; };
  const auto first_segments = [&](int count) {
    return across_warp(lane < count ? shared(lane) : run_ends{});
  };

  share(warp, own);
  __syncthreads();
  if (warp == 0)
    share(warps_per_tile,
          look_back(states, static_cast<int>(blockIdx.x), first_segments(warps_per_tile)));
  const run_ends in_tile = first_segments(warp);
  __syncthreads();
  return shared(warps_per_tile) + in_tile;
}

template <class Bits, class Length>
__global__ void __maxnreg__(registers)
    encode_tiles(encoding_slice<Bits, Length> slice, slice_items<Bits> items, tile_state* states) {
  const int warp = warp_in_block();
  auto& own = dynamic_shared<warp_memory<Bits>>()[warp];
  const int first = (static_cast<int>(blockIdx.x) * warps_per_tile + warp) * segment_size<Bits>;

  const run_ends found = mark_run_ends(items, first, own.marked);
  prefetch_ahead(items, first);
  const run_ends before = sum_earlier_segments(states, warp, found);
  if (found.count == 0 || before.count >= slice.room) return;
  run_writer writer(slice, own.marked.items(), first - items.span.first, before);
  list_run_ends<segment_words<Bits>>(own.marked.ends, own.list,
                                     [&](int count) { writer.write(own.list, count); });
}

}  // namespace

template <class Bits, class Length>
run_ends encode_slice(const gpu& device, const encoding_slice<Bits, Length>& slice) {
  const slice_items<Bits> items(slice);
  const std::int64_t tiles = divide_up(items.last, warps_per_tile * segment_size<Bits>);
  auto states = zeros<tile_state>(device, tiles);
  launch(device, encode_tiles<Bits, Length>,
         {tiles, warps_per_tile * warp_size, warps_per_tile * sizeof(warp_memory<Bits>)}, slice,
         items, states.data());
  return read_item(device, states.data() + tiles - 1).ends();
}

#define SKERRY_INSTANTIATE(Bits, Length) \
  template run_ends encode_slice(const gpu&, const encoding_slice<Bits, Length>&);
SKERRY_FOR_EACH_RUN_TYPE(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
