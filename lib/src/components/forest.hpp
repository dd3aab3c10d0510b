// A lock-free union-find forest over an array of parents, for any number of threads on the host or
// the device.
//
// A parent is always smaller than its child, and a root is its own parent. So every walk descends
// and ends, whatever other threads write, and the root of a tree is its smallest vertex. Every
// parent that a vertex has ever had ends up in its tree, so loads may be stale and stores may
// overwrite each other: only the atomic that hooks a root must be current.
#pragma once

#include <skerry/types.hpp>

#include "backend/atomics.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

template <class Atomics = relaxed_atomics>
struct forest {
  vertex_t* parents;

  [[nodiscard]] SKERRY_PORTABLE vertex_t parent(vertex_t vertex) const {
    return Atomics::load(parents + vertex);
  }

  // The root above `vertex`, at which it leaves `vertex` pointing. So once uniting has ended, one
  // call for each vertex, from any threads, turns the parents into labels.
  SKERRY_PORTABLE vertex_t find(vertex_t vertex) const {
    // A short path is only read: every thread passes the vertices near a root, and a store there
    // would take their cache line from all of them.
    constexpr int short_path = 6;
    const vertex_t above = parent(vertex);
    if (above == vertex) return vertex;
    vertex_t top = above;
    for (int hops = 0; hops < short_path; ++hops) {
      const vertex_t next = parent(top);
      if (next == top) {
        if (top != above) Atomics::store(parents + vertex, top);
        return top;
      }
      top = next;
    }
    return climb(vertex, top);
  }

  // Joins the trees of `a` and `b`.
  SKERRY_PORTABLE void unite(vertex_t a, vertex_t b) const { hook(find(a), find(b)); }

  // As `unite`, without looking for roots first: it saves both walks when the larger vertex is
  // likely to be a root still. Returns the root that it gave a parent, or -1 if they were one tree.
  SKERRY_PORTABLE vertex_t hook(vertex_t a, vertex_t b) const {
    while (a != b) {
      const vertex_t larger = a > b ? a : b;
      const vertex_t smaller = a > b ? b : a;
      const vertex_t found = Atomics::compare_exchange(parents + larger, larger, smaller);
      if (found == larger || found == smaller) return found == larger ? larger : -1;
      a = find(found);
      b = find(smaller);
    }
    return -1;
  }

  // As `unite`, for sparse graphs taken in falling order of their larger end, where even a vertex
  // that has a parent is rarely far from a root. The larger vertex keeps the smaller of its parent
  // and the other end, and it remains to join those two: one access a step, where `unite` walks
  // twice. After a few steps they are near the crowded top of a large tree, which `unite` only
  // reads.
  SKERRY_PORTABLE void splice(vertex_t larger, vertex_t smaller) const {
    constexpr int steps = 4;
    for (int step = 0; step < steps; ++step) {
      vertex_t found = step == 0 ? larger : parent(larger);
      if (found > smaller) found = Atomics::fetch_min(parents + larger, smaller);
      if (found == larger || found == smaller) return;
      larger = found > smaller ? found : smaller;
      smaller = found > smaller ? smaller : found;
    }
    unite(larger, smaller);
  }

  // Ends a `find` that has reached `top` on a long path. Publishing each step lets the threads on
  // one path double each other's stride. A thread that finds no such help shortens the path for the
  // next, by a minimum: a store could overwrite a finished label with a mere ancestor.
  SKERRY_PORTABLE vertex_t climb(vertex_t vertex, vertex_t top) const {
    constexpr int hops_with_help = 24;
    vertex_t below = vertex;
    for (int hops = 0;; ++hops) {
      Atomics::store(parents + vertex, top);
      if (parent(top) == top) return top;
      const vertex_t next = Atomics::load_fresh(parents + top);
      if (hops >= hops_with_help) Atomics::fetch_min(parents + below, next);
      below = top;
      top = next;
    }
  }
};

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
