// Decoding on the device. Work is dealt by output, a tile to a warp, so it is even whatever the
// lengths: the warp marks where runs start in its tile, and an item's run is then a count of bits.
#include "backend/gpu_packets.cuh"
#include "backend/gpu_warps.cuh"
#include "backend/portable.hpp"
#include "backend/primitives.hpp"
#include "rle/steps.hpp"

namespace skerry::detail {
namespace {

constexpr int warps_per_block = default_block_size / warp_size;
constexpr int runs_per_lane = runs_per_group / warp_size;
constexpr int words_per_lane = 4;
constexpr int tile_words = warp_size * words_per_lane;
constexpr int tile_items = tile_words * word_bits;

template <class Length>
__global__ void sum_groups(const Length* lengths, std::int64_t runs, std::int64_t* sums) {
  const std::int64_t group = thread_in_grid() / warp_size;
  if (group > divide_up(runs, runs_per_group)) return;
  std::int64_t sum = 0;
#pragma unroll
  for (int k = 0; k < runs_per_lane; ++k) {
    const std::int64_t run = group * runs_per_group + k * warp_size + lane_in_warp();
    if (run < runs) sum += counted_length(__ldg(lengths + run));
  }
  sum = warp_sum(sum);
  if (lane_in_warp() == 0) sums[group] = sum;
}

template <class Bits, class Length>
struct decoding {
  const Bits* symbols;
  const Length* lengths;
  std::int64_t runs;
  const std::int64_t* offsets;
  const std::int64_t* first_groups;  // For each tile, the group that its first item is in.
  packet_span<Bits> items;
};

// The items start at `first_place` of the first tile.
array<std::int64_t, gpu> find_first_groups(const gpu& device, view<const std::int64_t, gpu> offsets,
                                           std::int64_t tiles, int first_place) {
  array<std::int64_t, gpu> first_groups(device, tiles);
  std::int64_t* first_group = first_groups.data();
  const std::int64_t* offset = offsets.data();
  const std::int64_t groups = std::ssize(offsets) - 1;
  for_each(device, tiles, [=] __device__(std::int64_t tile) {
    const std::int64_t item = tile * tile_items - first_place;
    first_group[tile] =
        bisect(0, groups, [&](std::int64_t group) { return offset[group + 1] > item; });
  });
  return first_groups;
}

// Where runs start in a tile, other than at its first item.
struct tile_starts {
  std::uint32_t words[tile_words];
  int before_word[tile_words];

