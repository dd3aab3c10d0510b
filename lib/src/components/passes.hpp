// Passes over a whole forest, and the job of uniting a batch of edges in one.
#pragma once

#include "backend/portable.hpp"
#include "components/forest.hpp"
#include "graph/check.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

// Makes each vertex from `first` on a tree of its own.
inline void plant(const this_backend& on, view<vertex_t, this_backend> parents,
                  std::int64_t first = 0) {
  vertex_t* fresh = parents.data() + first;
  for_each_light(on, std::ssize(parents) - first, [=] SKERRY_PORTABLE(std::int64_t i) {
    fresh[i] = static_cast<vertex_t>(first + i);
  });
}

// Points every vertex at its root.
inline void flatten(const this_backend& on, view<vertex_t, this_backend> parents) {
  const forest<> trees{parents.data()};
  for_each(on, std::ssize(parents),
           [=] SKERRY_PORTABLE(std::int64_t v) { trees.find(static_cast<vertex_t>(v)); });
}

// What every way of uniting a batch is given. Edges are checked as they are read, which costs no
// pass of its own: a stray one is passed over and noted in `found_stray`.
struct unite_job {
  forest<> trees;
  vertex_t vertices;
  const edge* edges;
  std::int64_t edge_count;
  int* found_stray;

  [[nodiscard]] SKERRY_PORTABLE bool admits(edge link) const {
    if (!outside(link.source, vertices) && !outside(link.target, vertices)) return true;
    relaxed_atomics::store(found_stray, 1);
    return false;
  }
};

// Calls `method(job)`, waits, and throws if the job met a stray edge.
template <class Method>
void run_unite_job(const this_backend& on, view<vertex_t, this_backend> parents,
                   view<const edge, this_backend> edges, const Method& method) {
  const auto vertices = static_cast<vertex_t>(parents.size());
  auto found_stray = zeros<int>(on, 1);
  if (vertices > 0) {
    method(
        unite_job{{parents.data()}, vertices, edges.data(), std::ssize(edges), found_stray.data()});
  }
  if (vertices == 0 || read_item(on, found_stray.data()) != 0) {
    check_edges(on, edge_list_view<this_backend>{vertices, edges});
  }
}

// A position below `count` for the i-th draw of a sample, the same on every run.
SKERRY_PORTABLE inline std::int64_t draw(std::int64_t i, std::int64_t count) {
  std::uint64_t bits = (static_cast<std::uint64_t>(i) + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 32)) * 0xd6e8feb86659fd93U;
  return static_cast<std::int64_t>((bits >> 8) % static_cast<std::uint64_t>(count));
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
