// Each of the device's ways to unite a batch, forced on every shape of graph.
#include "components/shapes.hpp"
#include "components/unite_gpu.cuh"
#include "support/backends.hpp"
#include "support/errors.hpp"

namespace skerry::test {
namespace {

using detail::unite_job;
using methods_gpu_test = backend_test<gpu>;

template <class Method>
void expect_method(const gpu& on, int scale, const Method& method) {
  for (const auto& shape : graph_shapes(scale)) {
    if (shape.edges.empty()) continue;
    SCOPED_TRACE(shape.name);
    array<vertex_t, gpu> labels(on, shape.vertices);
    const auto unite = [&](const std::vector<edge>& edges) {
      detail::plant(on, labels);
      detail::run_unite_job(on, labels, to_backend(on, edges), method);
    };
    unite(shape.edges);
    detail::flatten(on, labels);
    EXPECT_EQ(to_host(on, labels), shape.labels);

    auto with_strays = shape.edges;
    with_strays.front() = {shape.vertices, 0};
    with_strays.back() = {1, -1'000'000'000};
    EXPECT_THAT([&] { unite(with_strays); }, is_refused("edge 0 joins"));
    with_strays.front() = with_strays.back() = {shape.vertices, shape.vertices};
    EXPECT_THAT([&] { unite(with_strays); }, is_refused("edge 0 joins"));
  }
}

// The giant is whichever tree vertex 1 is in after a thin sample, however small that is.
void expect_filter(const gpu& on, bool has_hubs, int summary_bytes, int scale = 13) {
  expect_method(on, scale, [&](const unite_job& job) {
    detail::unite_sample(on, job, {.edges_per_vertex = 0.25, .thinning = 1, .sparsest_graph = 0});
    const array<vertex_t, gpu> candidate = to_backend(on, std::vector<vertex_t>{1});
    const auto tree = detail::most_common_tree(on, job.trees, job.vertices, candidate.data(), 1);
    auto giant = detail::mark_tree(on, job, tree.root);
    giant.has_hubs = has_hubs;
    detail::unite_around_giant(on, job, giant, summary_bytes);
  });
}

TEST_F(methods_gpu_test, windows) {
  // More vertices than a window holds.
  expect_method(on(), 16,
                [](const unite_job& job) { detail::unite_in_windows(on(), job, 100'000); });
}

TEST_F(methods_gpu_test, bands_of_the_larger_end) {
  expect_method(on(), 13, [](const unite_job& job) { detail::unite_by_larger_end(on(), job); });
}

// A kernel's own shared memory counts toward the 48 KiB that it may have without asking.
TEST_F(methods_gpu_test, filter_with_a_summary_of_exactly_48_kib_on_large_graphs) {
  expect_filter(on(), true, 48 << 10, 19);
}
TEST_F(methods_gpu_test, filter_with_the_whole_bitmap) { expect_filter(on(), false, 2048); }
TEST_F(methods_gpu_test, filter_with_small_groups) { expect_filter(on(), false, 256); }
TEST_F(methods_gpu_test, filter_with_groups_of_several_words) { expect_filter(on(), false, 8); }
TEST_F(methods_gpu_test, filter_with_narrow_hub_tags) { expect_filter(on(), true, 100); }
TEST_F(methods_gpu_test, filter_with_wide_hub_tags) { expect_filter(on(), true, 12); }

}  // namespace
}  // namespace skerry::test
