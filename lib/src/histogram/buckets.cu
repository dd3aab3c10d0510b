// Counts into more slots than shared memory holds, in two passes that read and write in order.
//
// A bucket is a range of slots that does fit. The first pass sorts each tile of values by bucket,
// and keeps only the 16 low bits of each slot. The second gives each block an equal share of one or
// a few buckets, to count in shared memory. Neither pass slows down on skewed values.
#include "backend/gpu_warps.cuh"
#include "backend/portable.hpp"
#include "histogram/methods.cuh"

#include <numbers>
#include <numeric>

namespace skerry::detail {
namespace {

using low_packet = packet<std::uint16_t>;

constexpr int packets_per_line = 8;

constexpr int max_bucket_bits = 15;
constexpr int max_buckets = 320;

constexpr int sorter_threads = 512;
constexpr int values_per_sorter = 32;
constexpr int tile_size = sorter_threads * values_per_sorter;

constexpr int counter_threads = 1024;
// The lanes that count one segment together, and the packets that each has in flight.
constexpr int team_size = 8;
constexpr int packets_in_flight = 4;

// A tile's part of one bucket, in packets. The last is filled up with a slot past the bucket.
struct alignas(4) segment {
  std::uint16_t first;
  std::uint16_t size;
};

struct sorted_tiles {
  // Atomics on neighbouring words would queue behind each other.
  static constexpr int size_pitch = 32;

  int bucket_bits;
  int buckets;
  int tiles;
  int packets_per_tile;
  uint4* packets;
  segment* segments;       // By bucket, then tile.
  unsigned* bucket_sizes;  // In packets.

  [[nodiscard]] constexpr int bucket_slots() const { return 1 << bucket_bits; }
  [[nodiscard]] __device__ uint4* packets_of(int tile) const {
    return packets + std::int64_t{tile} * packets_per_tile;
  }
  [[nodiscard]] __device__ segment& segment_of(int bucket, int tile) const {
    return segments[bucket * tiles + tile];
  }
  [[nodiscard]] __device__ unsigned& size_of(int bucket) const {
    return bucket_sizes[bucket * size_pitch];
  }
};

// A tile in shared memory. When most of it is one bucket, the lanes write 1 KB apart, so each KB
// has the packets of its lines in another order, and the lanes meet other banks.
struct staged_tile {
  uint4* packets;

  [[nodiscard]] __device__ std::uint16_t& low(unsigned i) const {
    return reinterpret_cast<std::uint16_t*>(
        packets)[i ^ (turn(i / low_packet::size) * low_packet::size)];
  }
  [[nodiscard]] __device__ uint4 packet_at(int i) const { return packets[i ^ turn(i)]; }

