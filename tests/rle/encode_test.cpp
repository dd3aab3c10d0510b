#include "rle/examples.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <optional>

namespace skerry::test {
namespace {

using testing::ElementsAre;

struct trial {
  std::size_t shift = 0;
  // Room for every run and a few more, unless given.
  std::optional<std::size_t> room{};
  detail::encoding_limits limits{};
};

template <class Length, backend B, class T>
void expect_plain_runs(const B& on, const std::vector<T>& items, const trial& how = {}) {
  SCOPED_TRACE(testing::Message() << items.size() << " items of " << sizeof(T)
                                  << " bytes, shifted by " << how.shift);
  auto expected = runs_by_loop<Length>(items, how.limits.run_length);
  const std::size_t count = expected.symbols.size();
  const std::size_t room = how.room.value_or(count + 3);
  // The guards continue the last run, so an encoder that looks past the end loses it.
  guarded<T, B> input(on, items, how.shift, items.empty() ? T{} : items.back());
  guarded<T, B> symbols(on, room, how.shift * 3);
  guarded<Length, B> lengths(on, room, how.shift * 5);
  EXPECT_EQ(detail::encode_runs(on, view<const T, B>(input.borrow()), symbols.borrow(),
                                lengths.borrow(), how.limits),
            count);
  expected.symbols.resize(std::min(count, room));
  expected.lengths.resize(std::min(count, room));
  EXPECT_TRUE(symbols.holds(expected.symbols));
  EXPECT_TRUE(lengths.holds(expected.lengths));
}

template <class B>
using rle_encode_test = backend_test<B>;
TYPED_TEST_SUITE(rle_encode_test, backends, backend_names);

TYPED_TEST(rle_encode_test, matches_a_plain_loop_for_every_symbol_and_length_type) {
  for_each_run_type([&]<class T, class Length>(T, Length) {
    expect_plain_runs<Length>(this->on(), mixed_items<T>());
  });
}

TYPED_TEST(rle_encode_test, takes_sizes_either_side_of_every_border) {
  for_each_width([&]<class T, class Length>(T, Length) {
    const std::array<std::size_t, 4> longest{1, 4, 100, 1 << 30};
    std::size_t turn = sizeof(T);
    for (const std::size_t size : border_sizes<T>()) {
      expect_plain_runs<Length>(this->on(), random_items<T>(size, longest[++turn % 4]));
    }
  });
}

TYPED_TEST(rle_encode_test, finds_runs_that_end_either_side_of_every_border) {
  for_each_width([&]<class T, class Length>(T, Length) {
    const auto sizes = border_sizes<T>();
    for (std::size_t side = 0; side < 3; ++side) {
      std::vector<T> items(sizes.back() + 50);
      for (std::size_t i = side; i < sizes.size(); i += 3) {
        for (std::size_t at = sizes[i]; at < items.size(); ++at) ++items[at];
      }
      expect_plain_runs<Length>(this->on(), items);
    }
  });
}

TYPED_TEST(rle_encode_test, takes_views_at_any_alignment) {
  for_each_width<std::uint64_t>([&]<class T, class Length>(T, Length) {
    for (const std::size_t shift : {1, 2, 7, 15}) {
      expect_plain_runs<Length>(this->on(), random_items<T>(5, 2), {.shift = shift});
      expect_plain_runs<Length>(this->on(), random_items<T>(140'000 / sizeof(T), shift),
                                {.shift = shift});
    }
  });
}

TYPED_TEST(rle_encode_test, counts_the_runs_that_it_has_no_room_for) {
  for_each_width([&]<class T, class Length>(T, Length) {
    const auto items = mixed_items<T>();
    const std::size_t count = runs_by_loop<Length>(items).symbols.size();
    for (const std::size_t room : {std::size_t{0}, std::size_t{65}, count / 2, count - 1, count}) {
      expect_plain_runs<Length>(this->on(), items, {.room = room});
    }
  });
}

TYPED_TEST(rle_encode_test, fills_only_the_room_that_both_outputs_have) {
  using B = TypeParam;
  const auto& on = this->on();
  const auto items = to_backend(on, std::vector<std::uint8_t>{5, 5, 6, 7, 7, 7});
  guarded<std::uint8_t, B> symbols(on, 3, 0);
  guarded<std::uint32_t, B> lengths(on, 2, 0);
  EXPECT_EQ(rle_encode(on, items, symbols.borrow(), lengths.borrow()), 3);
  EXPECT_TRUE(symbols.holds({5, 6}));
  EXPECT_TRUE(lengths.holds({2, 1}));
  EXPECT_EQ(rle_encode(on, items, view<std::uint8_t, B>(), view<std::uint32_t, B>()), 3);
}

TYPED_TEST(rle_encode_test, carries_runs_from_slice_to_slice) {
  for_each_width<std::uint64_t>([&]<class T, class Length>(T, Length) {
    const auto items = mixed_items<T>();
    const detail::encoding_limits tiles{.slice_items = 150'001 / sizeof(T)};
    expect_plain_runs<Length>(this->on(), items, {.limits = tiles});
    expect_plain_runs<Length>(this->on(), items, {.room = 80'000 / sizeof(T), .limits = tiles});
    expect_plain_runs<Length>(this->on(), random_items<T>(9, 3), {.limits = {.slice_items = 1}});
  });
}

TYPED_TEST(rle_encode_test, splits_a_run_that_a_length_cannot_hold) {
  constexpr std::size_t longest = 1000;
  std::vector<std::uint16_t> items;
  std::uint16_t symbol = 0;
  for (const std::size_t length : {999, 1000, 1001, 1, 2000, 3, 3500}) {
    items.insert(items.end(), length, ++symbol);
  }
  for (const std::size_t slice : {std::size_t{700}, items.size()}) {
    expect_plain_runs<std::uint32_t>(this->on(), items,
                                     {.limits = {.slice_items = slice, .run_length = longest}});
  }
}

TYPED_TEST(rle_encode_test, compares_floats_by_their_bits) {
  const auto& on = this->on();
  const auto check = [&]<class T>(T nan) {
    using bits = detail::bits_of<T>;
    const auto other_nan = std::bit_cast<T>(std::bit_cast<bits>(nan) + 1);
    const std::vector<T> items{nan, nan, other_nan, 0.0, -0.0, -0.0, 1.5};
    const auto encoded = rle_encode(on, to_backend(on, items));
    EXPECT_THAT(to_host(on, encoded.lengths), ElementsAre(2, 1, 1, 2, 1));
    EXPECT_TRUE(std::ranges::equal(to_host(on, rle_decode(on, encoded.borrow())), items, {},
                                   std::bit_cast<bits, T>, std::bit_cast<bits, T>));
  };
  check(std::nanf(""));
  check(std::nan(""));
}

TYPED_TEST(rle_encode_test, takes_host_memory_and_returns_arrays_of_the_right_size) {
  const auto& on = this->on();
  const std::vector<std::int16_t> items{-1, -1, -1, 4, -1};
  const auto encoded = rle_encode<std::uint64_t>(on, items);
  EXPECT_THAT(to_host(on, encoded.symbols), ElementsAre(-1, 4, -1));
  EXPECT_THAT(to_host(on, encoded.lengths), ElementsAre(3, 1, 1));
  EXPECT_TRUE(rle_encode(on, std::vector<char>()).symbols.empty());
}

TEST(rle_threads, give_the_same_runs_at_any_count) {
  const auto items = mixed_items<std::uint8_t>();
  for (const int threads : {1, 2, 7, 64}) expect_plain_runs<std::uint32_t>(cpu(threads), items);
}

}  // namespace
}  // namespace skerry::test
