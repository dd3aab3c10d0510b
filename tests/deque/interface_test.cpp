#include <skerry/deque.hpp>

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <ranges>

namespace skerry::test {
namespace {

using testing::ElementsAre;

static_assert(std::ranges::random_access_range<deque<int>>);
static_assert(std::ranges::random_access_range<const deque<int>>);
static_assert(std::ranges::sized_range<deque<int>>);
static_assert(std::same_as<std::ranges::range_reference_t<const deque<int>>, const int&>);
static_assert(std::convertible_to<deque<int>::iterator, deque<int>::const_iterator>);
static_assert(!std::convertible_to<deque<int>::const_iterator, deque<int>::iterator>);
// So that it can be a kernel's argument.
static_assert(std::is_trivially_copyable_v<deque<int>>);

// 3 1 4 2, in every other slot and across the end of the storage.
class wrapped_deque_test : public testing::Test {
 protected:
  void SetUp() override {
    items.push_back(4);
    items.push_front(1);
    items.push_back(2);
    items.push_front(3);
  }

  std::array<int, 9> slots{};
  deque<int> items{slots.data(), 5, 2};
};

TEST_F(wrapped_deque_test, works_with_standard_algorithms) {
  EXPECT_TRUE(std::ranges::equal(items | std::views::reverse, std::array{2, 4, 1, 3}));
  std::ranges::sort(items);
  EXPECT_THAT(items, ElementsAre(1, 2, 3, 4));
  EXPECT_EQ(std::lower_bound(items.begin(), items.end(), 3) - items.begin(), 2);
}

TEST_F(wrapped_deque_test, iterators_move_and_compare_with_const_ones) {
  const deque<int>::const_iterator first = items.begin();
  auto at = items.begin();
  EXPECT_TRUE(at == first && at <= first && first >= at && !(at < first));
  EXPECT_EQ(*at++, 3);
  EXPECT_EQ(*++at, 4);
  EXPECT_TRUE(at != first && first < at && at > first && !(at <= first));
  EXPECT_EQ(first - at, -2);
  EXPECT_EQ(*at--, 4);
  EXPECT_EQ(*(2 + at), 2);
  EXPECT_EQ(*--at, 3);
}

TEST_F(wrapped_deque_test, references_write_through_and_outlast_other_items) {
  const int* const second = &items[1];
  items.front() = 7;
  items.back() = 8;
  EXPECT_EQ(items.pop_front(), 7);
  items.push_back(9);
  EXPECT_EQ(&items.front(), second);
  EXPECT_THAT(items, ElementsAre(1, 4, 8, 9));
}

TEST_F(wrapped_deque_test, uses_every_slot_it_was_given) {
  EXPECT_TRUE(items.try_push_back(5));
  EXPECT_FALSE(items.try_push_front(6));
  EXPECT_EQ(items.size(), items.capacity());
  EXPECT_THAT(slots, ElementsAre(4, 0, 2, 0, 5, 0, 3, 0, 1));
}

TEST(default_deque_test, is_empty_and_full_and_leaves_the_item_alone) {
  deque<int> none;
  int item = 7;
  EXPECT_TRUE(none.empty() && none.full() && none.begin() == none.end());
  EXPECT_FALSE(none.try_push_front(1) || none.try_push_back(1));
  EXPECT_FALSE(none.try_pop_front(item) || none.try_pop_back(item));
  EXPECT_EQ(item, 7);
}

}  // namespace
}  // namespace skerry::test
