// Uniting a batch of edges on the host.
#include "components/algorithms.hpp"
#include "components/giant.hpp"
#include "components/passes.hpp"
#include "components/unite_batch.hpp"

#include <array>

namespace skerry::detail {
namespace {

// Unites the edges for which `needs_union` holds. They are gathered into runs, so that the union
// loop can prefetch.
template <class Filter>
void unite_where(const cpu& on, const unite_job& job, const Filter& needs_union) {
  constexpr std::int64_t run_length = 4096;
  for_each_range(on, job.edge_count, run_length, [&](std::int64_t first, std::int64_t last) {
    std::array<edge, run_length> kept;
    std::size_t count = 0;
    for (const edge link : std::span(job.edges + first, job.edges + last)) {
      if (job.admits(link) && needs_union(link)) kept[count++] = link;
    }
    unite_batch(job.trees, std::span(kept).first(count));
  });
}

}  // namespace

void unite_edges(const cpu& on, view<vertex_t, cpu> parents, view<const edge, cpu> edges) {
  run_unite_job(on, parents, edges, [&](const unite_job& job) {
    if (auto giant = find_giant(on, job)) {
      unite_where(on, job,
                  [members = giant->members()](edge link) { return !members.spread(link); });
      absorb(on, job, *giant);
    } else {
      unite_where(on, job, [](edge /*link*/) { return true; });
    }
  });
}

}  // namespace skerry::detail
