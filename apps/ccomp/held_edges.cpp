#include "ccomp/held_edges.hpp"

#include <skerry/detail/timing.hpp>

#include <limits>

namespace skerry::ccomp {
namespace {

template <backend B>
resident_result solve_on(const B& on, const options& chosen, edge_list_view<B> graph,
                         bool wants_labels) {
  array<vertex_t, B> labels(on, graph.vertices);
  const auto compute = [&] {
    connected_components(on, graph, labels.borrow(), {chosen.algorithm});
  };
  compute();
  resident_result result;
  result.run_ms = detail::time_runs(on, chosen.repeat, compute);
  result.sizes = size_distribution(on, labels);
  if (wants_labels) result.labels = to_host(on, labels);
  return result;
}

}  // namespace

void edge_store::add(const detail::numbered_edges& piece) {
  const std::scoped_lock held(mutex_);
  vertices_ = std::max(vertices_, piece.graph.vertices);
  edges_.insert(edges_.end(), piece.graph.edges.begin(), piece.graph.edges.end());
  if (thresholds_.empty()) return;
  weights_.insert(weights_.end(), piece.weights.begin(), piece.weights.end());
  weights_.resize(edges_.size(), std::numeric_limits<double>::infinity());
}

edge_list_view<cpu> edge_store::edges_in(std::size_t partition) {
  if (thresholds_.empty()) return all();
  passing_.clear();
  for (std::size_t i = 0; i < edges_.size(); ++i) {
    if (weights_[i] >= thresholds_[partition]) passing_.push_back(edges_[i]);
  }
  return {vertices_, passing_};
}

resident_result solve_resident(const any_backend& on, const options& chosen,
                               edge_list_view<cpu> graph, bool wants_labels) {
  return std::visit(
      [&]<backend B>(const B& each) {
        if constexpr (std::same_as<B, cpu>) {
          return solve_on(each, chosen, graph, wants_labels);
        } else {
          return solve_on(each, chosen, to_backend(each, graph).borrow(), wants_labels);
        }
      },
      on);
}

std::vector<double> held_graph::solve(const any_backend& on, edge_store& edges) {
  results_.clear();
  std::vector<double> run_ms(chosen_.repeat);
  for (std::size_t partition = 0; partition < chosen_.partitions(); ++partition) {
    results_.push_back(solve_resident(on, chosen_, edges.edges_in(partition), true));
    for (int run = 0; run < chosen_.repeat; ++run) run_ms[run] += results_.back().run_ms[run];
  }
  return run_ms;
}

detail::id_labels held_graph::labels(detail::table_after_sort afterwards) {
  return {table_, afterwards, chosen_.layout.thresholds,
          [&](std::size_t i) { return detail::id_labels::partition(results_[i].labels); }};
}

}  // namespace skerry::ccomp