 private:
  __device__ static unsigned turn(unsigned packet) {
    return (packet >> 6) & (packets_per_line - 1);
  }
};

// The slots of a thread's values. A place with no value gets the slot after the last.
template <sample T>
__device__ void find_slots(const slot_finder<T>& finder, const packet_span<const T>& values,
                           int (&slots)[values_per_sorter]) {
  constexpr int packet_size = packet<T>::size;
  const std::int64_t first = std::int64_t{blockIdx.x} * tile_size;
  if (!values.holds(first, tile_size)) {
#pragma unroll
    for (int i = 0; i < values_per_sorter; ++i) {
      const std::int64_t place = first + i * sorter_threads + threadIdx.x;
      slots[i] = values.holds(place) ? finder(values.places[place]) : finder.slots();
    }
    return;
  }
  finder.visit([&](const auto& slot_of) {
    // 8 packets fill the registers, so wide values take two rounds.
    constexpr int rows = 8;
#pragma unroll
    for (int done = 0; done < values_per_sorter; done += rows * packet_size) {
      uint4 loaded[rows];
#pragma unroll
      for (int row = 0; row < rows; ++row) {
        loaded[row] = values.load_held(first + threadIdx.x * packet_size +
                                       (done + row * packet_size) * sorter_threads);
      }
#pragma unroll
      for (int i = 0; i < rows * packet_size; ++i) {
        slots[done + i] = slot_of(packet<T>::of(loaded[i / packet_size]).items[i % packet_size]);
      }
    }
  });
}

// Gives a bucket its segment, and turns this lane's count of it into the place of its first value
// there. One warp calls it.
__device__ void reserve_segment(const sorted_tiles& sorted, int bucket, int& cursor,
                                int& packets_used, staged_tile staged) {
  const int through = sum_through_lane(cursor);
  const int total = from_last_lane(through);
  const int packets = (total + low_packet::size - 1) / low_packet::size;
  int first = 0;
  if (lane_in_warp() == warp_size - 1) {
    first = atomicAdd(&packets_used, packets);
    sorted.segment_of(bucket, blockIdx.x) = {static_cast<std::uint16_t>(first),
                                             static_cast<std::uint16_t>(packets)};
    if (packets > 0) atomicAdd(&sorted.size_of(bucket), static_cast<unsigned>(packets));
  }
  first = from_last_lane(first) * low_packet::size;
  cursor = first + through - cursor;
  if (const int filler = total + lane_in_warp(); filler < packets * low_packet::size) {
    staged.low(first + filler) = static_cast<std::uint16_t>(sorted.bucket_slots());
  }
}

template <sample T>
__global__ void __launch_bounds__(sorter_threads, 2)
    sort_tiles(slot_finder<T> finder, packet_span<const T> values, sorted_tiles sorted) {
  __shared__ int packets_used;
  const staged_tile staged{dynamic_shared<uint4>()};
  // Each bucket has a cursor for each lane, in that lane's bank.
  auto* cursors = reinterpret_cast<int*>(staged.packets + sorted.packets_per_tile);
  int* column = cursors + lane_in_warp();
  const auto advance = [&](int slot) {
    return atomicAdd(column + (slot >> sorted.bucket_bits) * warp_size, 1);
  };

  int slots[values_per_sorter];
  find_slots(finder, values, slots);
  for (int i = threadIdx.x; i < sorted.buckets * warp_size; i += sorter_threads) cursors[i] = 0;
  if (threadIdx.x == 0) packets_used = 0;
  __syncthreads();
#pragma unroll
  for (const int slot : slots) advance(slot);
  __syncthreads();
  for (int bucket = warp_in_block(); bucket < sorted.buckets;
       bucket += sorter_threads / warp_size) {
    reserve_segment(sorted, bucket, column[bucket * warp_size], packets_used, staged);
  }
  __syncthreads();
#pragma unroll
  for (int slot : slots) {
    // Or the compiler would keep each cursor's address from the first round, and run out of
    // registers.
    asm volatile("" : "+r"(slot));
    staged.low(advance(slot)) = static_cast<std::uint16_t>(slot & (sorted.bucket_slots() - 1));
  }
  __syncthreads();
  for (int i = threadIdx.x; i < packets_used; i += sorter_threads)
    sorted.packets_of(blockIdx.x)[i] = staged.packet_at(i);
}

// A team calls it.
__device__ void count_segment(const uint4* packets, int size, unsigned* counts) {
  for (int first = threadIdx.x % team_size; first < size; first += packets_in_flight * team_size) {
    uint4 loaded[packets_in_flight];
#pragma unroll
    for (int k = 0; k < packets_in_flight; ++k) {
      if (first + k * team_size < size) loaded[k] = __ldg(packets + first + k * team_size);
    }
#pragma unroll
    for (int k = 0; k < packets_in_flight; ++k) {
      if (first + k * team_size >= size) break;
      const auto lows = low_packet::of(loaded[k]);
#pragma unroll
      for (const std::uint16_t low : lows.items) atomicAdd(counts + low, 1U);
    }
  }
}

// Counts a bucket's segments from turn `first` up to `last`. Turns take the tiles `stride` apart,
// so a range of turns is a fair sample even of sorted values.
__device__ void count_turns(const sorted_tiles& sorted, int stride, int bucket, int first, int last,
                            unsigned* counts) {
  constexpr int teams = counter_threads / team_size;
  const auto tile_of = [&](int turn) { return turn * stride % sorted.tiles; };
  int turn = first + threadIdx.x / team_size;
  int next_tile = tile_of(turn);
  segment next = sorted.segment_of(bucket, next_tile);
  for (; turn < last; turn += teams) {
    const uint4* packets = sorted.packets_of(next_tile) + next.first;
    const int size = next.size;
    next_tile = tile_of(turn + teams);
    next = sorted.segment_of(bucket, next_tile);
    count_segment(packets, size, counts);
  }
}

__global__ void __launch_bounds__(counter_threads)
    count_buckets(sorted_tiles sorted, int stride, int slots, counting tally) {
  __shared__ unsigned sizes[max_buckets];
  auto* counts = dynamic_shared<unsigned>();
  if (threadIdx.x < sorted.buckets) sizes[threadIdx.x] = sorted.size_of(threadIdx.x);
  for (int i = threadIdx.x; i <= sorted.bucket_slots(); i += counter_threads) counts[i] = 0;
  __syncthreads();

  std::int64_t total = 0;
  for (int bucket = 0; bucket < sorted.buckets; ++bucket) total += sizes[bucket];
  // This block's share of all the packets, counted from the start of the bucket at hand.
  std::int64_t from = total * blockIdx.x / gridDim.x;
  std::int64_t to = total * (blockIdx.x + 1) / gridDim.x;
  for (int bucket = 0; to > 0; from -= sizes[bucket], to -= sizes[bucket], ++bucket) {
    const std::int64_t size = sizes[bucket];
    if (size == 0 || from >= size) continue;
    const auto turn_at = [&](std::int64_t packets) {
      return static_cast<int>(min(max(packets, std::int64_t{0}), size) * sorted.tiles / size);
    };
    count_turns(sorted, stride, bucket, turn_at(from), turn_at(to), counts);
    __syncthreads();
    for (int i = threadIdx.x; i < sorted.bucket_slots(); i += counter_threads) {
      const int slot = bucket * sorted.bucket_slots() + i;
      if (counts[i] != 0 && slot < slots) tally.add(slot, counts[i]);
      counts[i] = 0;
    }
    __syncthreads();
  }
}

// A step that visits every tile, and spreads them as the golden ratio does.
int scattering_stride(int tiles) {
  int stride = static_cast<int>(tiles / std::numbers::phi);
  while (std::gcd(stride, tiles) != 1) ++stride;
  return stride;
}

}  // namespace

template <sample T>
bool count_in_buckets(const gpu& device, const batch<T, counting>& work) {
  // What is left beside the kernels' own variables.
  const int shared_bytes =
      state_of(device)->shared_bytes_per_block - 2 * max_buckets * int{sizeof(unsigned)};
  sorted_tiles sorted{};
  sorted.bucket_bits =
      std::min<int>(max_bucket_bits, std::bit_width(shared_bytes / sizeof(unsigned) - 1) - 1);
  sorted.buckets = (work.finder.slots() >> sorted.bucket_bits) + 1;
  if (sorted.buckets > max_buckets) return false;
  // Each segment may end in a packet that is part filler. Tiles are whole lines of memory.
  sorted.packets_per_tile =
      tile_size / low_packet::size +
      static_cast<int>(divide_up(sorted.buckets, packets_per_line)) * packets_per_line;
  const int sorter_bytes =
      sorted.packets_per_tile * int{sizeof(uint4)} + sorted.buckets * warp_size * int{sizeof(int)};
  const int counter_bytes = (sorted.bucket_slots() + 1) * int{sizeof(unsigned)};
  if (sorter_bytes > shared_bytes) return false;

  const packet_span<const T> values(work.values, work.size);
  sorted.tiles = static_cast<int>(divide_up(values.last, tile_size));
  array<uint4, gpu> packets(device, std::size_t(sorted.tiles) * sorted.packets_per_tile);
  array<segment, gpu> segments(device, std::size_t(sorted.tiles) * sorted.buckets);
  auto sizes = zeros<unsigned>(device, sorted.buckets * sorted_tiles::size_pitch);
  sorted.packets = packets.data();
  sorted.segments = segments.data();
  sorted.bucket_sizes = sizes.data();
  launch(device, sort_tiles<T>, {sorted.tiles, sorter_threads, sorter_bytes}, work.finder, values,
         sorted);
  launch(device, count_buckets, {state_of(device)->multiprocessors, counter_threads, counter_bytes},
         sorted, scattering_stride(sorted.tiles), work.finder.slots(), work.tally);
  return true;
}

template bool count_in_buckets(const gpu&, const batch<std::int32_t, counting>&);
template bool count_in_buckets(const gpu&, const batch<std::uint32_t, counting>&);
template bool count_in_buckets(const gpu&, const batch<std::int64_t, counting>&);
template bool count_in_buckets(const gpu&, const batch<std::uint64_t, counting>&);
template bool count_in_buckets(const gpu&, const batch<float, counting>&);
template bool count_in_buckets(const gpu&, const batch<double, counting>&);

}  // namespace skerry::detail
