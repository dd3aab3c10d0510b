// Uniting a batch of edges on the host.
#include "components/algorithms.hpp"
#include "components/giant.hpp"
#include "components/passes.hpp"
#include "components/unite_batch.hpp"

#include <array>

namespace skerry::detail {
namespace {

// Unites those of the edges from `first` up to `last` for which `needs_union` holds. They are
// gathered into runs, so that the union loop can prefetch.
template <class Filter>
void unite_where(unite_job job, std::int64_t first, std::int64_t last, Filter needs_union) {
  constexpr std::int64_t run_length = 4096;
  std::array<edge, run_length> kept;
  for (; first < last; first += run_length) {
    std::size_t count = 0;
    for (const edge link : std::span(job.edges + first, std::min(run_length, last - first))) {
      if (job.admits(link) && needs_union(link)) kept[count++] = link;
    }
    unite_batch(job.trees, std::span(kept).first(count));
  }
}

// A task works on its own copy of the bitmap and merges it back. In a shared one, each new member
// would cost every other core a cache miss.
void unite_around_giant(const cpu& on, const unite_job& job, giant_component& giant) {
  const std::int64_t words = std::ssize(giant.words);
  const std::int64_t edges_per_task = std::max(items_per_task, 4 * words);
  std::uint32_t* shared = giant.words.data();
  for_each_range(on, job.edge_count, edges_per_task, [&](std::int64_t first, std::int64_t last) {
    const auto own = std::make_unique_for_overwrite<std::uint32_t[]>(words);
    for (std::int64_t i = 0; i < words; ++i) own[i] = relaxed_atomics::load(shared + i);
    unite_where(job, first, last,
                [members = vertex_set{own.get()}](edge link) { return !members.spread(link); });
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
      unite_where(job, first, last, [](edge /*link*/) { return true; });
    });
  });
}

}  // namespace skerry::detail
