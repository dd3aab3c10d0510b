// A forest kept while edges stream by in any order is the forest of all of them at once.
#include "device_forest.hpp"

#include "support/backends.hpp"

#include <skerry/spanning_forest.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace skerry::test {
namespace {

template <class B>
using forest_builder_test = backend_test<B>;
TYPED_TEST_SUITE(forest_builder_test, backends, backend_names);

constexpr vertex_t vertices = 600;
constexpr std::size_t edges_per_piece = 50;
constexpr std::size_t pieces_per_file = 40;
constexpr std::size_t files = 2;

detail::forest_builder builder_on(const cpu& /*host*/, const components_request& request) {
  return detail::forest_builder(request, /*least_gathered=*/1);
}

#if SKERRY_HAS_CUDA
struct uploading_builder {
  gpu device;
  detail::device_forest forest;

  void add(const detail::numbered_edges& piece, std::int64_t first_edge) {
    forest.add(to_backend(device, piece.graph.edges), to_backend(device, piece.weights),
               first_edge);
  }
  void end_file() { forest.end_file(); }
  auto finish() && { return std::move(forest).finish(); }
};

uploading_builder builder_on(const gpu& device, const components_request& request) {
  return {device, {device, request, [] { return vertices; }, /*least_gathered=*/1}};
}
#endif

template <backend B>
void expect_forest_of_all(const B& on, int distinct_weights) {
  std::mt19937_64 random(distinct_weights);
  std::vector<edge> edges(files * pieces_per_file * edges_per_piece);
  std::vector<double> weights(distinct_weights > 0 ? edges.size() : 0);
  for (edge& each : edges) each = {vertex_t(random() % vertices), vertex_t(random() % vertices)};
  for (double& each : weights) each = random() % 9 == 0 ? NAN : double(random() % distinct_weights);

  components_request request;
  if (!weights.empty()) request.reading.weight = "3";
  auto builder = builder_on(on, request);
  std::vector<std::size_t> order(pieces_per_file);
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t file = 0; file < files; ++file) {
    std::ranges::shuffle(order, random);
    for (const std::size_t piece : order) {
      const std::size_t first = (file * pieces_per_file + piece) * edges_per_piece;
      builder.add({{vertices, std::span(edges).subspan(first, edges_per_piece)},
                   weights.empty() ? weights : std::span(weights).subspan(first, edges_per_piece)},
                  std::int64_t(piece * edges_per_piece) - 1);
    }
    builder.end_file();
  }

  std::vector<edge> expected;
  for (const std::int64_t i :
       spanning_forest(cpu(), edge_list_view<cpu>{vertices, edges}, weights)) {
    expected.push_back(edges[i]);
  }
  EXPECT_TRUE(
      std::ranges::equal(std::move(builder).finish(), expected, {}, &detail::placed_edge::ends))
      << distinct_weights;
}

TYPED_TEST(forest_builder_test, is_that_of_all_edges_with_no_weights_tied_ones_or_distinct_ones) {
  for (const int distinct_weights : {0, 1, 3, 1'000'000})
    expect_forest_of_all(this->on(), distinct_weights);
}

}  // namespace
}  // namespace skerry::test
