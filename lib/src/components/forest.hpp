// A lock-free union-find forest over an array of parents, for any number of threads on the host or
// the device.
//
// A parent is always smaller than its child, and a root is its own parent. So every walk descends
// and ends, whatever other threads write, and the root of a tree is its smallest vertex. A stale
// parent is still in the same tree, so only the compare-and-swap that hooks a root must be current.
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

  // The root above `vertex`, without changing the forest.
  [[nodiscard]] SKERRY_PORTABLE vertex_t root(vertex_t vertex) const {
    for (vertex_t above = parent(vertex); above != vertex; above = parent(vertex)) vertex = above;
    return vertex;
  }

  // The root above `vertex`, pointing each vertex on the way at its grandparent.
  [[nodiscard]] SKERRY_PORTABLE vertex_t find(vertex_t vertex) const {
    vertex_t above = parent(vertex);
    if (above == vertex) return vertex;
    for (vertex_t next = parent(above); next != above; next = parent(above)) {
      Atomics::store(parents + vertex, next);
      vertex = above;
      above = next;
    }
    return above;
  }

  // Joins the trees of `a` and `b`, and returns whether this call was the one that joined them.
  SKERRY_PORTABLE bool unite(vertex_t a, vertex_t b) const { return hook(find(a), find(b)); }

  // As `unite`, without looking for roots first: it saves both walks when the larger vertex is
  // likely to be a root still.
  SKERRY_PORTABLE bool hook(vertex_t a, vertex_t b) const {
    while (a != b) {
      const vertex_t larger = a > b ? a : b;
      const vertex_t smaller = a > b ? b : a;
      const vertex_t found = Atomics::compare_exchange(parents + larger, larger, smaller);
      if (found == larger) return true;
      if (found == smaller) break;
      a = find(found);
      b = find(smaller);
    }
    return false;
  }

  // Points `vertex` at its root and returns that, while no thread unites. Each step is published,
  // so threads on one long path double each other's stride. It must write no other vertex, as
  // `find` does: that could overwrite a finished label with a mere ancestor.
  SKERRY_PORTABLE vertex_t flatten(vertex_t vertex) const {
    vertex_t above = parent(vertex);
    if (above == vertex) return vertex;
    for (vertex_t next = parent(above); next != above; next = parent(above)) {
      Atomics::store(parents + vertex, next);
      above = next;
    }
    return above;
  }
};

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
