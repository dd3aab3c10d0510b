#include "held_edges.hpp"

#include "backend/cpu_loops.hpp"

#include <skerry/detail/timing.hpp>

#include <limits>

namespace skerry::detail {

void edge_store::add(const numbered_edges& piece) {
  const std::scoped_lock held(mutex_);
  vertices_ = std::max(vertices_, piece.graph.vertices);
  edges_.insert(edges_.end(), piece.graph.edges.begin(), piece.graph.edges.end());
  if (request_.thresholds.empty()) return;
  weights_.insert(weights_.end(), piece.weights.begin(), piece.weights.end());
  weights_.resize(edges_.size(), std::numeric_limits<double>::infinity());
}

edge_list_view<cpu> edge_store::all() const {
  const auto* given = std::get_if<edge_list_view<cpu>>(&request_.arrays);
  return given != nullptr ? *given : edge_list_view<cpu>{vertices_, edges_};
}

edge_list_view<cpu> edge_store::edges_in(std::size_t partition) {
  if (request_.thresholds.empty()) return all();
  passing_.clear();
  const double cut = cuts_of(request_)[partition];
  for (std::size_t i = 0; i < edges_.size(); ++i) {
    if (weights_[i] >= cut) passing_.push_back(edges_[i]);
  }
  return {vertices_, passing_};
}

std::vector<double> held_graph::solve(const any_backend& on, edge_store& edges) {
  sizes_.clear();
  labels_.clear();
  std::vector<double> run_ms(request_.repeat);
  const auto solve_resident = [&]<backend B>(const B& each, edge_list_view<B> graph) {
    array<vertex_t, B> labels(each, graph.vertices);
    const auto compute = [&] {
      connected_components(each, graph, labels.borrow(), {request_.algorithm});
    };
    compute();
    std::ranges::transform(run_ms, time_runs(each, request_.repeat, compute), run_ms.begin(),
                           std::plus());
    sizes_.push_back(size_distribution(each, labels));
    if (!is_numbered() || request_.labels || request_.components || request_.duplicates ||
        request_.keep_labels || request_.oracle)
      labels_.push_back(to_host(each, labels));
  };
  for (std::size_t partition = 0; partition < partitions_of(request_); ++partition) {
    std::visit(
        [&]<backend B>(const B& each) {
          if constexpr (std::same_as<B, cpu>) {
            solve_resident(each, edges.edges_in(partition));
          } else {
            solve_resident(each, to_backend(each, edges.edges_in(partition)).borrow());
          }
        },
        on);
  }
  return run_ms;
}

std::vector<size_count> held_graph::sizes(std::size_t partition) {
  return is_numbered() ? sizes_[partition] : table_.sizes(sizes_[partition]);
}

// The table gives each vertex another number, so the labels are moved to those.
void held_graph::enter_numbers_as_ids() {
  const cpu host = host_of(request_);
  std::vector<vertex_t>& labels = labels_.front();
  std::vector<edge> named(labels.size());
  for_each_range(
      host, std::ssize(labels), items_per_task, [&](std::int64_t first, std::int64_t last) {
        std::vector<std::uint64_t> ids;
        for (std::int64_t vertex = first; vertex < last; ++vertex)
          ids.insert(ids.end(), {std::uint64_t(vertex), std::uint64_t(labels[vertex])});
        table_.map({.values = ids, .kinds = {}, .text = {}}, [&](const numbered_edges& piece) {
          std::ranges::copy(piece.graph.edges, &named[first + piece.first]);
        });
      });
  labels.assign(table_.numbers(), 0);
  for_each(host, std::ssize(named),
           [&](std::int64_t i) { labels[named[i].source] = named[i].target; });
}

id_labels held_graph::labels(table_after_sort afterwards) {
  if (is_numbered()) enter_numbers_as_ids();
  return {table_, afterwards, cuts_of(request_),
          [&](std::size_t i) { return id_labels::partition(labels_[i]); }};
}

}  // namespace skerry::detail
