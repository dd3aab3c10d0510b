// The ways to unite a batch of edges on the device. Each is right for any batch, and fast for one
// kind; unite_gpu.cu chooses among them.
#pragma once

#include "components/giant.hpp"
#include "components/passes.hpp"

namespace skerry::detail {

// For a small batch, or one of no known kind: a thread for each edge.
void unite_in_order(const gpu& on, const unite_job& job);

// For a graph with a giant component: filters the edges through its bitmap, helped by a summary of
// it in `summary_bytes` of shared memory.
void unite_around_giant(const gpu& on, const unite_job& job, giant_component& giant,
                        int summary_bytes);

// How many neighbouring vertices a block keeps in shared memory.
int window_vertices(const gpu& on);

// For edges in mesh order: each block unites a run of them in shared memory.
void unite_in_windows(const gpu& on, const unite_job& job, int most_edges_per_window);

// For shuffled edges over a forest that outgrows L2: takes them in order of their larger end.
void unite_by_larger_end(const gpu& on, const unite_job& job);

// Reads an edge that will not be read again, leaving the caches to the forest.
__device__ inline edge stream_edge(const edge* link) {
  const int2 ends = __ldcs(reinterpret_cast<const int2*>(link));
  return {ends.x, ends.y};
}

}  // namespace skerry::detail
