// What `--backend auto` goes by.
#include <skerry/detail/backend_costs.hpp>

#include "formats/bytes/packing.hpp"
#include "support/files.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numeric>
#include <random>

namespace skerry::test {
namespace {

using detail::graph_estimate;
using testing::AllOf;
using testing::Gt;
using testing::Lt;

constexpr int file_edges = 200'000;

std::string random_edges(std::string_view form, int vertices) {
  std::mt19937_64 random(vertices);
  std::string text;
  for (int i = 0; i < file_edges; ++i)
    text += fmt::format(fmt::runtime(form), 1'000'000 + random() % vertices,
                        1'000'000 + random() % vertices);
  return text;
}

graph_estimate estimate_of(const std::string& bytes) {
  const scratch_folder folder;
  const std::array paths{std::string(folder.write("edges.txt", bytes))};
  return detail::estimate_graph(paths, double(bytes.size()), {});
}

auto is_near(double value) { return AllOf(Gt(0.7 * value), Lt(1.4 * value)); }

TEST(estimate, tells_a_dense_graph_from_a_sparse_one) {
  for (const int vertices : {2'000, 100'000}) {
    const std::string text = random_edges("{} {}\n", vertices);
    const graph_estimate graph = estimate_of(text);
    EXPECT_THAT(graph.edges, is_near(file_edges));
    EXPECT_THAT(graph.vertices, is_near(vertices));
    EXPECT_THAT(graph.plain_bytes, is_near(double(text.size())));
    EXPECT_EQ(graph.text_bytes_per_id, 0);
  }
}

TEST(estimate, counts_every_vertex_of_a_sorted_path) {
  std::string text;
  for (int i = 1'000'000; i < 1'000'000 + file_edges; ++i) text += fmt::format("{} {}\n", i, i + 1);
  EXPECT_THAT(estimate_of(text).vertices, is_near(file_edges));
}

TEST(estimate, knows_text_ids_packed_files_and_lines_that_the_gpu_declines) {
  const std::string text = random_edges("r{},r{}\n", 100'000);
  EXPECT_EQ(estimate_of(text).text_bytes_per_id, 8);
  const graph_estimate packed = estimate_of(gzipped(text));
  EXPECT_EQ(packed.packed_files, 1);
  EXPECT_THAT(packed.plain_bytes, is_near(double(text.size())));
  EXPECT_EQ(estimate_of(random_edges("@r{},@r{}\n", 100'000)).plain_bytes, 0);
  EXPECT_EQ(estimate_of("1 2\n3\n").edges, 0);
}

TEST(estimate, ends_on_an_array_whose_first_block_has_more_ids_than_the_sample_holds) {
  constexpr std::size_t rows = 500'000;
  const std::string header =
      fmt::format("{{'descr': '<i4', 'fortran_order': False, 'shape': ({}, 2)}}\n", rows);
  std::vector<std::int32_t> ids(2 * rows);
  std::iota(ids.begin(), ids.end(), 0);
  const std::string bytes =
      fmt::format("\x93NUMPY{:c}{:c}{:c}{:c}{}", 1, 0, header.size(), 0, header) +
      std::string(reinterpret_cast<const char*>(ids.data()), ids.size() * sizeof ids[0]);
  EXPECT_EQ(estimate_of(bytes).plain_bytes, 0);
  const scratch_folder folder;
  EXPECT_EQ(components_of_files(cpu(), {folder.write("edges.npy", bytes)}).edges, rows);
}

TEST(estimate, takes_the_gpu_sooner_for_each_thing_that_it_does_faster) {
  const auto least_edges = [](double vertices_per_edge, components_request request) {
    request.reading.threads = 16;
    double count = 1000;
    while (!detail::gpu_pays_for({count, count * vertices_per_edge, 20 * count}, request))
      count *= 1.1;
    return count;
  };
  const double plain = least_edges(0.05, {});
  EXPECT_LT(least_edges(1, {}), plain);
  components_request weighted;
  weighted.reading.weight = "3";
  EXPECT_LT(least_edges(0.05, weighted), plain);
  for (const auto output :
       {&components_request::labels, &components_request::forest, &components_request::largest}) {
    components_request request;
    request.*output = "-";
    EXPECT_LT(least_edges(0.05, request), plain);
  }
}

}  // namespace
}  // namespace skerry::test
