#include "rle/examples.hpp"
#include "support/errors.hpp"

namespace skerry::test {
namespace {

using testing::ElementsAre;

template <class Length, backend B, class T>
void expect_restored(const B& on, const std::vector<T>& items, std::size_t shift = 0) {
  const auto encoded = runs_by_loop<Length>(items);
  guarded<T, B> symbols(on, encoded.symbols, shift * 3);
  guarded<Length, B> lengths(on, encoded.lengths, shift * 5);
  guarded<T, B> output(on, items.size(), shift);
  rle_decode(on, runs_view<T, B, Length>{symbols.borrow(), lengths.borrow()}, output.borrow());
  EXPECT_TRUE(output.holds(items)) << "shifted by " << shift;
}

// With `symbol_count` symbols, or one for each length.
template <class Length, backend B>
void expect_refused(const B& on, const std::vector<Length>& lengths, std::size_t room,
                    const std::string& cause, std::size_t symbol_count = 0) {
  const runs<std::uint8_t, B, Length> encoded{
      to_backend(on, std::vector<std::uint8_t>(symbol_count > 0 ? symbol_count : lengths.size())),
      to_backend(on, lengths)};
  guarded<std::uint8_t, B> output(on, room, 0);
  EXPECT_THAT([&] { rle_decode(on, encoded.borrow(), output.borrow()); }, is_refused(cause));
  EXPECT_TRUE(output.holds({}));
}

template <class B>
using rle_decode_test = backend_test<B>;
TYPED_TEST_SUITE(rle_decode_test, backends, backend_names);

TYPED_TEST(rle_decode_test, restores_the_items_for_every_symbol_and_length_type) {
  for_each_run_type([&]<class T, class Length>(T, Length) {
    expect_restored<Length>(this->on(), mixed_items<T>());
  });
}

TYPED_TEST(rle_decode_test, takes_sizes_either_side_of_every_border) {
  const auto check = [&]<class T, class Length>(T, Length) {
    const std::array<std::size_t, 4> longest{1, 4, 100, 1 << 30};
    std::size_t turn = sizeof(T);
    for (const std::size_t size : border_sizes<T>()) {
      expect_restored<Length>(this->on(), random_items<T>(size, longest[++turn % 4]));
    }
  };
  check(std::uint8_t{}, std::uint32_t{});
  check(std::uint32_t{}, std::uint64_t{});
}

TYPED_TEST(rle_decode_test, takes_views_at_any_alignment) {
  for_each_width<std::uint64_t>([&]<class T, class Length>(T, Length) {
    for (const std::size_t shift : {1, 7, 15}) {
      expect_restored<Length>(this->on(), random_items<T>(5, 2), shift);
      expect_restored<Length>(this->on(), random_items<T>(270'000 / sizeof(T), shift), shift);
    }
  });
}

TYPED_TEST(rle_decode_test, takes_run_counts_either_side_of_a_group) {
  for (const std::uint16_t count : std::array<std::uint16_t, 4>{255, 256, 257, 512}) {
    std::vector<std::uint16_t> items;
    for (std::uint16_t run = 0; run < count; ++run) items.insert(items.end(), 512, run);
    expect_restored<std::uint32_t>(this->on(), items);
  }
}

TYPED_TEST(rle_decode_test, takes_host_memory_and_neighbouring_runs_of_one_symbol) {
  const auto& on = this->on();
  const std::vector<char> symbols{'a', 'a', 'b'};
  const std::vector<std::uint32_t> lengths{1, 2, 1};
  EXPECT_THAT(to_host(on, rle_decode(on, runs_view<char, cpu>{symbols, lengths})),
              ElementsAre('a', 'a', 'a', 'b'));
  EXPECT_TRUE(rle_decode(on, runs_view<char, cpu>{}).empty());
}

TYPED_TEST(rle_decode_test, refuses_the_first_empty_run) {
  std::vector<std::uint32_t> lengths(70'000, 1);
  lengths[300] = lengths[69'999] = 0;
  expect_refused(this->on(), lengths, lengths.size() - 2, "run 300 has length 0");
  expect_refused<std::uint64_t>(this->on(), {0}, 0, "run 0 has length 0");
}

TYPED_TEST(rle_decode_test, refuses_lengths_whose_sum_would_wrap) {
  const auto& on = this->on();
  constexpr std::uint64_t half = std::uint64_t{1} << 63;
  expect_refused<std::uint64_t>(on, {half, 5, half}, 5, "more than 2^48 items");
  std::vector<std::uint64_t> many(1 << 16, std::uint64_t{1} << 48);
  many.push_back(5);
  expect_refused(on, many, 5, "more than 2^48 items");
  expect_refused<std::uint32_t>(on, {1U << 31, 5, 1U << 31}, 5, "cannot decode 4294967301 items");
}

TYPED_TEST(rle_decode_test, refuses_sizes_that_do_not_match) {
  const auto& on = this->on();
  expect_refused<std::uint32_t>(on, {2, 3}, 4, "cannot decode 5 items into room for 4");
  expect_refused<std::uint32_t>(on, {2, 3}, 6, "cannot decode 5 items into room for 6");
  expect_refused<std::uint32_t>(on, {2, 3}, 5, "3 symbols and 2 lengths", 3);
}

}  // namespace
}  // namespace skerry::test
