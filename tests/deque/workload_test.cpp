// The workload of device-deque and of the benchmarks.
#include "device-deque/workload.hpp"

#include "support/backends.hpp"

#include <gmock/gmock.h>

namespace skerry::test {
namespace {

using namespace device_deque;
using testing::HasSubstr;
using testing::Optional;
using testing::ThrowsMessage;

template <class B>
class workload_test : public backend_test<B> {
 protected:
  static void expect_right(const workload& work, storage kind) {
    for (const layout order : {layout::contiguous, layout::interleaved}) {
      const measurement result = measure(backend_test<B>::on(), work, kind, order);
      EXPECT_EQ(result.threads.size(), work.threads());
      EXPECT_EQ(find_difference(work, result.threads), std::nullopt)
          << name_of(kind) << ", " << name_of(order) << ", capacity " << work.capacity;
    }
  }
};
TYPED_TEST_SUITE(workload_test, backends, backend_names);

TYPED_TEST(workload_test, agrees_with_std_deque_in_every_storage) {
  for (const storage kind : {storage::local, storage::shared, storage::global}) {
    for (const std::uint32_t capacity : {1U, 2U, 23U, 64U}) {
      this->expect_right({.blocks = 3, .block_size = 37, .capacity = capacity, .rounds = 3}, kind);
    }
    this->expect_right({.blocks = 1, .block_size = most_block_size, .capacity = 5, .rounds = 1},
                       kind);
  }
}

TYPED_TEST(workload_test, takes_more_than_48_kib_of_shared_storage) {
  this->expect_right({.blocks = 2, .block_size = 64, .capacity = 251, .rounds = 1},
                     storage::shared);
}

TYPED_TEST(workload_test, fills_local_storage_to_its_limit_and_refuses_more) {
  workload work{.blocks = 1, .block_size = 3, .capacity = most_local_capacity, .rounds = 1};
  this->expect_right(work, storage::local);
  ++work.capacity;
  EXPECT_THAT([&] { measure(this->on(), work, storage::local, layout::contiguous); },
              ThrowsMessage<out_of_memory>(HasSubstr("at most 1024")));
}

#if SKERRY_HAS_CUDA
using workload_gpu_test = workload_test<gpu>;

TEST_F(workload_gpu_test, holds_the_capacity_that_a_refusal_of_shared_storage_names) {
  workload work{.blocks = 1, .block_size = 64, .capacity = 1 << 20, .rounds = 1};
  try {
    measure(on(), work, storage::shared, layout::interleaved);
    FAIL() << "256 MiB of shared memory were granted";
  } catch (const out_of_memory& refusal) {
    const std::string message = refusal.what();
    work.capacity = std::stoi(message.substr(message.find_first_of("0123456789")));
  }
  expect_right(work, storage::shared);
}
#endif

TEST(verification_test, accepts_results_worked_out_on_paper_and_notices_any_change) {
  // Thread t holds t + 1, t, t, t + 1, and pops t + 1, t + 1, t, t.
  constexpr std::uint32_t k = digest_multiplier;
  constexpr std::uint64_t first_digest = std::uint32_t{(k + 1) * k * k};
  constexpr std::uint64_t second_digest = std::uint32_t{((2 * k + 2) * k + 1) * k + 1};
  constexpr workload work{.blocks = 1, .block_size = 2, .capacity = 4, .rounds = 100'000};
  std::vector<thread_result> threads{{first_digest * work.rounds, 1},
                                     {second_digest * work.rounds, 2}};
  EXPECT_EQ(find_difference(work, threads), std::nullopt);
  threads[1].checksum -= second_digest;
  EXPECT_THAT(find_difference(work, threads), Optional(HasSubstr("thread 1 of block 0")));
  ++threads[0].front;
  EXPECT_THAT(find_difference(work, threads), Optional(HasSubstr("thread 0 of block 0")));
}

}  // namespace
}  // namespace skerry::test
