// Most graphs with several edges a vertex have one giant component, and a small sample of the edges
// already links much of it. With its members in a bitmap, a thirty-second of the forest's size, an
// edge needs no union unless both of its ends are unmarked: if one is marked, so is the other now.
#pragma once

#include "components/passes.hpp"

#include <algorithm>

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

// A bit for each vertex. Bits are only ever set, so a stale read can only miss a member.
struct vertex_set {
  static constexpr int word_bits = 32;
  std::uint32_t* words;

  static constexpr std::int64_t words_for(std::int64_t bits) {
    return (bits + word_bits - 1) / word_bits;
  }
  [[nodiscard]] SKERRY_PORTABLE bool contains(std::uint32_t vertex) const {
    return ((relaxed_atomics::load(words + vertex / word_bits) >> (vertex % word_bits)) & 1) != 0;
  }
  SKERRY_PORTABLE void insert(std::uint32_t vertex) const {
    relaxed_atomics::fetch_or(words + vertex / word_bits, 1U << (vertex % word_bits));
  }
};

struct tree_share {
  vertex_t root = 0;
  double share = 0;
};

// The tree that holds most of a sample of `candidates[0]` to `candidates[count - 1]`. Waits.
inline tree_share most_common_tree(const this_backend& on, forest<> trees, vertex_t vertices,
                                   const vertex_t* candidates, std::int64_t count) {
  constexpr int draws = 256;
  array<vertex_t, this_backend> drawn(on, draws);
  vertex_t* drawn_roots = drawn.data();
  for_each(on, draws, [=] SKERRY_PORTABLE(std::int64_t i) {
    const vertex_t vertex = candidates[draw(i, count)];
    drawn_roots[i] = outside(vertex, vertices) ? 0 : trees.find(vertex);
  });
  auto roots = to_host(on, drawn);
  std::sort(roots.begin(), roots.end());
  tree_share best;
  for (auto run = roots.begin(); run != roots.end();) {
    const auto next = std::upper_bound(run, roots.end(), *run);
    const double share = static_cast<double>(next - run) / draws;
    if (share > best.share) best = {*run, share};
    run = next;
  }
  return best;
}

// Vertices that are known to be connected to `root`, whether or not the forest shows it yet.
struct giant_component {
  vertex_t root = 0;
  array<std::uint32_t, this_backend> words;

  [[nodiscard]] vertex_set members() { return {words.data()}; }
};

// Unites about `count` of the edges, in short runs spread over the whole batch.
inline void unite_sample(const this_backend& on, const unite_job& job, std::int64_t count) {
  constexpr std::int64_t run_length = 32;
  const std::int64_t runs = count / run_length;
  if (runs == 0) return;
  const std::int64_t spacing = job.edge_count / runs;
  const int first = TUNE("SAMPLE_HOOK", 0);
  for_each(on, runs * run_length, [=] SKERRY_PORTABLE(std::int64_t i) {
    const edge link = job.edges[i / run_length * spacing + i % run_length];
    if (!job.admits(link)) return;
    if (first)
      job.trees.hook(link.source, link.target);
    else
      job.trees.unite(link.source, link.target);
  });
}

// Unites growing samples of the edges until a giant shows, or gives nothing if none does or the
// graph is too sparse to gain from one. Waits.
inline std::optional<giant_component> find_giant(const this_backend& on, const unite_job& job) {
  constexpr std::int64_t least_edges_per_vertex = 4;
  const double least_share_of_ends = TUNE("SHARE", 25) / 100.0;
  if (job.edge_count < least_edges_per_vertex * job.vertices) return std::nullopt;

  // In edges a vertex. Hubs link up in the first; a random graph's giant is born at one half.
  for (const double density : {TUNE("S1", 30) / 1000.0, TUNE("S2", 700) / 1000.0, 2.0}) {
    unite_sample(on, job, static_cast<std::int64_t>(density * job.vertices));
    TRACE("sample");
    const tree_share largest =
        most_common_tree(on, job.trees, job.vertices, &job.edges->source, 2 * job.edge_count);
    TRACE("elect");
    if (largest.share < least_share_of_ends) continue;

    array<std::uint32_t, this_backend> words(on, vertex_set::words_for(job.vertices));
    const forest<> trees = job.trees;
    const vertex_t root = largest.root;
    pack_bits(on, job.vertices, words.data(), [=] SKERRY_PORTABLE(std::int64_t v) {
      return trees.flatten(static_cast<vertex_t>(v)) == root;
    });
    TRACE("mark");
    return giant_component{root, std::move(words)};
  }
  return std::nullopt;
}

// Joins the giant's members in the forest.
inline void absorb(const this_backend& on, const unite_job& job, giant_component& giant) {
  const vertex_set members = giant.members();
  const forest<> trees = job.trees;
  const vertex_t root = giant.root;
  for_each(on, job.vertices, [=] SKERRY_PORTABLE(std::int64_t i) {
    const auto vertex = static_cast<vertex_t>(i);
    if (members.contains(vertex) && trees.parent(vertex) != root) trees.unite(vertex, root);
  });
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