  __device__ void count() {
    const int own = lane_in_warp() * words_per_lane;
    int total = 0;
    for (int k = 0; k < words_per_lane; ++k) total += __popc(words[own + k]);
    int before = sum_through_lane(total) - total;
    for (int k = 0; k < words_per_lane; ++k) {
      before_word[own + k] = before;
      before += __popc(words[own + k]);
    }
  }
};

// Fills `starts`, and returns the run that holds the tile's first item.
template <class Bits, class Length>
__device__ std::int64_t mark_starts(const decoding<Bits, Length>& job, std::int64_t tile,
                                    tile_starts& starts) {
  for (int word = lane_in_warp(); word < tile_words; word += warp_size) starts.words[word] = 0;
  __syncwarp();

  const int first_place = tile == 0 ? job.items.first : 0;
  const std::int64_t group = job.first_groups[tile];
  std::int64_t group_place = job.offsets[group] + job.items.first - tile * tile_items;
  int already_started = 0;
  for (std::int64_t first = group * runs_per_group; first < job.runs && group_place < tile_items;
       first += runs_per_group) {
    const std::int64_t own = first + lane_in_warp() * runs_per_lane;
    Length lengths[runs_per_lane];
    std::int64_t total = 0;
#pragma unroll
    for (int k = 0; k < runs_per_lane; ++k) {
      lengths[k] = own + k < job.runs ? __ldg(job.lengths + own + k) : 0;
      total += lengths[k];
    }
    const std::int64_t end = group_place + sum_through_lane(total);
    std::int64_t place = end - total;
#pragma unroll
    for (const Length length : lengths) {
      if (place <= first_place) {
        ++already_started;
      } else if (place < tile_items && length != 0) {
        const auto bit = static_cast<unsigned>(place);
        atomicOr(starts.words + bit / word_bits, 1U << (bit % word_bits));
      }
      place += length;
    }
    group_place = from_last_lane(end);
  }
  __syncwarp();
  starts.count();
  __syncwarp();
  return group * runs_per_group + warp_sum(already_started) - 1;
}

// The packet at a place in the tile. `symbols` starts at the tile's first run.
template <class Bits>
__device__ packet<Bits> expand_packet(const Bits* symbols, const tile_starts& starts,
                                      unsigned place) {
  const std::uint32_t word = starts.words[place / word_bits];
  const unsigned bit = place % word_bits;
  symbols += starts.before_word[place / word_bits] + __popc(word << (word_bits - 1 - bit));
  const unsigned later_starts = (word >> bit) & ((1U << packet<Bits>::size) - 2);
  packet<Bits> result;
  if (later_starts == 0) {
    const Bits symbol = __ldg(symbols);
    for (Bits& item : result.items) item = symbol;
    return result;
  }
#pragma unroll
  for (int i = 0; i < result.size; ++i) {
    symbols += (later_starts >> i) & 1;
    result.items[i] = __ldg(symbols);
  }
  return result;
}

template <class Bits, class Length>
__global__ void __launch_bounds__(default_block_size) expand_tiles(decoding<Bits, Length> job) {
  __shared__ tile_starts starts_of_warps[warps_per_block];
  const std::int64_t tile = thread_in_grid() / warp_size;
  if (tile * tile_items >= job.items.last) return;
  tile_starts& starts = starts_of_warps[warp_in_block()];
  const Bits* symbols = job.symbols + mark_starts(job, tile, starts);
  constexpr int packet_size = packet<Bits>::size;
#pragma unroll 2
  for (int place = lane_in_warp() * packet_size; place < tile_items;
       place += warp_size * packet_size) {
    job.items.store(tile * tile_items + place, expand_packet(symbols, starts, place));
  }
}

}  // namespace

template <class Length>
array<std::int64_t, gpu> group_offsets(const gpu& device, view<const Length, gpu> lengths) {
  const std::int64_t groups = divide_up(std::ssize(lengths), runs_per_group);
  array<std::int64_t, gpu> offsets(device, groups + 1);
  std::int64_t* offset = offsets.data();
  launch(device, sum_groups<Length>, {divide_up(groups + 1, warps_per_block)}, lengths.data(),
         std::ssize(lengths), offset);
  exclusive_sum(device, offsets);
  // Later offsets may have wrapped around, but not the first that is too large.
  for_each_light(device, groups, [=] __device__(std::int64_t group) {
    if (offset[group] > max_decoded_items) offset[groups] = max_decoded_items + 1;
  });
  return offsets;
}

template <class Bits, class Length>
void expand_runs(const gpu& device, const Bits* symbols, view<const Length, gpu> lengths,
                 view<const std::int64_t, gpu> offsets, view<Bits, gpu> items) {
  if (items.empty()) return;
  const packet_span<Bits> span(items.data(), std::ssize(items));
  const std::int64_t tiles = divide_up(span.last, tile_items);
  const auto first_groups = find_first_groups(device, offsets, tiles, span.first);
  launch(device, expand_tiles<Bits, Length>, {divide_up(tiles, warps_per_block)},
         decoding<Bits, Length>{symbols, lengths.data(), std::ssize(lengths), offsets.data(),
                                first_groups.data(), span});
}

template array<std::int64_t, gpu> group_offsets(const gpu&, view<const std::uint32_t, gpu>);
template array<std::int64_t, gpu> group_offsets(const gpu&, view<const std::uint64_t, gpu>);

#define SKERRY_INSTANTIATE(Bits, Length)                                      \
  template void expand_runs(const gpu&, const Bits*, view<const Length, gpu>, \
                            view<const std::int64_t, gpu>, view<Bits, gpu>);
SKERRY_FOR_EACH_RUN_TYPE(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
