// Filtering edges through the bitmap of a giant component (see giant.hpp).
//
// The two random probes of the bitmap in L2 would be the whole cost of an edge. So each
// multiprocessor keeps in shared memory a summary that vouches for most ends, and the edges go by
// in rounds, with the summary renewed between them as the bitmap fills.
#include "components/unite_gpu.cuh"

namespace skerry::detail {
namespace {

constexpr int block_size = 1024;

// For graphs of even degree, where nearly every vertex is soon a member: a bit for each group of
// 2^shift neighbouring vertices, set when all of them are. With a shift of 0 it is the bitmap
// itself.
struct full_groups {
  int shift;

  __device__ bool vouches(const std::uint32_t* summary, std::uint32_t vertex) const {
    const std::uint32_t group = vertex >> shift;
    return ((summary[group / 32] >> (group % 32)) & 1) != 0;
  }
};

// For skewed graphs, where a few vertices hold most of the ends: a direct-mapped table of the
// busiest members. A vertex's low bits pick a slot, which holds its other bits plus one.
template <class Tag>
struct hubs {
  int slot_bits;

  __device__ std::uint32_t slot(std::uint32_t vertex) const {
    return vertex & ((1U << slot_bits) - 1);
  }
  __device__ std::uint32_t tag(std::uint32_t vertex) const { return (vertex >> slot_bits) + 1; }
  __device__ bool vouches(const std::uint32_t* summary, std::uint32_t vertex) const {
    return reinterpret_cast<const Tag*>(summary)[slot(vertex)] == tag(vertex);
  }
};

// Edges with both ends unmarked wait here, in a list for each block. By the end most have a mark.
struct deferred_edges {
  edge* edges;
  int* counts;
  int capacity;

