#include <skerry/detail/checksum.hpp>

#include "support/backends.hpp"

#include <numeric>

namespace skerry::test {
namespace {

template <class B>
using order_checksum = backend_test<B>;
TYPED_TEST_SUITE(order_checksum, backends, backend_names);

TYPED_TEST(order_checksum, is_the_sum_of_each_index_times_its_place) {
  for (const std::uint64_t count : {0, 1, 33, 100'001}) {
    std::vector<index_t> indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    const auto resident = to_backend(this->on(), indices);
    EXPECT_EQ(detail::order_checksum(this->on(), resident),
              (count - 1) * count * (2 * count - 1) / 6);
  }
}

}  // namespace
}  // namespace skerry::test
