// Connected components by hooking and pointer jumping (Soman, Kothapalli and Narayanan, "A fast GPU
// algorithm for graph connectivity", 2010).
//
// Between rounds every tree is a star. A round hooks one star's root under another's across each
// live edge, retires the edges that lie inside a star, and jumps pointers until the trees are stars
// again. Hooks race, and any one may win: an edge whose hook was overwritten is still live.
#include "components/algorithms.hpp"
#include "components/passes.hpp"

namespace skerry::detail {
namespace {

using atomics = relaxed_atomics;

// Tells whether a pass changed anything.
class change_flag {
 public:
  struct marker {
    int* flag;
    // Reading first keeps the flag's cache line shared among the threads.
    SKERRY_PORTABLE void raise() const {
      if (atomics::load(flag) == 0) atomics::store(flag, 1);
    }
  };

  explicit change_flag(const this_backend& on) : flag_(zeros<int>(on, 1)) {}
  marker for_kernel() { return {flag_.data()}; }
  bool raised(const this_backend& on) const { return read_item(on, flag_.data()) != 0; }

 private:
  array<int, this_backend> flag_;
};

// All hooks of a round go down one order of the vertices, so they make no cycle. The order
// alternates, which finishes almost any graph in a few rounds; but a hub whose hooks fall unluckily
// can gain one neighbour a round for ever, so later rounds shuffle it.
SKERRY_PORTABLE std::uint32_t rank_in_round(std::uint32_t vertex, std::uint32_t round) {
  constexpr std::uint32_t alternating_rounds = 16;
  constexpr std::uint32_t odd_multiplier = 0x9e3779b1;
  if (round < alternating_rounds) return round % 2 == 0 ? vertex : ~vertex;
  const std::uint32_t mixed = (vertex ^ (round * odd_multiplier)) * odd_multiplier;
  return (mixed ^ (mixed >> 16)) * odd_multiplier;
}

// Returns whether any edge was live.
bool hook(const this_backend& on, vertex_t* parents, view<const edge, this_backend> edges,
          bool* retired, int round) {
  change_flag hooked(on);
  const auto marker = hooked.for_kernel();
  const edge* links = edges.data();
  for_each_light(on, std::ssize(edges), [=] SKERRY_PORTABLE(std::int64_t i) {
    if (retired[i]) return;
    const vertex_t a = atomics::load(parents + links[i].source);
    const vertex_t b = atomics::load(parents + links[i].target);
    if (a == b) {
      retired[i] = true;
      return;
    }
    const bool a_goes_under = rank_in_round(a, round) > rank_in_round(b, round);
    atomics::store(parents + (a_goes_under ? a : b), a_goes_under ? b : a);
    marker.raise();
  });
  return hooked.raised(on);
}

// Only the roots of the old stars can have children, so leaves are masked out until those are flat,
// and then need one jump.
void jump(const this_backend& on, vertex_t* parents, std::int64_t vertices, bool* is_leaf) {
  for (bool moving = true; moving;) {
    change_flag jumped(on);
    const auto marker = jumped.for_kernel();
    for_each_light(on, vertices, [=] SKERRY_PORTABLE(std::int64_t v) {
      if (is_leaf[v]) return;
      const vertex_t parent = atomics::load(parents + v);
      const vertex_t grandparent = atomics::load(parents + parent);
      if (grandparent == parent) return;
      atomics::store(parents + v, grandparent);
      marker.raise();
    });
    moving = jumped.raised(on);
  }
  for_each_light(on, vertices, [=] SKERRY_PORTABLE(std::int64_t v) {
    if (is_leaf[v]) {
      parents[v] = parents[parents[v]];
    } else {
      is_leaf[v] = parents[v] != v;
    }
  });
}

void rename_to_smallest(const this_backend& on, view<vertex_t, this_backend> labels) {
  array<vertex_t, this_backend> smallest_array(on, labels.size());
  plant(on, smallest_array);
  vertex_t* smallest = smallest_array.data();
  vertex_t* roots = labels.data();
  for_each_light(on, std::ssize(labels), [=] SKERRY_PORTABLE(std::int64_t v) {
    vertex_t* least = smallest + roots[v];
    if (v < atomics::load(least)) atomics::fetch_min(least, static_cast<vertex_t>(v));
  });
  for_each_light(on, std::ssize(labels),
                 [=] SKERRY_PORTABLE(std::int64_t v) { roots[v] = smallest[roots[v]]; });
}

}  // namespace

template <backend B>
void hook_and_jump(const B& on, view<vertex_t, B> labels, view<const edge, B> edges) {
  check_edges(on, edge_list_view<B>{static_cast<vertex_t>(labels.size()), edges});
  plant(on, labels);
  auto retired = zeros<bool>(on, edges.size());
  auto is_leaf = zeros<bool>(on, labels.size());
  for (int round = 0; hook(on, labels.data(), edges, retired.data(), round); ++round) {
    jump(on, labels.data(), std::ssize(labels), is_leaf.data());
  }
  rename_to_smallest(on, labels);
}

template void hook_and_jump(const this_backend&, view<vertex_t, this_backend>,
                            view<const edge, this_backend>);

}  // namespace skerry::detail
