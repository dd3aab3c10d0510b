// Summaries of a giant's bitmap that fit shared memory. A summary vouches only for members, and is
// worth having if it vouches for most of the ends that edges name.
#pragma once

#include "components/giant.hpp"

namespace skerry::detail {

// For graphs of even degree, where nearly every vertex is soon a member: a bit for each group of
// 2^shift neighbouring vertices, set when all of them are. With a shift of 0 it is the bitmap
// itself.
struct full_groups {
  // With few probes left, the edges' own latency is what there is to hide.
  static constexpr int edges_per_thread = 4;
  int shift = 0;
  int words = 0;

  full_groups(vertex_t vertices, int most_bytes) {
    while (divide_up(vertices, std::int64_t{32} << shift) > most_bytes / 4) ++shift;
    words = static_cast<int>(divide_up(vertices, std::int64_t{32} << shift));
  }

  __device__ bool vouches(const std::uint32_t* summary, std::uint32_t vertex) const {
    const std::uint32_t group = vertex >> shift;
    return ((summary[group / 32] >> (group % 32)) & 1) != 0;
  }
};

inline void summarise(const gpu& on, full_groups kind, const unite_job& job, vertex_set members,
                      std::uint32_t* summary) {
  const std::int64_t vertices = job.vertices;
  const std::int64_t group_size = std::int64_t{1} << kind.shift;
  pack_bits(on, divide_up(vertices, group_size), summary, [=] __device__(std::int64_t group) {
    const std::int64_t last = min(vertices, (group + 1) * group_size);
    bool full = true;
    for (std::int64_t first = group * group_size; first < last; first += 32) {
      const std::uint32_t wanted = ~0U >> (32 - min(last - first, std::int64_t{32}));
      full &= ((members.words[first / 32] >> (first % 32)) & wanted) == wanted;
    }
    return full;
  });
}

// For skewed graphs, where a few vertices hold most of the ends: a direct-mapped table of the
// busiest members. The vertices are cut into runs no longer than the table; a vertex's place in its
// run is its slot, which holds the number of the run, counted from 1.
template <class Tag>
struct hub_table {
  static constexpr int edges_per_thread = 3;
  int words;
  // A vertex times `scale` is its run in the high word, and how far along the run in the low one.
  std::uint32_t slots;
  std::uint32_t scale;

  explicit hub_table(int most_bytes)
      : words(most_bytes / 4),
        slots(words * 4 / sizeof(Tag)),
        scale(static_cast<std::uint32_t>(divide_up(std::int64_t{1} << 32, slots))) {}

  [[nodiscard]] bool can_tag(vertex_t vertices) const {
    return (std::int64_t{vertices} * scale >> 32) < std::numeric_limits<Tag>::max();
  }
  // `scale` is rounded up, so neighbouring vertices are at least one slot apart.
  __device__ std::uint32_t slot(std::uint32_t vertex) const {
    return __umulhi(vertex * scale, slots);
  }
  __device__ std::uint32_t tag(std::uint32_t vertex) const { return __umulhi(vertex, scale) + 1; }
  __device__ bool vouches(const std::uint32_t* summary, std::uint32_t vertex) const {
    return reinterpret_cast<const Tag*>(summary)[slot(vertex)] == tag(vertex);
  }
};

// Each slot goes to the member that a sample of the ends names most often.
template <class Tag>
void summarise(const gpu& on, hub_table<Tag> kind, const unite_job& job, vertex_set members,
               std::uint32_t* summary) {
  constexpr std::int64_t run_length = 64;
  constexpr std::int64_t votes_per_slot = 16;
  // A vertex with this many votes has its slot, or loses it to one as good.
  constexpr std::uint32_t enough_votes = 64;
  const std::int64_t runs = std::min(2 * job.edge_count, votes_per_slot * kind.slots) / run_length;
  const std::int64_t spacing = 2 * job.edge_count / std::max<std::int64_t>(runs, 1);

  // Two vertices share a word of votes. Should one overflow, a slot goes to the wrong member.
  auto vote_array = zeros<std::uint32_t>(on, divide_up(job.vertices, 2));
  auto winner_array = zeros<std::uint32_t>(on, kind.slots);
  std::uint32_t* votes = vote_array.data();
  std::uint32_t* winners = winner_array.data();
  const auto* ends = reinterpret_cast<const vertex_t*>(job.edges);
  const vertex_t vertices = job.vertices;
  for_each(on, runs * run_length, [=] __device__(std::int64_t i) {
    const vertex_t vertex = ends[i / run_length * spacing + i % run_length];
    if (outside(vertex, vertices) || !members.contains(vertex)) return;
    const int shift = vertex % 2 * 16;
    const std::uint32_t count = (atomicAdd(votes + vertex / 2, 1U << shift) >> shift) & 0xffff;
    if (count < enough_votes)
      atomicMax(winners + kind.slot(vertex), (count << 16) | kind.tag(vertex));
  });
  Tag* tags = reinterpret_cast<Tag*>(summary);
  for_each(on, kind.slots,
           [=] __device__(std::int64_t i) { tags[i] = static_cast<Tag>(winners[i]); });
}

}  // namespace skerry::detail
