// The device's buckets, forced on batches that are small enough for the sanitizers.
#include "backend/portable.hpp"
#include "histogram/methods.cuh"
#include "support/backends.hpp"

#include <random>

namespace skerry::detail {
namespace {

using buckets_on_gpu = test::backend_test<gpu>;

TEST_F(buckets_on_gpu, count_scattered_sorted_and_equal_keys_from_any_start) {
  constexpr int bins = 100'000;
  constexpr int part = 20'000;
  std::mt19937 random(1);
  std::vector<std::int32_t> keys(3 * part, 77'777);
  for (int i = 0; i < part; ++i) {
    keys[i] = static_cast<std::int32_t>(random() % (bins + 2000)) - 1000;
    keys[part + i] = i / 3;
  }
  std::vector<counter> expected(bins + slots_beside_bins);
  for (const std::int32_t key : std::span(keys).subspan(1))
    ++expected[std::clamp(key, -1, bins) + 1];

  const auto stored = to_backend(on(), keys);
  auto counts = zeros<counter>(on(), expected.size());
  const slot_finder<std::int32_t> finder{
      .method = slot_method::shift, .bins = bins, .least = 0, .greatest = bins - 1};
  ASSERT_TRUE(count_in_buckets<std::int32_t>(
      on(), {stored.data() + 1, std::ssize(keys) - 1, finder, {counts.data()}}));
  EXPECT_TRUE(to_host(on(), counts) == expected);
}

}  // namespace
}  // namespace skerry::detail
