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

void unite_in_order(const gpu& on, const unite_job& job) {
  for_each(on, job.edge_count, [=] __device__(std::int64_t i) {
    const edge link = stream_edge(job.edges + i);
    if (job.admits(link)) job.trees.unite(link.source, link.target);
  });
}

void choose_and_unite(const gpu& on, const unite_job& job) {
  if (job.edge_count < small_batch || tune("PLAIN", 0)) return unite_in_order(on, job);

  const edge_order order = measure_order(on, job);
  TRACE("order");
  const std::int64_t window = window_vertices(on);
  if (order.reach <= window / 2 && order.advance <= window / 4) {
    const std::int64_t filling = (window - order.reach * tune("REACH", 1)) * probe_gap /
                                 (order.advance + 1) * tune("FILL", 97) / 100;
    return unite_in_windows(on, job, filling);
  }

  if (auto giant = find_giant(on, job)) return unite_around_giant(on, job, *giant);

  const std::int64_t cached_vertices = on.state()->cache_bytes / 2 / sizeof(vertex_t);
  const bool shuffled = order.advance > job.vertices / 64;
  if (shuffled && job.vertices > cached_vertices) return unite_by_larger_end(on, job);
  unite_in_order(on, job);
}

}  // namespace

void unite_edges(const gpu& on, view<vertex_t, gpu> parents, view<const edge, gpu> edges) {
  run_unite_job(on, parents, edges, [&](const unite_job& job) { choose_and_unite(on, job); });
}

}  // namespace skerry::detail
