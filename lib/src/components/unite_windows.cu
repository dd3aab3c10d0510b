// Uniting edges that come in mesh order. A run of such edges stays within a window of neighbouring
// vertices, so a block settles it in a private forest in shared memory. The global forest then gets
// one coalesced hook for each vertex, in place of two walks and a contended hook for each edge.
#include "components/unite_gpu.cuh"

#include <climits>

namespace skerry::detail {
namespace {

constexpr int block_size = 1024;

struct shared_atomics {
  __device__ static vertex_t load(const vertex_t* word) {
    return *static_cast<const volatile vertex_t*>(word);
  }
  __device__ static void store(vertex_t* word, vertex_t value) {
    *static_cast<volatile vertex_t*>(word) = value;
  }
  __device__ static vertex_t compare_exchange(vertex_t* word, vertex_t expected, vertex_t desired) {
    return atomicCAS(word, expected, desired);
  }
};
struct all_atomics {
  __device__ static vertex_t load(const vertex_t* word) {
    return atomicMin(const_cast<vertex_t*>(word), INT_MAX);
  }
  __device__ static void store(vertex_t* word, vertex_t value) { atomicMin(word, value); }
  __device__ static vertex_t compare_exchange(vertex_t* word, vertex_t expected, vertex_t desired) {
    return atomicCAS(word, expected, desired);
  }
};

// The smallest end of a sample of the run's short edges.
__device__ vertex_t window_start(const unite_job& job, std::int64_t first, std::int64_t last,
                                 int window) {
  __shared__ vertex_t start;
  if (threadIdx.x == 0) start = job.vertices;
  __syncthreads();
  const edge link = job.edges[first + (last - first) * threadIdx.x / block_size];
  if (job.admits(link) && abs(link.source - link.target) < window) {
    atomicMin(&start, min(link.source, link.target));
  }
  __syncthreads();
  return start;
}

template <class Atomics, int Mode>
__global__ void __launch_bounds__(block_size, 2)
    unite_window(unite_job job, std::int64_t edges_per_window, int window) {
  extern __shared__ vertex_t local_parents[];
  const forest<Atomics> local{local_parents};
  const std::int64_t first = blockIdx.x * edges_per_window;
  const std::int64_t last = min(job.edge_count, first + edges_per_window);

  for (int v = threadIdx.x; v < window; v += block_size) local_parents[v] = v;
  const vertex_t start = window_start(job, first, last, window);

  if (Mode >= 2) {
    for (std::int64_t i = first + threadIdx.x; i < last; i += block_size) {
      const edge link = job.edges[i];
      const vertex_t source = link.source - start;
      const vertex_t target = link.target - start;
      if (job.admits(link) && !outside(source, window) && !outside(target, window))
        atomicMin(local_parents + max(source, target), min(source, target));
    }
    __syncthreads();
    if (Mode == 3) {
      for (int v = threadIdx.x; v < window; v += block_size) local.flatten(v);
      __syncthreads();
    }
  }
  edge next = first + threadIdx.x < last ? stream_edge(job.edges + first + threadIdx.x) : edge{};
  for (std::int64_t i = first + threadIdx.x; i < last; i += block_size) {
    const edge link = next;
    if (i + block_size < last) next = stream_edge(job.edges + i + block_size);
    if (!job.admits(link)) continue;
    const vertex_t source = link.source - start;
    const vertex_t target = link.target - start;
    if (outside(source, window) || outside(target, window)) {
      job.trees.unite(link.source, link.target);
    } else if (Mode == 0) {
      local.unite(source, target);
    } else if (Mode == 1) {
      local.hook(source, target);
    } else {
      const vertex_t a = local.parent(source), b = local.parent(target);
      if (a != b) local.unite(a, b);
    }
  }
  __syncthreads();

  for (int v = threadIdx.x; v < window; v += block_size) {
    const vertex_t root = local.flatten(v);
    if (root != v) job.trees.hook(start + v, start + root);
  }
}

}  // namespace

int window_vertices(const gpu& on) {
  constexpr int reserved_bytes = 2048;
  return (on.state()->shared_bytes_per_block / tune("WINDOWS", 2) - reserved_bytes) /
         sizeof(vertex_t);
}

void unite_in_windows(const gpu& on, const unite_job& job, std::int64_t edges_per_window) {
  // Whole waves of equal blocks, so that no multiprocessor idles at the end.
  const std::int64_t wave = tune("WINDOWS", 2) * on.state()->multiprocessors;
  const std::int64_t windows = divide_up(divide_up(job.edge_count, edges_per_window), wave) * wave;
  const std::int64_t share = divide_up(job.edge_count, windows);
  const int window = window_vertices(on);
  void (*kernels[])(unite_job, std::int64_t, int) = {
      unite_window<shared_atomics, 0>, unite_window<shared_atomics, 1>,
      unite_window<shared_atomics, 2>, unite_window<shared_atomics, 3>,
      unite_window<all_atomics, 0>,    unite_window<all_atomics, 1>,
      unite_window<all_atomics, 2>,    unite_window<all_atomics, 3>};
  launch(on, kernels[tune("WMODE", 0)],
         {divide_up(job.edge_count, share), block_size, window * int{sizeof(vertex_t)}}, job, share,
         window);
  TRACE("windows");
}

}  // namespace skerry::detail
