// Counts past 32 bits, on the device, where the bytes can be made in a moment.
#include "backend/gpu_state.hpp"
#include "histogram/samples.hpp"
#include "support/backends.hpp"

namespace skerry::test {
namespace {

using histogram_on_gpu = backend_test<gpu>;

TEST_F(histogram_on_gpu, a_large_count_passes_32_bits_where_blocks_count_in_32) {
  constexpr std::size_t run = (std::size_t{1} << 32) + 5;
  constexpr std::size_t tail = 3;
  array<std::uint8_t, gpu> bytes(on(), run + tail);
  ASSERT_EQ(cudaMemsetAsync(bytes.data(), 'f', run, on().stream()), cudaSuccess);
  ASSERT_EQ(cudaMemsetAsync(bytes.data() + run, 'z', tail, on().stream()), cudaSuccess);
  using enum histogram_strategy;
  for (const histogram_strategy strategy : {automatic, privatized, aggregated}) {
    histogram<std::uint8_t, gpu> counter(on(), letter_edges(), {strategy});
    counter.add(bytes);
    EXPECT_TRUE(agree(counter.counts(), {{0, run, 0, 0, 0, 0, tail}}))
        << "strategy " << int(strategy);
  }
}

}  // namespace
}  // namespace skerry::test
