// What only a device has: the choice of kernel, the caller's stream and its memory pool.
#include <skerry/chain.hpp>

#include "backend/gpu_state.hpp"
#include "chain/showcases.hpp"
#include "support/backends.hpp"
#include "support/random_matrices.hpp"

#include <gmock/gmock.h>

namespace skerry::test {
namespace {

using chain_gpu_test = backend_test<gpu>;

TEST_F(chain_gpu_test, the_kernel_follows_the_row_lengths) {
  const auto layout_for = [](const std::vector<int>& lengths) {
    const auto matrix = to_backend(on(), random_csr<double>(lengths, 9000, 1).borrow());
    return chain<double, gpu>(on(), {matrix}, {chain_engine::csr}).stages().front().layout;
  };
  std::vector<int> lengths(4000, 27);
  EXPECT_EQ(layout_for(lengths), "csr-lanes-8");
  lengths[5] = 9000;
  EXPECT_EQ(layout_for(lengths), "csr-balanced");
  EXPECT_EQ(layout_for(std::vector(4000, 3)), "csr-lanes-1");
}

// What `enqueue` puts on a stream, as a CUDA graph. A capture fails if the work waits or uses
// another stream, and would record any allocation.
class recording {
 public:
  template <class Work>
  recording(cudaStream_t stream, const Work& enqueue) : stream_(stream) {
    EXPECT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    EXPECT_NO_THROW(enqueue());
    EXPECT_EQ(cudaStreamEndCapture(stream, &graph_), cudaSuccess);
    EXPECT_EQ(cudaGraphInstantiate(&runnable_, graph_), cudaSuccess);
  }
  recording(const recording&) = delete;
  recording& operator=(const recording&) = delete;
  ~recording() {
    cudaGraphExecDestroy(runnable_);
    cudaGraphDestroy(graph_);
  }

  void replay() const { EXPECT_EQ(cudaGraphLaunch(runnable_, stream_), cudaSuccess); }

  [[nodiscard]] std::vector<cudaGraphNodeType> node_types() const {
    std::size_t count = 0;
    EXPECT_EQ(cudaGraphGetNodes(graph_, nullptr, &count), cudaSuccess);
    std::vector<cudaGraphNode_t> nodes(count);
    EXPECT_EQ(cudaGraphGetNodes(graph_, nodes.data(), &count), cudaSuccess);
    std::vector<cudaGraphNodeType> types(count);
    for (std::size_t i = 0; i < count; ++i) {
      EXPECT_EQ(cudaGraphNodeGetType(nodes[i], &types[i]), cudaSuccess);
    }
    return types;
  }

 private:
  cudaStream_t stream_;
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t runnable_ = nullptr;
};

// The graph is captured before any product has run, and is replayed across new values.
void expect_replays(const gpu& guest, planned<double, gpu>& subject, problem<double> given) {
  const std::vector<double> items = subject.plain_operands().x;
  const auto diagonal = to_backend(guest, items);
  array<double, gpu> x(guest, items.size());
  array<double, gpu> y(guest, items.size());
  const auto enqueue = [&] {
    subject.plan().apply(x, y);
    subject.plan().apply(x, y, {2, -3, diagonal});
    subject.plan().apply(y, y);
  };
  const recording graph(guest.stream(), enqueue);
  EXPECT_THAT(graph.node_types(),
              testing::Each(testing::AnyOf(cudaGraphNodeTypeKernel, cudaGraphNodeTypeMemset,
                                           cudaGraphNodeTypeMemcpy)));
  for (int turn = 0; turn < 3; ++turn) {
    if (turn == 2) {
      for (double& value : given.matrices.back().values) value *= 2;
      ASSERT_TRUE(subject.update(given));
    }
    if (turn == 1) {
      auto block = to_backend(guest, random_values<double>(3 * items.size(), turn));
      subject.plan().apply_block(block, block, 3);
    }
    const std::vector<double> fresh = random_values<double>(items.size(), turn);
    copy(guest, view<const double, cpu>(fresh), x.borrow());
    graph.replay();
    graph.replay();
    const std::vector<double> replayed = to_host(guest, y);
    enqueue();
    EXPECT_TRUE(to_host(guest, y) == replayed) << "turn " << turn;
  }
}

TEST_F(chain_gpu_test, every_layout_is_captured_and_replayed_on_the_callers_stream) {
  const gpu guest(on().device(), on().stream());
  for_each_showcase<double>(guest, [&](auto& subject, const showcase<double>& each) {
    if (each.is_skerrys()) expect_replays(guest, subject, each.given);
  });
}

}  // namespace
}  // namespace skerry::test
