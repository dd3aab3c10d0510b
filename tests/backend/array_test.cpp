#include <skerry/array.hpp>
#include <skerry/detail/timing.hpp>

#include "support/backends.hpp"

#include <gmock/gmock.h>

#include <numeric>

namespace skerry::test {
namespace {

template <class B>
using array_test = backend_test<B>;
TYPED_TEST_SUITE(array_test, backends, backend_names);

static_assert(std::convertible_to<std::vector<int>&, view<int, cpu>>);
static_assert(std::convertible_to<view<int, cpu>, view<const int, cpu>>);
static_assert(std::convertible_to<const array<int, cpu>&, view<const int, cpu>>);
static_assert(!std::convertible_to<const array<int, cpu>&, view<int, cpu>>);
static_assert(!std::copy_constructible<array<int, cpu>>);
#if SKERRY_HAS_CUDA
static_assert(std::convertible_to<view<int, gpu>, view<const int, gpu>>);
static_assert(std::convertible_to<array<int, gpu>&, view<int, gpu>>);
static_assert(!std::convertible_to<std::vector<int>&, view<int, gpu>>);
static_assert(!std::convertible_to<view<int, gpu>, view<int, cpu>>);
#endif

TYPED_TEST(array_test, items_survive_the_trip_there_and_back) {
  for (const std::size_t size : {0, 1, 1000, 3'000'001}) {
    std::vector<int> items(size);
    std::iota(items.begin(), items.end(), -7);
    const auto there = to_backend(this->on(), items);
    array<int, TypeParam> second(this->on(), size);
    copy(this->on(), there.borrow(), second.borrow());
    EXPECT_EQ(to_host(this->on(), second), items);
  }
}

TYPED_TEST(array_test, copying_between_sizes_is_refused) {
  array<int, TypeParam> three(this->on(), 3);
  array<int, TypeParam> four(this->on(), 4);
  EXPECT_THROW(copy(this->on(), three.borrow(), four.borrow()), input_error);
}

TYPED_TEST(array_test, an_impossible_size_is_out_of_memory) {
  EXPECT_THROW((array<double, TypeParam>(this->on(), SIZE_MAX / 4)), out_of_memory);
}

TEST(host_array_test, more_than_the_machine_has_is_out_of_memory) {
  EXPECT_THROW((array<char, cpu>(cpu(), std::size_t{1} << 45)), out_of_memory);
}

TYPED_TEST(array_test, an_array_outlives_the_back_end_that_made_it) {
  const std::vector<int> items{4, 5, 6};
  const auto there = to_backend(TypeParam(), items);
  EXPECT_EQ(to_host(this->on(), there), items);
}

TYPED_TEST(array_test, every_run_is_timed) {
  int calls = 0;
  const auto times = detail::time_runs(this->on(), 300, [&] { ++calls; });
  EXPECT_EQ(calls, 300);
  EXPECT_THAT(times, testing::AllOf(testing::SizeIs(300), testing::Each(testing::Ge(0.0))));
}

TEST(input_error_test, names_the_file_and_line_that_it_has) {
  EXPECT_STREQ(input_error("a.txt", 17, "no id").what(), "a.txt:17: no id");
  EXPECT_STREQ(input_error("a.txt", 0, "no id").what(), "a.txt: no id");
  EXPECT_STREQ(input_error("no id").what(), "no id");
}

}  // namespace
}  // namespace skerry::test
