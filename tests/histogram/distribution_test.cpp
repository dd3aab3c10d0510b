#include <skerry/detail/distribution.hpp>

#include "support/backends.hpp"

namespace skerry::test {
namespace {

using detail::distribution;

template <class B>
using distribution_test = backend_test<B>;
TYPED_TEST_SUITE(distribution_test, backends, backend_names);

TYPED_TEST(distribution_test, counts_small_and_large_values_but_not_zero) {
  constexpr std::int64_t huge = std::int64_t{1} << 62;
  const auto values = to_backend(
      this->on(), std::vector<std::int64_t>{4096, 0, 1, huge, 4095, 4097, 1, 4096, 0, 4096});
  EXPECT_EQ(detail::distribution_of<std::int64_t>(this->on(), values),
            (distribution{{1, 2}, {4095, 1}, {4096, 3}, {4097, 1}, {huge, 1}}));
  EXPECT_EQ(detail::distribution_of<std::int64_t>(this->on(), {}), distribution{});
}

}  // namespace
}  // namespace skerry::test
