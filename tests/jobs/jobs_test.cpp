// `find_components` does for a program all that `ccomp` does for a shell.
#include <skerry/jobs.hpp>

#include "oracles/boost_components.hpp"
#include "support/backends.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>

#include <random>

namespace skerry::test {
namespace {

using testing::ElementsAre;
using texts = std::vector<std::string>;

template <class B>
class jobs : public backend_test<B> {
 protected:
  components_request request_for(const std::string& edges) {
    components_request request;
    if (!edges.empty()) request.files = {folder.write("edges.csv", edges)};
    request.backend = this->on();
    request.oracle = oracles::boost_components;
    return request;
  }

  scratch_folder folder;
};
TYPED_TEST_SUITE(jobs, backends, backend_names);

TYPED_TEST(jobs, give_labels_a_forest_and_a_path_with_nodes) {
  components_request request = this->request_for("source,target,w\nc,a,1\na,b,3\nb,c,2\n");
  request.reading.weight = "w";
  request.node_ids = texts{"z", "a"};
  request.keep_forest = true;
  request.why = {"a", "c"};
  const components_result found = find_components(request);
  EXPECT_EQ(found.ids, id_list(texts{"a", "b", "c", "z"}));
  EXPECT_THAT(found.labels, ElementsAre(ElementsAre(0, 0, 0, 3)));
  EXPECT_THAT(found.forest, ElementsAre(edge{0, 1}, edge{1, 2}));
  EXPECT_THAT(found.forest_weights, ElementsAre(3, 2));
  EXPECT_THAT(found.path.value_or(id_path()).ids, ElementsAre("a", "b", "c"));
  EXPECT_EQ(found.edges, 3);
  EXPECT_EQ(found.verified, true);
}

TYPED_TEST(jobs, continue_from_labels_and_tell_the_merges) {
  components_request request = this->request_for("source,target\n5,6\n");
  request.labels = request.previous =
      this->folder.write("labels.csv", "vertex,component\n1,1\n3,3\n5,1\n6,3\n");
  EXPECT_THAT(find_components(request).renamings, ElementsAre(ElementsAre(renaming{1, 0})));
  EXPECT_EQ(read_file(this->folder.path() / "labels.csv"),
            "vertex,component\n1,1\n3,1\n5,1\n6,1\n");
}

TYPED_TEST(jobs, replace_nothing_if_the_oracle_or_a_callback_objects) {
  components_request request = this->request_for("source,target\n5,6\n");
  request.sizes = this->folder.write("sizes.csv", "size,count\n");
  request.on_found = [](const components_result& /*found*/) { throw error("stop"); };
  EXPECT_THROW(find_components(request), error);
  request.on_found = nullptr;
  request.oracle = [](edge_list_view<cpu> graph) {
    return std::vector<vertex_t>(graph.vertices, -1);
  };
  EXPECT_THROW(find_components(request), error);
  EXPECT_EQ(read_file(this->folder.path() / "sizes.csv"), "size,count\n");
}

TYPED_TEST(jobs, give_the_same_for_a_file_and_for_arrays) {
  constexpr std::int64_t blocks = 7;
  constexpr std::int64_t block_pairs = 3000;
  std::mt19937_64 random(1);
  std::vector<id_pair<std::int64_t>> pairs(blocks * block_pairs);
  std::vector<double> weights;
  std::string text = "source,target,w\n";
  for (auto& [first, second] : pairs) {
    first = std::int64_t(random() % 9000) - 50;
    second = std::int64_t(random() % 9000);
    text += std::to_string(first) + "," + std::to_string(second) + "," +
            std::to_string(int(weights.emplace_back(random() % 9))) + "\n";
  }
  components_request request = this->request_for(text);
  request.reading.weight = "w";
  request.thresholds = {7, 4};
  request.keep_forest = true;
  const components_result expected = find_components(request);
  request.files.clear();
  request.reading.weight.reset();
  const auto expect_same = [&](const edge_arrays& arrays) {
    request.arrays = arrays;
    const components_result found = find_components(request);
    EXPECT_TRUE(found.ids == expected.ids && found.labels == expected.labels &&
                found.forest == expected.forest)
        << arrays.index();
    EXPECT_EQ(found.edges, expected.edges);
  };
  expect_same(pair_blocks<std::int64_t>{
      blocks,
      [&](std::int64_t block, auto& some, auto& their_weights) {
        some.assign(pairs.begin() + block * block_pairs, pairs.begin() + (block + 1) * block_pairs);
        their_weights.assign(weights.begin() + block * block_pairs,
                             weights.begin() + (block + 1) * block_pairs);
      },
      true});
#if SKERRY_HAS_CUDA
  if constexpr (std::same_as<TypeParam, gpu>) {
    const auto resident_pairs = to_backend(this->on(), pairs);
    const auto resident_weights = to_backend(this->on(), weights);
    expect_same(device_pairs<std::int64_t>{resident_pairs, resident_weights});
  }
#endif
}

TYPED_TEST(jobs, take_vertex_numbers_as_ids) {
  const std::vector<edge> edges{{3, 1}, {4, 3}};
  components_request request = this->request_for("");
  request.arrays = edge_list_view<cpu>{5, edges};
  const components_result found = find_components(request);
  EXPECT_EQ(found.ids, id_list(std::vector<std::int64_t>{0, 1, 2, 3, 4}));
  EXPECT_THAT(found.labels, ElementsAre(ElementsAre(0, 1, 2, 1, 1)));
  request.keep_forest = true;
  EXPECT_THROW(find_components(request), usage_error);
}

}  // namespace
}  // namespace skerry::test
