#include "held_graph.hpp"

#include "backend/cpu_loops.hpp"

#include <skerry/detail/timing.hpp>

namespace skerry::detail {

std::vector<double> held_graph::solve(const any_backend& on, edge_store& edges) {
  sizes_.clear();
  labels_.clear();
  std::vector<double> run_ms(request_.repeat);
  const auto solve_resident = [&]<backend B>(const B& each, edge_list_view<B> graph,
                                             view<const double, B> weights) {
    array<vertex_t, B> labels(each, graph.vertices);
    const auto compute = [&] {
      request_.strong ? strong_components(each, graph, labels.borrow())
                      : connected_components(each, graph, labels.borrow(), {request_.algorithm});
    };
    compute();
    std::ranges::transform(run_ms, time_runs(each, request_.repeat, compute), run_ms.begin(),
                           std::plus());
    sizes_.push_back(size_distribution(each, labels));
    if (request_.bridges) bridges_ = to_host(each, find_bridges(each, graph, weights));
    if (!is_numbered() || request_.strong || request_.bridges || request_.labels ||
        request_.components || request_.duplicates || request_.keep_labels || request_.oracle)
      labels_.push_back(to_host(each, labels));
  };
  for (std::size_t partition = 0; partition < partitions_of(request_); ++partition) {
    const numbered_edges held = edges.edges_in(partition);
    const view<const double, cpu> weights =
        request_.bridges ? held.weights : std::span<const double>();
    std::visit(
        [&]<backend B>(const B& each) {
          if constexpr (std::same_as<B, cpu>) {
            solve_resident(each, held.graph, weights);
          } else {
            solve_resident(each, to_backend(each, held.graph).borrow(),
                           view<const double, B>(to_backend(each, weights)));
          }
        },
        on);
  }
  return run_ms;
}

std::vector<size_count> held_graph::sizes(std::size_t partition) {
  return is_numbered() ? sizes_[partition] : table_.sizes(sizes_[partition]);
}

std::vector<vertex_t> held_graph::places_in(const id_labels& ids) const {
  std::vector<vertex_t> places(is_numbered() ? ids.places() : table_.numbers());
  for_each(host_of(request_), ids.places(), [&, numbers = ids.numbers()](std::int64_t place) {
    places[is_numbered() ? place : numbers[place]] = static_cast<vertex_t>(place);
  });
  return places;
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
