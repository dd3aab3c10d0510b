#include <datasets/chains.hpp>
#include <datasets/graphs.hpp>

#include "backend/cpu_loops.hpp"
#include "contacts.hpp"
#include "csr_rows.hpp"
#include "random.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace skerry::datasets {
namespace {

void fill_at_random(const cpu& host, view<double, cpu> values, const random_stream& draws) {
  detail::for_each(host, std::ssize(values),
                   [&](std::int64_t i) { values[i] = draws.between(i, -1, 1); });
}

void scale_at_random(const cpu& host, view<double, cpu> values, const random_stream& draws) {
  detail::for_each(host, std::ssize(values),
                   [&](std::int64_t i) { values[i] *= draws.between(i, 0.5, 1.5); });
}

csr_matrix<double, cpu> graph_matrix(const cpu& host, edge_list<cpu> graph,
                                     const random_stream& draws) {
  const std::size_t entries = graph.edges.size();
  coo_matrix<double, cpu> matrix{
      graph.vertices, graph.vertices, {host, entries}, {host, entries}, {}};
  detail::for_each(host, std::ssize(graph.edges), [&](std::int64_t i) {
    matrix.row_indices[i] = graph.edges[i].source;
    matrix.column_indices[i] = graph.edges[i].target;
  });
  graph.edges = {};
  matrix.values = {host, entries};
  fill_at_random(host, matrix.values, draws);
  return to_csr(host, matrix.borrow());
}

// Calls `visit(column)`, ascending, for the points of a cube that are at most one step from `row`
// along each axis.
template <class Visitor>
void for_each_stencil_point(index_t width, index_t row, const Visitor& visit) {
  const auto around = [width](index_t centre) {
    return std::pair(std::max(centre - 1, 0), std::min(centre + 1, width - 1));
  };
  const auto [first_x, last_x] = around(row % width);
  const auto [first_y, last_y] = around(row / width % width);
  const auto [first_z, last_z] = around(row / width / width);
  for (index_t z = first_z; z <= last_z; ++z) {
    for (index_t y = first_y; y <= last_y; ++y) {
      for (index_t x = first_x; x <= last_x; ++x) visit((z * width + y) * width + x);
    }
  }
}

csr_matrix<double, cpu> stencil_matrix(const cpu& host, const spec& shape,
                                       const random_stream& draws) {
  const auto width = static_cast<index_t>(shape.size);
  auto matrix = allocate_rows(host, shape.vertices(), shape.vertices(), [width](std::int64_t row) {
    int points = 0;
    for_each_stencil_point(width, static_cast<index_t>(row), [&](index_t /*column*/) { ++points; });
    return points;
  });
  detail::for_each(host, matrix.rows, [&](std::int64_t row) {
    index_t* next = &matrix.column_indices[matrix.offsets[row]];
    for_each_stencil_point(width, static_cast<index_t>(row),
                           [&](index_t column) { *next++ = column; });
  });
  fill_at_random(host, matrix.values, draws);
  return matrix;
}

}  // namespace

generated_chain generate_chain(const cpu& host, std::string_view spec, std::uint64_t seed) {
  const datasets::spec shape = parse_chain_spec(spec);
  const random_stream values(seed, purpose::values);
  generated_chain chain{.stages = {}, .names = {"A"}, .x = {}, .x_name = "x"};
  if (shape.is_graph()) {
    chain.stages.push_back(graph_matrix(host, generate_graph(host, spec, seed), values));
  } else if (shape.kind == family::stencil) {
    chain.stages.push_back(stencil_matrix(host, shape, values));
  } else {
    auto [m_inv_d, d_t] = generate_contacts(host, shape, seed);
    if (shape.kind == family::contacts_general) scale_at_random(host, m_inv_d.values, values);
    chain.stages.push_back(std::move(m_inv_d));
    chain.stages.push_back(std::move(d_t));
    chain.names = {"M_invD", "D_T"};
    chain.x_name = "gamma";
  }
  chain.x = array<double, cpu>(host, chain.stages.front().columns);
  fill_at_random(host, chain.x, {seed, purpose::vector});
  return chain;
}

}  // namespace skerry::datasets
