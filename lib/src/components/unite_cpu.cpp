// Uniting a batch of edges on the host.
#include "components/algorithms.hpp"
#include "components/giant.hpp"
#include "components/passes.hpp"
#include "components/unite_batch.hpp"

#include <array>

namespace skerry::detail {
namespace {

constexpr std::int64_t run_length = 1024;

// Gathers in `room`, which may be where they are, the edges for which `keeps` holds. It does not
// branch on that, so the processor overlaps the cache misses of many edges.
template <class Predicate>
std::span<edge> keep_where(std::span<const edge> edges, edge* room, Predicate keeps) {
  edge* end = room;
  for (const edge link : edges) {
    *end = link;
    end += keeps(link) ? 1 : 0;
  }
  return {room, end};
}

// Unites the edges from `first` up to `last` that `thin_out(edges, room)` leaves, a run at a time.
template <class Filter>
void unite_runs(const unite_job& job, std::int64_t first, std::int64_t last,
                const Filter& thin_out) {
  std::array<edge, run_length> room;
  for (; first < last; first += run_length) {
    const std::span run(job.edges + first, std::min(run_length, last - first));
    unite_batch(job.trees, thin_out(run, room.data()));
  }
}

// A task works on its own copy of the bitmap and merges it back. In a shared one, each new member
// would cost every other core a cache miss.
void unite_around_giant(const cpu& on, const unite_job& job, giant_component& giant) {
  const std::int64_t words = std::ssize(giant.words);
  const std::int64_t edges_per_task = std::max(items_per_task, 8 * words);
  std::uint32_t* shared = giant.words.data();
  for_each_range(on, job.edge_count, edges_per_task, [&](std::int64_t first, std::int64_t last) {
    array<std::uint32_t, cpu> own(on, words);
    for (std::int64_t i = 0; i < words; ++i) own[i] = relaxed_atomics::load(shared + i);
    const vertex_set members{own.data()};
    unite_runs(job, first, last, [&](std::span<const edge> run, edge* room) {
      const auto unsettled = keep_where(run, room, [job, members](edge link) {
        return job.admits(link) && (members.bit(link.source) & members.bit(link.target)) == 0;
      });
      return keep_where(unsettled, room, [members](edge link) { return !members.spread(link); });
    });
    for (std::int64_t i = 0; i < words; ++i) {
      if ((own[i] & ~relaxed_atomics::load(shared + i)) != 0)
        relaxed_atomics::fetch_or(shared + i, own[i]);
    }
  });
  absorb(on, job, giant);
}

}  // namespace

void unite_edges(const cpu& on, view<vertex_t, cpu> parents, view<const edge, cpu> edges) {
  run_unite_job(on, parents, edges, [&](const unite_job& job) {
    if (auto giant = find_giant(on, job)) return unite_around_giant(on, job, *giant);
    for_each_range(on, job.edge_count, items_per_task, [&](std::int64_t first, std::int64_t last) {
      unite_runs(job, first, last, [&](std::span<const edge> run, edge* room) {
        return keep_where(run, room, [job](edge link) { return job.admits(link); });
      });
    });
  });
}

}  // namespace skerry::detail
