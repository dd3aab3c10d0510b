// The public readers of graphs.
#include <skerry/formats/graphs.hpp>

#include "backend/cpu_loops.hpp"
#include "text/tokens.hpp"

#include <skerry/formats/detail/file_graphs.hpp>
#include <skerry/formats/detail/id_text.hpp>

#include <limits>
#include <numeric>

namespace skerry {
namespace {

using detail::id_kind;
using detail::id_labels;
using detail::vertex_id;

detail::graph_read_options checked(const graph_options& options) {
  if (options.skip < 0) throw input_error("the number of lines to skip is negative");
  if (options.separator && detail::contains("\"\r\n", *options.separator)) {
    throw input_error("the separator cannot be a quote or a line end");
  }
  return detail::graph_read_options(options);
}

template <class Id>
std::vector<Id> ids_as(const cpu& host, const id_labels& ids) {
  std::vector<Id> list(ids.rows());
  detail::for_each_range(host, ids.rows(), detail::items_per_task,
                         [&](std::int64_t first, std::int64_t last) {
                           Id* next = &list[first];
                           ids.visit(first, last, [&](const vertex_id& id, auto /*components*/) {
                             if constexpr (std::integral<Id>) {
                               *next++ = static_cast<Id>(id.value);
                             } else {
                               *next++ = detail::text_of(id);
                             }
                           });
                         });
  return list;
}

// Ids are in order, so the first and the last tell which type holds them all.
id_list list_of(const cpu& host, const id_labels& ids) {
  if (ids.rows() == 0) return {};
  const vertex_id first = detail::id_in_row(ids, 0);
  const vertex_id last = detail::id_in_row(ids, ids.rows() - 1);
  if (last <= vertex_id{.value = std::numeric_limits<std::int64_t>::max(), .text = {}}) {
    return ids_as<std::int64_t>(host, ids);
  }
  const bool are_natural = first.kind == id_kind::natural && last.kind == id_kind::natural &&
                           last.side == detail::id_side::plain;
  if (are_natural) return ids_as<std::uint64_t>(host, ids);
  return ids_as<std::string>(host, ids);
}

// A declared vertex that no edge names has a row but no place, and is its own component.
std::vector<vertex_t> labels_by_row(const cpu& host, const id_labels& ids, std::size_t partition) {
  std::vector<vertex_t> labels(ids.rows());
  std::iota(labels.begin(), labels.end(), 0);
  detail::for_each(host, ids.places(), [&](std::int64_t i) {
    const auto place = static_cast<vertex_t>(i);
    labels[ids.row_of(place)] =
        static_cast<vertex_t>(ids.row_of(ids.component_of(place, partition)));
  });
  return labels;
}

}  // namespace

file_graph read_edges(const std::string& path, const graph_options& options) {
  const cpu host(options.threads);
  detail::edge_collector collector(host);
  const auto summary = detail::stream_graph(
      path, checked(options), [&](const detail::id_batch& batch) { collector.add(batch); });
  detail::warn_of_missing_weights(options, path, summary, /*dropped=*/false);
  auto [ids, graph, weights] = collector.finish(summary.declared);
  detail::warn_of_stated_vertices(options, path, summary.stated_vertices, ids.rows());
  return {list_of(host, ids), std::move(graph), std::move(weights)};
}

file_components components_of_files(const any_backend& on, const std::vector<std::string>& paths,
                                    const graph_options& options,
                                    const std::vector<double>& thresholds) {
  if (!thresholds.empty() && !options.weight) {
    throw input_error("a threshold needs a weight, to say which column it applies to");
  }
  if (thresholds.empty() && options.weight)
    throw usage_error("the weight has no use without a threshold");
  detail::graph_read_options reading = checked(options);
  if (const auto* given = std::get_if<cpu>(&on); given != nullptr && reading.threads == 0) {
    reading.threads = given->threads();
  }
  const cpu host(reading.threads);
  const detail::fed_graph fed = detail::graph_on(on, host, {.thresholds = thresholds}, {});
  reading.offload = fed.offload;

  file_components result;
  detail::graph_file_summary summary;
  for (const std::string& path : paths) {
    summary = detail::stream_graph(
        path, reading, [&](const detail::id_batch& batch) { fed.graph->add(batch, {}); });
    fed.graph->declare(summary.declared);
    detail::warn_of_missing_weights(options, path, summary, !thresholds.empty());
    result.edges += summary.edges;
  }
  std::ignore = fed.graph->sizes(0);  // Checks the vertex limit.
  const id_labels ids = fed.graph->labels(detail::table_after_sort::freed);
  if (paths.size() == 1) {
    detail::warn_of_stated_vertices(options, paths.front(), summary.stated_vertices, ids.rows());
  }
  result.ids = list_of(host, ids);
  result.labels.resize(std::max<std::size_t>(thresholds.size(), 1));
  for (std::size_t i = 0; i < result.labels.size(); ++i) {
    result.labels[i] = labels_by_row(host, ids, i);
  }
  return result;
}

}  // namespace skerry
