#include <skerry/formats/detail/file_graphs.hpp>

#include "backend/cpu_loops.hpp"
#include "text/tokens.hpp"

#include <fmt/core.h>

#include <tuple>

namespace skerry::detail {
namespace {

void warn_about(const read_options& options, const std::string& path, std::int64_t line,
                std::string message) {
  if (!options.on_warning) return;
  options.on_warning({path == "-" ? "standard input" : path, line, std::move(message)});
}

}  // namespace

fed_graph graph_on([[maybe_unused]] const any_backend& on, const cpu& host,
                   const id_graph_options& settings, [[maybe_unused]] const edge_visitor& show) {
#if SKERRY_HAS_CUDA
  if (const auto* device = std::get_if<gpu>(&on)) {
    auto graph = make_id_graph(*device, host, settings);
    auto offload = offload_to_device(
        *device, [&to = *graph, show](const device_id_batch& batch) { to.add(batch, show); });
    return {std::move(graph), std::move(offload)};
  }
#endif
  return {make_id_graph(host, settings)};
}

void warn_of_missing_weights(const read_options& options, const std::string& path,
                             const graph_file_summary& summary, bool dropped) {
  if (summary.missing_weights == 0) return;
  const std::string rows = counted(summary.missing_weights, "row");
  warn_about(
      options, path, summary.first_missing_weight,
      dropped
          ? fmt::format("dropped {} with a missing or NaN weight; their ids stay vertices", rows)
          : fmt::format("kept {} with a missing or NaN weight, as the lightest of edges", rows));
}

void warn_of_stated_vertices(const read_options& options, const std::string& path,
                             std::optional<std::int64_t> stated, std::int64_t vertices) {
  if (!stated || *stated == vertices) return;
  warn_about(options, path, 0,
             fmt::format("the header states {} vertices, but the graph has {}", *stated, vertices));
}

vertex_id id_in_row(const id_labels& ids, std::int64_t row) {
  vertex_id found;
  ids.visit(row, row + 1, [&](const vertex_id& id, auto /*components*/) { found = id; });
  return found;
}

void edge_collector::add(const id_batch& batch) {
  piece kept{{}, {batch.weights.begin(), batch.weights.end()}};
  kept.edges.reserve(batch.edges());
  table_.map(batch, [&](const numbered_edges& some) {
    kept.edges.insert(kept.edges.end(), some.graph.edges.begin(), some.graph.edges.end());
  });
  const std::scoped_lock held(mutex_);
  pieces_.emplace(batch.first_edge, std::move(kept));
}

ordered_graph edge_collector::finish(const declared_ids& declared) {
  table_.declare(declared);
  std::ignore = table_.sizes({{.size = 1, .count = table_.numbers()}});  // Checks the vertex limit.
  std::vector<vertex_t> row_of_number(table_.numbers());
  id_labels ids(table_, table_after_sort::freed);
  for_each(host_, ids.places(), [&](std::int64_t i) {
    const auto place = static_cast<vertex_t>(i);
    row_of_number[ids.numbers()[place]] = static_cast<vertex_t>(ids.row_of(place));
  });

  std::vector<std::pair<piece*, std::size_t>> starts;
  std::size_t count = 0;
  bool weighted = false;
  for (auto& [position, each] : pieces_) {
    starts.emplace_back(&each, count);
    count += each.edges.size();
    weighted = weighted || !each.weights.empty();
  }
  edge_list<cpu> graph{static_cast<vertex_t>(ids.rows()), {host_, count}};
  std::vector<double> weights(weighted ? count : 0);
  for_each_task(host_, std::ssize(starts), [&](std::int64_t i) {
    const piece taken = std::move(*starts[i].first);
    const std::size_t start = starts[i].second;
    std::ranges::transform(taken.edges, graph.edges.data() + start, [&](edge link) {
      return edge{row_of_number[link.source], row_of_number[link.target]};
    });
    if (weighted) std::ranges::copy(taken.weights, weights.data() + start);
  });
  return {std::move(ids), std::move(graph), std::move(weights)};
}

}  // namespace skerry::detail
