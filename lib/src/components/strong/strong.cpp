// Strong components. Steps that are parallel shrink the graph for as long as they pay, and
// depth-first searches finish what is left.
#include <skerry/strong_components.hpp>

#include "components/algorithms.hpp"
#include "components/strong/bypass.hpp"

namespace skerry {
namespace detail {
namespace {

// Repeats a step while there are enough edges, and it leaves no more than `most_left` of them.
void repeat(open_edges& graph, std::int64_t least_edges, double most_left, const auto& step) {
  while (graph.count > least_edges && step(graph) <= most_left) {
  }
}

void shrink(open_edges& graph, bypasses& done, strong_plan plan) {
  constexpr double most_left_by_a_sweep = 0.75;
  constexpr double most_left_by_bypasses = 0.96;
  // A giant is found in few sweeps only where vertices have several edges.
  for (bool seeks_giant = graph.count >= 3 * std::int64_t{graph.vertices};; seeks_giant = true) {
    const std::int64_t before = graph.count;
    if (seeks_giant) repeat(graph, plan.least_edges, most_left_by_a_sweep, contract_giant);
    if (is_in_order(graph)) graph.replace({});
    if (plan.is_parallel || 2 * graph.count < 3 * std::int64_t{graph.vertices}) {
      repeat(graph, plan.least_edges, most_left_by_a_sweep, trim);
    }
    if (plan.bypasses && graph.count <= INT32_MAX) {
      repeat(graph, plan.least_edges, most_left_by_bypasses,
             [&](open_edges& open) { return bypass_some(open, done); });
    }
    const bool has_stalled = seeks_giant && graph.count > before / 4 * 3;
    if (graph.count <= plan.least_edges || has_stalled || !plan.is_parallel) return;
  }
}

}  // namespace

template <backend B>
void find_strong_components(const B& on, edge_list_view<B> graph, view<vertex_t, B> labels,
                            strong_plan plan) {
  check_room(graph.vertices, labels.size());
  check_edges(on, graph);
  plant(on, labels);
  open_edges open{on, graph.vertices, {labels.data()}, graph.edges.data(), std::ssize(graph.edges)};
  bypasses done;
  shrink(open, done, plan);
  done.neighbours = {};
#ifndef __CUDACC__
  if (plan.blocks > 1 && open.count > open.vertices / 2) search_blocks(open, plan.blocks);
#endif
  search_the_rest(open, plan.is_parallel && open.count > plan.least_edges);
  undo_bypasses(open, done);
  flatten(on, labels);
  on.synchronize();
}

template void find_strong_components(const this_backend&, edge_list_view<this_backend>,
                                     view<vertex_t, this_backend>, strong_plan);

}  // namespace detail

template <backend B>
void strong_components(const B& on, edge_list_view<B> graph,
                       std::type_identity_t<view<vertex_t, B>> labels) {
  detail::strong_plan plan{
      .is_parallel = true, .bypasses = true, .least_edges = 1 << 14, .blocks = 1};
#ifndef __CUDACC__
  // Bypasses do several times the work of a search, which only a device wins back. Two threads do
  // not even win back the splitting of the graph.
  plan.is_parallel = on.threads() > 2;
  plan.bypasses = false;
  plan.blocks = detail::blocks_for(on, graph);
#endif
  detail::find_strong_components(on, graph, labels, plan);
}

template <backend B>
csr_graph<B, std::int64_t> condensation(const B& on, edge_list_view<B> graph,
                                        std::type_identity_t<view<const vertex_t, B>> labels) {
  detail::check_room(graph.vertices, labels.size());
  detail::check_edges(on, graph);
  detail::check_indices(on, labels, graph.vertices, "label");
  const auto between = [edges = graph.edges.data(),
                        label_of = labels.data()] SKERRY_PORTABLE(std::int64_t i) {
    return edge{label_of[edges[i].source], label_of[edges[i].target]};
  };
  const auto joins_two = [=] SKERRY_PORTABLE(std::int64_t i) {
    const edge ends = between(i);
    return ends.source != ends.target;
  };
  const auto edges = detail::select<edge>(on, std::ssize(graph.edges), joins_two, between);
  return to_csr<std::int64_t>(on, edge_list_view<B>{graph.vertices, edges}, direction::directed);
}

using detail::this_backend;
template void strong_components(const this_backend&, edge_list_view<this_backend>,
                                view<vertex_t, this_backend>);
template csr_graph<this_backend, std::int64_t> condensation(const this_backend&,
                                                            edge_list_view<this_backend>,
                                                            view<const vertex_t, this_backend>);

}  // namespace skerry
