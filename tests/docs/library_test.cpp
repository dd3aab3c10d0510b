// Runs the C++ examples under docs/, and holds them to the results that their comments give.
#include <skerry/formats.hpp>
#include <skerry/jobs.hpp>
#include <skerry/skerry.hpp>

#include "support/backends.hpp"
#include "support/files.hpp"

#include <cmath>

namespace skerry::test {
namespace {

template <class B>
using library_page_test = backend_test<B>;
TYPED_TEST_SUITE(library_page_test, backends, backend_names);

TYPED_TEST(library_page_test, components) {
  const auto& on = this->on();
#include "library_0.inc"
  EXPECT_EQ(result, (std::vector{0, 0, 2, 2, 2, 5}));
#include "library_1.inc"
  EXPECT_EQ(sizes, (std::vector<size_count>{{3, 1}, {2, 1}, {1, 1}}));
}

TYPED_TEST(library_page_test, components_of_ids) {
  using B = TypeParam;
  const auto& on = this->on();
#include "library_2.inc"
  EXPECT_EQ(ids, (std::vector<std::string>{"ann", "bo", "cy", "di"}));
  EXPECT_EQ(labels, (std::vector{0, 1, 0, 0}));
  EXPECT_EQ(sizes, (std::vector<size_count>{{3, 1}, {1, 1}}));
#include "library_3.inc"
  EXPECT_EQ(strict.labels, (std::vector{0, 0, 2, 3, 3}));
  EXPECT_EQ(loose, (std::vector{0, 0, 0, 3, 3}));
  EXPECT_EQ(renamed, (std::vector<renaming>{{3, 0}}));
}

TYPED_TEST(library_page_test, forests) {
  const auto& on = this->on();
#include "library_4.inc"
  EXPECT_EQ(to_host(on, forest), (std::vector<std::int64_t>{1, 2, 3}));
  EXPECT_EQ(path.value_or(graph_path()).vertices, (std::vector{0, 2, 1}));
  EXPECT_EQ(to_host(on, inside), (std::vector<std::int64_t>{0, 1, 2}));
}

TYPED_TEST(library_page_test, strong_components_and_bridges) {
  const auto& on = this->on();
#include "library_5.inc"
  EXPECT_EQ(to_host(on, labels), (std::vector{0, 0, 0, 3}));
  EXPECT_EQ(to_host(on, between.neighbours), std::vector{3});
  EXPECT_EQ(to_host(on, bridges), (std::vector<bridge>{{3, 3, 1}}));
}

TYPED_TEST(library_page_test, chains) {
  using B = TypeParam;
  const auto& on = this->on();
#include "chains_0.inc"
  EXPECT_EQ(to_host(on, y), (std::vector<double>{3, 9, 6}));
#include "chains_1.inc"
  EXPECT_EQ(to_host(on, y), (std::vector<double>{23, 49, 66}));
#include "chains_2.inc"
  EXPECT_TRUE(kept);
  EXPECT_EQ(to_host(on, y), (std::vector<double>{12, 36, 24}));
#include "chains_3.inc"
  EXPECT_EQ(to_host(on, y), (std::vector<double>{9600, 93312, 19200}));
#include "chains_4.inc"
  EXPECT_EQ(to_host(on, result), (std::vector<double>{12, 8, 36, 0, 24, 16}));
}

TEST(library_page_host_test, deque) {
#include "layers_0.inc"
  EXPECT_FALSE(pushed);
  EXPECT_EQ(first, 1);
  EXPECT_EQ(rest, (std::vector{2, 3}));
}

TYPED_TEST(library_page_test, run_length_encoding) {
  using B = TypeParam;
  const auto& on = this->on();
#include "layers_1.inc"
  EXPECT_EQ(to_host(on, encoded.symbols), (std::vector{7, 2, 9}));
  EXPECT_EQ(to_host(on, encoded.lengths), (std::vector<std::uint32_t>{3, 1, 2}));
  EXPECT_EQ(to_host(on, restored), keys);
  EXPECT_EQ(count, 3);
}

TYPED_TEST(library_page_test, histograms) {
  using B = TypeParam;
  const auto& on = this->on();
#include "layers_2.inc"
  EXPECT_EQ((binned<std::uint64_t>{bins, below, above, nan}),
            (binned<std::uint64_t>{{2, 1, 0, 1}, 0, 1, 1}));
}

// Works in a copy of the samples while it lasts.
class among_samples {
 public:
  among_samples() {
    std::filesystem::copy(source_path("datasets/samples"), folder_.path());
    std::filesystem::current_path(folder_.path());
  }
  among_samples(const among_samples&) = delete;
  among_samples& operator=(const among_samples&) = delete;
  ~among_samples() {
    std::error_code ignored;
    std::filesystem::current_path(before_, ignored);
  }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
  scratch_folder folder_;
};

TYPED_TEST(library_page_test, files) {
  const auto& on = this->on();
  const among_samples inside;
#include "library_6.inc"
  EXPECT_EQ(strict, "A-102");
  EXPECT_EQ(loose, "A-101");
  EXPECT_EQ(read.weights.size(), 8);
  EXPECT_TRUE(read_file("copy.csv").starts_with("source,target,weight\nA-101,B-201,0.97\n"));
}

TYPED_TEST(library_page_test, jobs) {
  const auto& on = this->on();
  const among_samples inside;
#include "library_7.inc"
  EXPECT_EQ(sizes, (std::vector<size_count>{{5, 1}, {2, 1}, {1, 3}}));
  EXPECT_EQ(path.value_or(id_path()).ids,
            (std::vector<std::string>{"A-101", "B-201", "B-202", "C-301", "A-102"}));
  EXPECT_TRUE(read_file("clusters.csv").starts_with("vertex,component_0.8\n"));
}

}  // namespace
}  // namespace skerry::test
