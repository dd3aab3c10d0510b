// Reads a graph file whole, with its edges in their order and its ids in id order.
#include <skerry/formats/detail/file_graphs.hpp>

#include "backend/cpu_loops.hpp"
#include "strings/tokens.hpp"

#include <fmt/core.h>

#include <limits>
#include <tuple>

namespace skerry {
namespace detail {
namespace {

template <class Id>
std::vector<Id> ids_as(const cpu& host, const id_labels& ids) {
  std::vector<Id> list(ids.rows());
  for_each_range(host, ids.rows(), items_per_task, [&](std::int64_t first, std::int64_t last) {
    Id* next = &list[first];
    ids.visit(first, last, [&](const vertex_id& id, auto /*components*/) {
      if constexpr (std::integral<Id>) {
        *next++ = static_cast<Id>(id.value);
      } else {
        *next++ = text_of(id);
      }
    });
  });
  return list;
}

}  // namespace

// Ids are in order, so the first and the last tell which type holds them all.
id_list list_of(const cpu& host, const id_labels& ids, const column_type& type) {
  if (ids.rows() == 0) return {};
  if (type.is == column_type::kind::text) return ids_as<std::string>(host, ids);
  const vertex_id first = id_in_row(ids, 0);
  const vertex_id last = id_in_row(ids, ids.rows() - 1);
  if (last <= vertex_id{.value = std::numeric_limits<std::int64_t>::max(), .text = {}}) {
    return ids_as<std::int64_t>(host, ids);
  }
  const bool are_natural = first.kind == id_kind::natural && last.kind == id_kind::natural &&
                           last.side == id_side::plain;
  if (are_natural) return ids_as<std::uint64_t>(host, ids);
  return ids_as<std::string>(host, ids);
}

void warn_about(const read_options& options, const std::string& path, std::int64_t line,
                std::string message) {
  if (!options.on_warning) return;
  options.on_warning({path == "-" ? "standard input" : path, line, std::move(message)});
}

void warn_of_missing_weights(const read_options& options, const std::string& path,
                             std::int64_t first_line, std::int64_t count, bool dropped) {
  if (count == 0) return;
  const std::string rows = counted(count, "row");
  warn_about(
      options, path, first_line,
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
  if (batch.only_vertices) return;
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

}  // namespace detail

file_graph read_edges(const std::string& path, const graph_options& options) {
  const cpu host(options.threads);
  detail::edge_collector collector(host);
  const auto summary =
      detail::stream_graph(path, detail::graph_read_options(options),
                           [&](const detail::id_batch& batch) { collector.add(batch); });
  detail::warn_of_missing_weights(options, path, summary.first_missing_weight,
                                  summary.missing_weights, /*dropped=*/false);
  auto [ids, graph, weights] = collector.finish(summary.declared);
  detail::warn_of_stated_vertices(options, path, summary.stated_vertices, ids.rows());
  return {detail::list_of(host, ids, summary.rules.type), std::move(graph), std::move(weights)};
}

}  // namespace skerry
