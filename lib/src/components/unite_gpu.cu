// Chooses how to unite a batch of edges on the device, from a sample of it.
#include "components/unite_gpu.cuh"

#include "components/algorithms.hpp"

#include <cstdlib>

namespace skerry::detail {
namespace {

// Below this many edges, looking at the data costs more than it can save.
constexpr std::int64_t small_batch = std::int64_t{1} << 18;

// How the vertices named by the batch move as it goes on.
struct edge_order {
  // The median distance between an edge's smaller end and that of the edge `probe_gap` later.
  std::int64_t advance;
  // The distance between the two ends that nine edges in ten stay within.
  std::int64_t reach;
};

constexpr std::int64_t probe_gap = 2048;

edge_order measure_order(const gpu& on, const unite_job& job) {
  constexpr int probes = 128;
  array<std::int64_t, gpu> measured(on, 2 * probes);
  std::int64_t* distances = measured.data();
  for_each(on, probes, [=] __device__(std::int64_t i) {
    const edge* first = job.edges + draw(i, job.edge_count - probe_gap);
    const edge later = first[probe_gap];
    distances[i] =
        llabs(std::int64_t{min(later.source, later.target)} - min(first->source, first->target));
    distances[probes + i] = llabs(std::int64_t{first->source} - first->target);
  });
  auto sample = to_host(on, measured);
  const auto quantile = [](std::int64_t* values, int rank) {
    std::nth_element(values, values + rank, values + probes);
    return values[rank];
  };
  return {quantile(sample.data(), probes / 2), quantile(sample.data() + probes, probes * 9 / 10)};
}

// How many edges stay inside a window, or nothing if the batch is not in mesh order.
std::optional<int> edges_per_window(edge_order order, std::int64_t window) {
  if (order.reach > window / 2 || order.advance > window / 4) return std::nullopt;
  const std::int64_t filling = (window - order.reach) * probe_gap / (order.advance + 1);
  return static_cast<int>(filling - filling / 32);  // The advance is only an estimate.
}

void choose_and_unite(const gpu& on, const unite_job& job) {
  if (job.edge_count < small_batch) return unite_in_order(on, job);

  const edge_order order = measure_order(on, job);
  if (const auto count = edges_per_window(order, window_vertices(on))) {
    return unite_in_windows(on, job, *count);
  }
  if (auto giant = find_giant(on, job)) {
    // L1 has what shared memory leaves, and needs some for the probes that are in flight.
    return unite_around_giant(on, job, *giant, state_of(on)->shared_bytes_per_block / 6 * 5);
  }
  // Each half of L2 keeps its own copy of what all multiprocessors read.
  const bool fits_cache = job.vertices <= state_of(on)->cache_bytes / 2 / int{sizeof(vertex_t)};
  const bool shuffled = order.advance > job.vertices / 64;
  if (shuffled && !fits_cache) return unite_by_larger_end(on, job);
  unite_in_order(on, job);
}

}  // namespace

void unite_in_order(const gpu& on, const unite_job& job) {
  for_each(on, job.edge_count, [=] __device__(std::int64_t i) {
    const edge link = stream_edge(job.edges + i);
    if (job.admits(link)) job.trees.unite(link.source, link.target);
  });
}

void unite_edges(const gpu& on, view<vertex_t, gpu> parents, view<const edge, gpu> edges) {
  run_unite_job(on, parents, edges, [&](const unite_job& job) { choose_and_unite(on, job); });
}

}  // namespace skerry::detail
