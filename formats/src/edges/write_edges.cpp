#include <skerry/formats/graphs.hpp>

#include <skerry/formats/detail/output_rules.hpp>
#include <skerry/formats/detail/table_writer.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace skerry {
namespace {

auto as_cell(std::integral auto id) { return id; }

detail::vertex_id as_cell(const std::string& id) {
  if (id.empty() || id.size() > detail::max_id_bytes) {
    throw input_error(fmt::format("an id of {} bytes would not read back; ids have 1 to {}",
                                  id.size(), detail::max_id_bytes));
  }
  return {.kind = detail::id_kind::text, .text = id};
}

template <class Id>
void write_rows(const cpu& host, detail::output_file& file, const std::vector<Id>& ids,
                edge_list_view<cpu> graph, view<const double, cpu> weights, formula_ids formulas) {
  if (std::ssize(ids) != graph.vertices) {
    throw input_error(fmt::format("there are {} ids for {} vertices", ids.size(), graph.vertices));
  }
  const auto id_of = [&](vertex_t vertex) -> const Id& {
    if (vertex >= 0 && vertex < graph.vertices) return ids[vertex];
    throw input_error(
        fmt::format("an edge names vertex {}, in a graph of {}", vertex, graph.vertices));
  };
  std::vector<std::string> columns{"source", "target"};
  if (!weights.empty()) columns.emplace_back("weight");
  detail::table_writer(file.path(), columns, formulas)
      .write(host, file, std::ssize(graph.edges),
             [&](std::int64_t i, std::int64_t last, auto& rows) {
               for (; i < last; ++i) {
                 const auto source = as_cell(id_of(graph.edges[i].source));
                 const auto target = as_cell(id_of(graph.edges[i].target));
                 weights.empty() ? rows.add(source, target) : rows.add(source, target, weights[i]);
               }
             });
}

}  // namespace

void write_edges(const cpu& host, const std::string& path, const id_list& ids,
                 edge_list_view<cpu> graph, view<const double, cpu> weights, formula_ids formulas) {
  if (!weights.empty() && weights.size() != graph.edges.size()) {
    throw input_error(
        fmt::format("there are {} weights for {} edges", weights.size(), graph.edges.size()));
  }
  detail::check_output_name("an edge list", path, detail::table_extensions);
  detail::output_file file(path);
  std::visit([&](const auto& each) { write_rows(host, file, each, graph, weights, formulas); },
             ids);
  file.commit();
}

}  // namespace skerry
