#include <skerry/formats/detail/graph_stream.hpp>

#include "formats/matrices/fixture.hpp"

#include <mutex>
#include <numeric>

namespace skerry::test {
namespace {

using id_pair = std::pair<std::int64_t, std::int64_t>;
using testing::ElementsAre;

class matrix_graph : public matrix_file_test {
 protected:
  // In ascending order.
  std::vector<id_pair> edges(std::string_view bytes) {
    static_cast<read_options&>(graph_options) = options;
    std::vector<id_pair> found;
    std::mutex mutex;
    summary = detail::stream_graph(file(bytes), graph_options, [&](const detail::id_batch& batch) {
      const std::scoped_lock lock(mutex);
      bipartite = batch.bipartite;
      for (std::size_t i = 0; i < batch.values.size(); ++i) {
        negative_ids += batch.kind(i) == detail::id_kind::negative ? 1 : 0;
        if (i % 2 == 0) found.emplace_back(batch.values[i], batch.values[i + 1]);
      }
    });
    std::ranges::sort(found);
    return found;
  }

  detail::graph_read_options graph_options;
  detail::graph_file_summary summary;
  bool bipartite = false;
  int negative_ids = 0;
};

TEST_F(matrix_graph, has_each_stored_entry_and_each_declared_vertex) {
  EXPECT_THAT(edges(market("coordinate real symmetric", "9 9 3\n2 1 0\n1 2 4\n5 5 1\n")),
              ElementsAre(id_pair(1, 2), id_pair(2, 1), id_pair(5, 5)));
  EXPECT_EQ(summary.edges, 3);
  EXPECT_EQ(summary.declared.plain.count, 9);
  EXPECT_FALSE(bipartite);
}

TEST_F(matrix_graph, is_bipartite_when_rectangular) {
  EXPECT_THAT(edges(market("coordinate pattern general", "2 5 1\n2 4\n")),
              ElementsAre(id_pair(2, 4)));
  EXPECT_TRUE(bipartite);
  EXPECT_EQ(summary.declared.plain.count, 0);
  EXPECT_EQ(summary.declared.left.count, 2);
  EXPECT_EQ(summary.declared.right.count, 5);
  EXPECT_THAT([&] { edges(market("coordinate pattern general", "2000000000 1000000000 0\n")); },
              refuses(2, "2^31 - 1"));
}

TEST_F(matrix_graph, keeps_to_the_allowed_ids) {
  graph_options.allowed_ids = {1, 4};
  EXPECT_THAT(edges(market("coordinate pattern general", "3 3 1\n3 1\n")), testing::SizeIs(1));
  EXPECT_THAT([&] { edges(market("coordinate pattern general", "5 5 1\n3 1\n")); },
              refuses(2, "1 to 4"));
  EXPECT_THAT([&] { edges(npy<int>("<i4", "(2, 2)", {1, 4, 2, 0})); }, refuses(0, "row 2"));
}

TEST_F(matrix_graph, takes_npy_rows_in_either_order_across_blocks) {
  constexpr std::int64_t rows = 1'100'000;
  std::vector<std::int64_t> items(2 * rows);
  std::iota(items.begin(), items.end(), -1);
  for (const bool fortran_order : {false, true}) {
    std::vector<id_pair> expected;
    expected.reserve(rows);
    for (std::int64_t i = 0; i < rows; ++i) {
      expected.push_back(fortran_order ? id_pair(i - 1, rows + i - 1) : id_pair(2 * i - 1, 2 * i));
    }
    EXPECT_TRUE(edges(npy("<i8", "(1100000, 2)", items, fortran_order)) == expected);
    EXPECT_EQ(summary.edges, rows);
  }
  EXPECT_EQ(negative_ids, 2);
}

TEST_F(matrix_graph, takes_npy_floats_only_when_exactly_whole) {
  EXPECT_THAT(edges(npy<double>("<f8", "(1, 2)", {3, -4})), ElementsAre(id_pair(3, -4)));
  EXPECT_THAT([&] { edges(npy<double>("<f8", "(1, 2)", {3, 4.5})); }, refuses(0, "not a whole"));
  EXPECT_THAT([&] { edges(npy<float>("<f4", "(1, 2)", {3, 2e7F})); }, refuses(0, "rounded"));
}

TEST_F(matrix_graph, refuses_npy_of_another_shape) {
  EXPECT_THAT([&] { edges(npy<int>("<i4", "(2, 3)", {1, 2, 3, 4, 5, 6})); },
              refuses(0, "transpose"));
}

}  // namespace
}  // namespace skerry::test
