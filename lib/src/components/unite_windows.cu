// Uniting edges that come in mesh order. A run of such edges stays within a window of neighbouring
// vertices, so a block settles it in a private forest in shared memory. The global forest then gets
// one coalesced hook for each vertex, in place of two walks and a contended hook for each edge.
#include "components/unite_gpu.cuh"

#include <climits>

namespace skerry::detail {
namespace {

constexpr int block_size = 1024;
constexpr int windows_per_multiprocessor = 2;

// In shared memory an atomic costs no more than a load or a store, and leaves no data race for a
// checker to report. Parents only ever fall, so a minimum serves for both.
struct shared_atomics {
  __device__ static vertex_t load(vertex_t* word) { return atomicMin(word, INT_MAX); }
  __device__ static vertex_t load_fresh(vertex_t* word) { return load(word); }
  __device__ static vertex_t fetch_min(vertex_t* word, vertex_t value) {
    return atomicMin(word, value);
  }
  __device__ static void store(vertex_t* word, vertex_t value) { atomicMin(word, value); }
  __device__ static vertex_t compare_exchange(vertex_t* word, vertex_t expected, vertex_t desired) {
    return atomicCAS(word, expected, desired);
  }
};

// The smallest end among the short edges that the block's threads offer.
__device__ vertex_t window_start(const unite_job& job, edge offered, int window) {
  __shared__ vertex_t start;
  if (threadIdx.x == 0) start = job.vertices;
  __syncthreads();
  if (job.admits(offered) && abs(offered.source - offered.target) < window) {
    atomicMin(&start, min(offered.source, offered.target));
  }
  __syncthreads();
  return start;
}

__global__ void __launch_bounds__(block_size)
    unite_window(unite_job job, int edges_per_window, int window) {
  extern __shared__ vertex_t local_parents[];
  const forest<shared_atomics> local{local_parents};
  const std::int64_t first = std::int64_t{blockIdx.x} * edges_per_window;
  const edge* links = job.edges + first;
  const int count = static_cast<int>(min(job.edge_count - first, std::int64_t{edges_per_window}));
  const int thread = static_cast<int>(threadIdx.x);

  for (int v = thread; v < window; v += block_size) local_parents[v] = v;
  const vertex_t start =
      window_start(job, links[std::int64_t{count} * thread / block_size], window);

  edge next = thread < count ? stream_edge(links + thread) : edge{};
  for (int i = thread; i < count; i += block_size) {
    const edge link = next;
    if (i + block_size < count) next = stream_edge(links + i + block_size);
    if (!job.admits(link)) continue;
    if (outside(link.source - start, window) || outside(link.target - start, window)) {
      job.trees.unite(link.source, link.target);
    } else {
      local.unite(link.source - start, link.target - start);
    }
  }
  __syncthreads();

  for (int v = thread; v < window; v += block_size) {
    const vertex_t root = local.find(v);
    if (root != v) job.trees.hook(start + v, start + root);
  }
}

}  // namespace

int window_vertices(const gpu& on) {
  constexpr int reserved_bytes = 2048;
  const int bytes = state_of(on)->shared_bytes_per_block / windows_per_multiprocessor;
  return (bytes - reserved_bytes) / int{sizeof(vertex_t)};
}

void unite_in_windows(const gpu& on, const unite_job& job, int most_edges_per_window) {
  // Whole waves of equal blocks, so that no multiprocessor idles at the end.
  const std::int64_t wave = windows_per_multiprocessor * state_of(on)->multiprocessors;
  const std::int64_t waves = divide_up(job.edge_count, most_edges_per_window * wave);
  const int share = static_cast<int>(divide_up(job.edge_count, waves * wave));
  const int window = window_vertices(on);
  launch(on, unite_window,
         {divide_up(job.edge_count, share), block_size, window * int{sizeof(vertex_t)}}, job, share,
         window);
}

}  // namespace skerry::detail
