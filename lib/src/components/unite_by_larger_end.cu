// Uniting shuffled edges over a forest that outgrows L2. In a sparse graph most edges can hook
// their larger end directly, so taking them band by band of that end keeps the hooks in cache.
//
// Each tile of edges is sorted by band on its own, which needs no count over the whole batch; then
// a warp takes one band of one tile, and warps run from the highest band down.
#include "backend/gpu_warps.cuh"
#include "components/unite_gpu.cuh"

#include <bit>

namespace skerry::detail {
namespace {

constexpr int bands = 64;
constexpr int sorter_threads = 512;
constexpr int edges_per_sorter = 8;
constexpr int tile_edges = sorter_threads * edges_per_sorter;
// Bounds the sorted copy at 1 GiB.
constexpr std::int64_t edges_per_pass = std::int64_t{1} << 27;

struct sorted_tiles {
  edge* edges;            // The larger end is the source.
  std::uint16_t* starts;  // For each tile, where each band starts in it, and where the last ends.
  std::int64_t count;
};

// Turns the count of each band into its start. One warp calls it.
__device__ void counts_to_starts(int* counts) {
  constexpr int per_lane = bands / warp_size;
  int* own = counts + lane_in_warp() * per_lane;
  int total = 0;
  for (int i = 0; i < per_lane; ++i) total += own[i];
  int end = sum_through_lane(total);
  if (lane_in_warp() == warp_size - 1) counts[bands] = end;
  for (int i = per_lane - 1; i >= 0; --i) own[i] = end -= own[i];
}

__global__ void __launch_bounds__(sorter_threads)
    sort_tiles(unite_job job, int band_shift, sorted_tiles tiles) {
  __shared__ edge staged[tile_edges];
  __shared__ int starts[bands + 1];
  const std::int64_t first = std::int64_t{blockIdx.x} * tile_edges;
  if (threadIdx.x < bands) starts[threadIdx.x] = 0;

  edge links[edges_per_sorter];
#pragma unroll
  for (int k = 0; k < edges_per_sorter; ++k) {
    const std::int64_t i = first + k * sorter_threads + threadIdx.x;
    links[k] = i < job.edge_count ? stream_edge(job.edges + i) : edge{};
  }
  __syncthreads();

  int ranks[edges_per_sorter];
#pragma unroll
  for (int k = 0; k < edges_per_sorter; ++k) {
    const auto [a, b] = links[k];
    ranks[k] = job.admits(links[k]) && a != b ? atomicAdd(&starts[max(a, b) >> band_shift], 1) : -1;
    links[k] = {max(a, b), min(a, b)};
  }
  __syncthreads();
  if (threadIdx.x < warp_size) counts_to_starts(starts);
  __syncthreads();

#pragma unroll
  for (int k = 0; k < edges_per_sorter; ++k) {
    if (ranks[k] >= 0) staged[starts[links[k].source >> band_shift] + ranks[k]] = links[k];
  }
  __syncthreads();
  for (int i = threadIdx.x; i < starts[bands]; i += sorter_threads)
    tiles.edges[first + i] = staged[i];
  if (threadIdx.x <= bands) {
    tiles.starts[std::int64_t{blockIdx.x} * (bands + 1) + threadIdx.x] = starts[threadIdx.x];
  }
}

__global__ void hook_bands(forest<> trees, sorted_tiles tiles) {
  const std::int64_t warp = thread_in_grid() / warp_size;
  const std::int64_t tile = warp % tiles.count;
  const std::int64_t band = bands - 1 - warp / tiles.count;
  if (band < 0) return;
  const std::uint16_t* starts = tiles.starts + tile * (bands + 1) + band;
  const edge* links = tiles.edges + tile * tile_edges;
  for (int i = starts[0] + lane_in_warp(); i < starts[1]; i += warp_size) {
    const edge link = stream_edge(links + i);
    // A repeated larger end is a hub, where atomics would queue; `unite` reads it from L1.
    if (i > starts[0] && links[i - 1].source == link.source) {
      trees.unite(link.source, link.target);
    } else {
      trees.splice(link.source, link.target);
    }
  }
}

}  // namespace

void unite_by_larger_end(const gpu& on, const unite_job& job) {
  const int vertex_bits = std::bit_width(static_cast<unsigned>(job.vertices - 1));
  const int band_shift = std::max(0, vertex_bits - std::countr_zero(unsigned{bands}));
  const std::int64_t most_tiles = divide_up(std::min(job.edge_count, edges_per_pass), tile_edges);
  array<edge, gpu> sorted(on, most_tiles * tile_edges);
  array<std::uint16_t, gpu> starts(on, most_tiles * (bands + 1));

  for (std::int64_t first = 0; first < job.edge_count; first += edges_per_pass) {
    unite_job pass = job;
    pass.edges += first;
    pass.edge_count = std::min(job.edge_count - first, edges_per_pass);
    const sorted_tiles tiles{sorted.data(), starts.data(), divide_up(pass.edge_count, tile_edges)};
    launch(on, sort_tiles, {tiles.count, sorter_threads}, pass, band_shift, tiles);
    launch(on, hook_bands, {divide_up(tiles.count * bands * warp_size, default_block_size)},
           job.trees, tiles);
  }
}

}  // namespace skerry::detail
