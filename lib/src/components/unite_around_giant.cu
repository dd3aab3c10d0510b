// Filtering edges through the bitmap of a giant component (see giant.hpp).
//
// Two random probes of the bitmap in L2 would be the whole cost of an edge, and probes of another
// multiprocessor's shared memory are slower still. So each multiprocessor keeps its own summary of
// the bitmap, and the edges go by in rounds, with the summary renewed as the bitmap fills.
#include "components/giant_summaries.cuh"
#include "components/unite_gpu.cuh"

namespace skerry::detail {
namespace {

constexpr int block_size = 1024;

// Edges with both ends unmarked wait here, in a list for each block. By the end most have a mark.
struct deferred_edges {
  edge* edges;
  int* counts;
  int capacity;

  __device__ edge* list() const { return edges + std::int64_t{blockIdx.x} * capacity; }
};

// Kept out of line, so that the filter's loop stays small.
__device__ __noinline__ void defer(forest<> trees, edge link, edge* list, int capacity,
                                   int* count) {
  const int slot = atomicAdd(count, 1);
  if (slot < capacity) {
    list[slot] = link;
  } else {
    atomicSub(count, 1);
    trees.unite(link.source, link.target);
  }
}

template <class Summary>
__global__ void __launch_bounds__(block_size)
    filter_edges(unite_job job, vertex_set members, Summary kind,
                 const std::uint32_t* __restrict__ summary_words, deferred_edges deferred) {
  extern __shared__ std::uint32_t summary[];
  __shared__ int deferred_count;
  if (threadIdx.x == 0) deferred_count = deferred.counts[blockIdx.x];
#pragma unroll 8
  for (int i = static_cast<int>(threadIdx.x); i < kind.words; i += block_size)
    summary[i] = summary_words[i];
  __syncthreads();

  // The word of the bitmap that holds a vertex, or one as good.
  const auto probe = [&](vertex_t vertex) {
    return kind.vouches(summary, vertex) ? ~0U : members.word_of(vertex);
  };
  constexpr int per_thread = Summary::edges_per_thread;
  constexpr int tile_edges = block_size * per_thread;
  for (std::int64_t first = std::int64_t{blockIdx.x} * tile_edges + threadIdx.x;
       first < job.edge_count; first += std::int64_t{gridDim.x} * tile_edges) {
    // Each step is done for all of a thread's edges before the next, so that its loads overlap.
    // Past the end, a thread repeats its first edge.
    edge links[per_thread];
#pragma unroll
    for (int k = 0; k < per_thread; ++k) {
      const std::int64_t i = first + k * block_size;
      links[k] = stream_edge(job.edges + (i < job.edge_count ? i : first));
    }
    std::uint32_t source_words[per_thread];
    std::uint32_t target_words[per_thread];
#pragma unroll
    for (int k = 0; k < per_thread; ++k) {
      if (!job.admits(links[k])) links[k] = {};
      source_words[k] = probe(links[k].source);
      target_words[k] = probe(links[k].target);
    }
#pragma unroll
    for (int k = 0; k < per_thread; ++k) {
      if (!members.spread(links[k], source_words[k], target_words[k])) {
        defer(job.trees, links[k], deferred.list(), deferred.capacity, &deferred_count);
      }
    }
  }
  __syncthreads();
  if (threadIdx.x == 0) deferred.counts[blockIdx.x] = deferred_count;
}

__global__ void __launch_bounds__(block_size)
    settle_deferred(forest<> trees, vertex_set members, deferred_edges deferred) {
  for (int i = static_cast<int>(threadIdx.x); i < deferred.counts[blockIdx.x]; i += block_size) {
    const edge link = stream_edge(deferred.list() + i);
    if (!members.spread(link)) trees.unite(link.source, link.target);
  }
}

class edge_filter {
 public:
  edge_filter(const gpu& on, const unite_job& job, vertex_set members)
      : on_(on),
        job_(job),
        members_(members),
        blocks_(state_of(on)->multiprocessors),
        capacity_(static_cast<int>(
            divide_up(std::min<std::int64_t>(job.vertices, job.edge_count), blocks_))),
        lists_(on, std::int64_t{blocks_} * capacity_),
        counts_(zeros<int>(on, blocks_)) {}

  // Filters up to `count` more of the edges.
  template <class Summary>
  void take(std::int64_t count, Summary kind) {
    unite_job round = job_;
    round.edges += taken_;
    round.edge_count = std::min(count, job_.edge_count - taken_);
    if (round.edge_count == 0) return;
    taken_ += round.edge_count;
    array<std::uint32_t, gpu> summary(on_, kind.words);
    summarise(on_, kind, round, members_, summary.data());
    launch(on_, filter_edges<Summary>, {blocks_, block_size, kind.words * 4}, round, members_, kind,
           summary.data(), deferred());
  }

  void settle() {
    launch(on_, settle_deferred, {blocks_, block_size}, job_.trees, members_, deferred());
  }

 private:
  deferred_edges deferred() { return {lists_.data(), counts_.data(), capacity_}; }

  gpu on_;
  unite_job job_;
  vertex_set members_;
  int blocks_;
  int capacity_;
  array<edge, gpu> lists_;
  array<int, gpu> counts_;
  std::int64_t taken_ = 0;
};

}  // namespace

void unite_around_giant(const gpu& on, const unite_job& job, giant_component& giant,
                        int summary_bytes) {
  // A round is an edge for each vertex, or enough edges to be worth its launches.
  const std::int64_t round = std::max<std::int64_t>(job.vertices, std::int64_t{summary_bytes} * 16);
  const full_groups groups(job.vertices, summary_bytes);
  edge_filter filter(on, job, giant.members());

  if (giant.has_hubs && groups.shift > 0) {
    // The lesser hubs must be members before they can be chosen.
    filter.take(round, groups);
    const hub_table<std::uint8_t> narrow(summary_bytes);
    const hub_table<std::uint16_t> wide(summary_bytes);
    if (narrow.can_tag(job.vertices)) {
      filter.take(job.edge_count, narrow);
    } else if (wide.can_tag(job.vertices)) {
      filter.take(job.edge_count, wide);
    }
  } else {
    // Each round leaves a seventh as many vertices unmarked.
    constexpr int rounds_to_fill = 5;
    for (int i = 0; i < rounds_to_fill; ++i) filter.take(round, groups);
  }
  filter.take(job.edge_count, groups);
  filter.settle();
  absorb(on, job, giant);
}

}  // namespace skerry::detail
