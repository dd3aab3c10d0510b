// What only a device has: the choice of kernel, the caller's stream and its memory pool.
#include <skerry/chain.hpp>

#include "backend/gpu_state.hpp"
#include "support/backends.hpp"
#include "support/random_matrices.hpp"

namespace skerry::test {
namespace {

using chain_gpu_test = backend_test<gpu>;

TEST_F(chain_gpu_test, the_kernel_follows_the_row_lengths) {
  const auto layout_for = [](const std::vector<int>& lengths) {
    const auto matrix = to_backend(on(), random_csr<double>(lengths, 9000, 1).borrow());
    return chain<double, gpu>(on(), {matrix}).stages().front().layout;
  };
  std::vector<int> lengths(4000, 27);
  EXPECT_EQ(layout_for(lengths), "csr-lanes-8");
  lengths[5] = 9000;
  EXPECT_EQ(layout_for(lengths), "csr-balanced");
  EXPECT_EQ(layout_for(std::vector(4000, 3)), "csr-lanes-1");
}

// A capture fails if the product waits or uses another stream, and would record any allocation.
TEST_F(chain_gpu_test, a_product_is_only_kernels_on_the_callers_stream) {
  const gpu guest(on().device(), on().stream());
  const auto first = to_backend(guest, random_csr<double>({3000, 1, 2}, 3000, 2).borrow());
  const auto second = to_backend(guest, random_csr<double>(std::vector(40, 2), 3, 3).borrow());
  const auto x = to_backend(guest, random_values<double>(3000, 4));
  array<double, gpu> direct(guest, 40);
  array<double, gpu> replayed(guest, 40);
  chain<double, gpu> plan(guest, {first, second});
  plan.apply(x, direct);

  cudaGraph_t graph = nullptr;
  ASSERT_EQ(cudaStreamBeginCapture(on().stream(), cudaStreamCaptureModeGlobal), cudaSuccess);
  plan.apply(x, replayed);
  ASSERT_EQ(cudaStreamEndCapture(on().stream(), &graph), cudaSuccess);
  std::vector<cudaGraphNode_t> nodes(16);
  std::size_t count = nodes.size();
  ASSERT_EQ(cudaGraphGetNodes(graph, nodes.data(), &count), cudaSuccess);
  nodes.resize(count);
  for (cudaGraphNode_t node : nodes) {
    cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
    cudaGraphNodeGetType(node, &type);
    EXPECT_EQ(type, cudaGraphNodeTypeKernel);
  }

  cudaGraphExec_t runnable = nullptr;
  ASSERT_EQ(cudaGraphInstantiate(&runnable, graph), cudaSuccess);
  ASSERT_EQ(cudaGraphLaunch(runnable, on().stream()), cudaSuccess);
  EXPECT_EQ(to_host(guest, replayed), to_host(guest, direct));
  cudaGraphExecDestroy(runnable);
  cudaGraphDestroy(graph);
}

}  // namespace
}  // namespace skerry::test
