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
  std::uint32_t* words;

  static constexpr std::int64_t words_for(std::int64_t bits) {
    return (bits + word_bits - 1) / word_bits;
  }
  SKERRY_PORTABLE static std::uint32_t mask_of(std::uint32_t vertex) {
    return 1U << (vertex % word_bits);
  }
  [[nodiscard]] SKERRY_PORTABLE std::uint32_t word_of(std::uint32_t vertex) const {
    return relaxed_atomics::load(words + vertex / word_bits);
  }
  // 1 for a member, and otherwise 0.
  [[nodiscard]] SKERRY_PORTABLE std::uint32_t bit(std::uint32_t vertex) const {
    return (word_of(vertex) >> (vertex % word_bits)) & 1;
  }
  [[nodiscard]] SKERRY_PORTABLE bool contains(std::uint32_t vertex) const {
    return bit(vertex) != 0;
  }

  // If one end of an edge is in the set, adds the other. Returns whether either was.
  [[nodiscard]] SKERRY_PORTABLE bool spread(edge link) const {
    return spread(link, word_of(link.source), word_of(link.target));
  }
  // The same, for a caller that has fetched the words.
  [[nodiscard]] SKERRY_PORTABLE bool spread(edge link, std::uint32_t source_word,
                                            std::uint32_t target_word) const {
    const bool has_source = (source_word & mask_of(link.source)) != 0;
    const bool has_target = (target_word & mask_of(link.target)) != 0;
    if (has_source != has_target) {
      const std::uint32_t other = has_source ? link.target : link.source;
      relaxed_atomics::fetch_or(words + other / word_bits, mask_of(other));
    }
    return has_source || has_target;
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
  // Whether a few vertices hold much of the graph's edges.
  bool has_hubs = false;

  [[nodiscard]] vertex_set members() { return {words.data()}; }
};

// The vertices that are in the tree of `root`. No other work on the forest may be under way.
inline giant_component mark_tree(const this_backend& on, const unite_job& job, vertex_t root) {
  giant_component giant{root, {on, static_cast<std::size_t>(vertex_set::words_for(job.vertices))}};
  const forest<> trees = job.trees;
  pack_bits(on, job.vertices, giant.words.data(), [=] SKERRY_PORTABLE(std::int64_t v) {
    return trees.find(static_cast<vertex_t>(v)) == root;
  });
  return giant;
}

struct edge_sample {
  // How many edges are read, for each vertex of the graph.
  double edges_per_vertex;
  // Only edges among one in this many vertices are united; a power of two.
  int thinning;
  // The sample is not worth taking from a graph with fewer edges for each vertex than this.
  double sparsest_graph;
};

// Takes the sample in short runs, spread over the whole batch.
inline void unite_sample(const this_backend& on, const unite_job& job, edge_sample sample) {
  constexpr std::int64_t run_length = 32;
  const auto runs = static_cast<std::int64_t>(sample.edges_per_vertex * job.vertices) / run_length;
  if (runs == 0) return;
  const std::int64_t spacing = job.edge_count / runs;
  // Whole cache lines of the forest are in or out, so that it shrinks in the cache by as much.
  const vertex_t left_out = (sample.thinning - 1) * 32;
  for_each(on, runs * run_length, [=] SKERRY_PORTABLE(std::int64_t i) {
    const edge link = job.edges[i / run_length * spacing + i % run_length];
    if (((link.source | link.target) & left_out) == 0 && job.admits(link)) {
      job.trees.unite(link.source, link.target);
    }
  });
}

// Unites growing samples of the edges until a giant shows, or gives nothing if none does. Waits.
inline std::optional<giant_component> find_giant(const this_backend& on, const unite_job& job) {
  // Hubs link up in a very thin sample. Even degrees need about an edge a vertex, which is cheaper
  // to give to half of the vertices than to all. Graphs with structure may need more.
  constexpr edge_sample among_hubs{
      .edges_per_vertex = 1.0 / 64, .thinning = 1, .sparsest_graph = 0.5};
  constexpr edge_sample among_half{.edges_per_vertex = 2, .thinning = 2, .sparsest_graph = 4};
  constexpr edge_sample among_all{.edges_per_vertex = 2, .thinning = 1, .sparsest_graph = 12};
  constexpr double least_share_of_ends = 0.25;

  bool has_hubs = true;
  for (const edge_sample& sample : {among_hubs, among_half, among_all}) {
    if (static_cast<double>(job.edge_count) < sample.sparsest_graph * job.vertices) break;
    unite_sample(on, job, sample);
    const tree_share largest =
        most_common_tree(on, job.trees, job.vertices, reinterpret_cast<const vertex_t*>(job.edges),
                         2 * job.edge_count);
    if (largest.share * sample.thinning >= least_share_of_ends) {
      giant_component giant = mark_tree(on, job, largest.root);
      giant.has_hubs = has_hubs;
      return giant;
    }
    has_hubs = false;
  }
  return std::nullopt;
}

// Joins the giant's members in the forest. No other work on the forest may be under way.
inline void absorb(const this_backend& on, const unite_job& job, giant_component& giant) {
  const vertex_set members = giant.members();
  const forest<> trees = job.trees;
  const vertex_t root = giant.root;
  for_each_light(on, job.vertices, [=] SKERRY_PORTABLE(std::int64_t i) {
    const auto vertex = static_cast<vertex_t>(i);
    const vertex_t above = trees.parent(vertex);
    if (above == root || !members.contains(vertex)) return;
    const vertex_t top = above == vertex ? vertex : trees.find(above);
    // Every hook in this pass leads into the giant, so a plain store may overwrite another.
    if (top > root) relaxed_atomics::store(trees.parents + top, root);
    if (top < root) trees.unite(top, root);
  });
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