  __device__ edge* list() const { return edges + std::int64_t{blockIdx.x} * capacity; }
};

// Extends the giant by an edge that touches it, and returns whether it does.
__device__ bool extend(vertex_set members, edge link, bool has_source, bool has_target) {
  if (has_source != has_target) members.insert(has_source ? link.target : link.source);
  return has_source || has_target;
}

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

template <class Summary, int edges_per_thread, int Probe>
__global__ void __launch_bounds__(block_size)
    filter_edges(unite_job job, vertex_set members, Summary kind,
                 view<const std::uint32_t, gpu> summary_words, deferred_edges deferred) {
  extern __shared__ std::uint32_t summary[];
  __shared__ int deferred_count;
  if (threadIdx.x == 0) deferred_count = deferred.counts[blockIdx.x];
  const int words = summary_words.size();
#pragma unroll 8
  for (int i = threadIdx.x; i < words; i += block_size) summary[i] = summary_words.data()[i];
  __syncthreads();

  constexpr int tile_edges = block_size * edges_per_thread;
  for (std::int64_t first = std::int64_t{blockIdx.x} * tile_edges + threadIdx.x;
       first < job.edge_count; first += std::int64_t{gridDim.x} * tile_edges) {
    // Each step is done for all of a thread's edges before the next, so that its loads overlap.
    edge links[edges_per_thread];
#pragma unroll
    for (int k = 0; k < edges_per_thread; ++k) {
      const std::int64_t i = first + k * block_size;
      links[k] = stream_edge(job.edges + (i < job.edge_count ? i : first));
    }
    std::uint32_t source_words[edges_per_thread];
    std::uint32_t target_words[edges_per_thread];
    const auto probe = [&](std::uint32_t vertex) {
      if (kind.vouches(summary, vertex)) return ~0U;
      return Probe == 0 ? __ldca(members.words + vertex / 32) : __ldcg(members.words + vertex / 32);
    };
#pragma unroll
    for (int k = 0; k < edges_per_thread; ++k) {
      if (!job.admits(links[k])) links[k] = {};
      source_words[k] = probe(links[k].source);
      target_words[k] = probe(links[k].target);
    }
#pragma unroll
    for (int k = 0; k < edges_per_thread; ++k) {
      const bool has_source = ((source_words[k] >> (links[k].source & 31)) & 1) != 0;
      const bool has_target = ((target_words[k] >> (links[k].target & 31)) & 1) != 0;
      if (!extend(members, links[k], has_source, has_target)) {
        defer(job.trees, links[k], deferred.list(), deferred.capacity, &deferred_count);
      }
    }
  }
  __syncthreads();
  if (threadIdx.x == 0) deferred.counts[blockIdx.x] = deferred_count;
}

__global__ void __launch_bounds__(block_size)
    settle_deferred(forest<> trees, vertex_set members, deferred_edges deferred) {
  for (int i = threadIdx.x; i < deferred.counts[blockIdx.x]; i += block_size) {
    const edge link = deferred.list()[i];
    if (!extend(members, link, members.contains(link.source), members.contains(link.target))) {
      trees.unite(link.source, link.target);
    }
  }
}

void summarise(const gpu& on, full_groups kind, const unite_job& job, vertex_set members,
               view<std::uint32_t, gpu> summary) {
  const std::int64_t vertices = job.vertices;
  const std::int64_t group_size = std::int64_t{1} << kind.shift;
  pack_bits(on, divide_up(vertices, group_size), summary.data(),
            [=] __device__(std::int64_t group) {
              const std::int64_t last = min(vertices, (group + 1) * group_size);
              bool full = true;
              for (std::int64_t first = group * group_size; first < last; first += 32) {
                const std::uint32_t wanted = ~0U >> (32 - min(last - first, std::int64_t{32}));
                full &= ((members.words[first / 32] >> (first % 32)) & wanted) == wanted;
              }
              return full;
            });
}

// Each slot goes to the member that a sample of the ends names most often.
template <class Tag>
void summarise(const gpu& on, hubs<Tag> kind, const unite_job& job, vertex_set members,
               view<std::uint32_t, gpu> summary) {
  const std::int64_t slots = std::int64_t{1} << kind.slot_bits;
  const std::int64_t ends = std::min(2 * job.edge_count, tune("VOTES", 16) * slots);
  constexpr int run = 64;
  const std::int64_t spacing = 2 * job.edge_count / (ends / run);
  auto vote_array = zeros<std::uint32_t>(on, divide_up(job.vertices, 2));
  auto winner_array = zeros<std::uint32_t>(on, slots);
  std::uint32_t* votes = vote_array.data();
  std::uint32_t* winners = winner_array.data();
  const vertex_t* all_ends = &job.edges->source;
  const vertex_t vertices = job.vertices;
  for_each(on, ends / run * run, [=] __device__(std::int64_t i) {
    const vertex_t vertex = all_ends[i / run * spacing + i % run];
    if (outside(vertex, vertices) || !members.contains(vertex)) return;
    const int shift = vertex % 2 * 16;
    const std::uint32_t count = (atomicAdd(votes + vertex / 2, 1U << shift) >> shift) & 0xffff;
    if (count < 64) atomicMax(winners + kind.slot(vertex), (count << 16) | kind.tag(vertex));
  });
  Tag* tags = reinterpret_cast<Tag*>(summary.data());
  for_each(on, slots, [=] __device__(std::int64_t i) { tags[i] = static_cast<Tag>(winners[i]); });
}

template <class Summary>
void filter_in_rounds(const gpu& on, const unite_job& job, vertex_set members, Summary kind,
                      int summary_bytes, int rounds) {
  const int blocks = on.state()->multiprocessors;
  const int capacity = static_cast<int>(divide_up(job.vertices / 2, blocks));
  array<edge, gpu> lists(on, std::int64_t{blocks} * capacity);
  auto counts = zeros<int>(on, blocks);
  const deferred_edges deferred{lists.data(), counts.data(), capacity};
  array<std::uint32_t, gpu> summary(on, summary_bytes / sizeof(std::uint32_t));

  unite_job round = job;
  for (std::int64_t left = job.edge_count; left > 0; --rounds) {
    round.edge_count = rounds > 1 ? std::min<std::int64_t>(
                                        left, std::int64_t{job.vertices} * tune("ROUND", 100) / 100)
                                  : left;
    summarise(on, kind, job, members, summary);
    TRACE("summary");
    void (*kernels[])(unite_job, vertex_set, Summary, view<const std::uint32_t, gpu>,
                      deferred_edges) = {filter_edges<Summary, 8, 0>, filter_edges<Summary, 8, 1>,
                                         filter_edges<Summary, 4, 0>, filter_edges<Summary, 4, 1>};
    launch(on, kernels[tune("FMODE", 0)], {blocks, block_size, summary_bytes}, round, members, kind,
           view<const std::uint32_t, gpu>(summary), deferred);
    TRACE("filter");
    round.edges += round.edge_count;
    left -= round.edge_count;
  }
  launch(on, settle_deferred, {blocks, block_size}, job.trees, members, deferred);
  TRACE("settle");
}

}  // namespace

void unite_around_giant(const gpu& on, const unite_job& job, giant_component& giant) {
  const int bytes = tune("KB", 128) << 10;
  if (tune("HUBS", 0)) {
    filter_in_rounds(on, job, giant.members(),
                     hubs<std::uint8_t>{std::countr_zero(unsigned(bytes))}, bytes,
                     tune("ROUNDS", 1));
  } else {
    int shift = 0;
    while (divide_up(job.vertices, std::int64_t{8} << shift) > bytes) ++shift;
    filter_in_rounds(on, job, giant.members(), full_groups{shift}, bytes, tune("ROUNDS", 6));
  }
  absorb(on, job, giant);
  TRACE("absorb");
}

}  // namespace skerry::detail
