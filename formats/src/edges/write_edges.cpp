#include <skerry/formats/detail/id_types.hpp>
#include <skerry/formats/detail/table_writer.hpp>

#include <fmt/core.h>

namespace skerry {

void write_edges(const cpu& host, const std::string& path, const id_list& ids,
                 edge_list_view<cpu> graph, view<const double, cpu> weights, formula_ids formulas) {
  if (!weights.empty() && weights.size() != graph.edges.size()) {
    throw input_error(
        fmt::format("there are {} weights for {} edges", weights.size(), graph.edges.size()));
  }
  if (const auto count = std::visit(std::ranges::ssize, ids); count != graph.vertices)
    throw input_error(fmt::format("there are {} ids for {} vertices", count, graph.vertices));
  const auto id_of = [&](vertex_t vertex) {
    if (vertex < 0 || vertex >= graph.vertices) {
      throw input_error(
          fmt::format("an edge names vertex {}, in a graph of {}", vertex, graph.vertices));
    }
    const detail::vertex_id id = detail::id_at(ids, vertex);
    if (id.kind != detail::id_kind::text || id.text.size() - 1 < detail::max_id_bytes) return id;
    throw input_error(fmt::format("an id of {} bytes would not read back; ids have 1 to {}",
                                  id.text.size(), detail::max_id_bytes));
  };
  detail::check_table_name("an edge list", path);
  detail::output_file file(path);
  const std::array types{detail::int64_type, detail::uint64_type, detail::text_type};
  detail::table_writer(path, detail::edge_columns(types[ids.index()], !weights.empty()), formulas)
      .write(host, file, std::ssize(graph.edges),
             [&](std::int64_t i, std::int64_t last, auto& rows) {
               for (; i < last; ++i) {
                 rows.put(id_of(graph.edges[i].source));
                 rows.put(id_of(graph.edges[i].target));
                 weights.empty() ? rows.add() : rows.add(weights[i]);
               }
             });
  file.commit();
}

}  // namespace skerry
