#include "histogram/samples.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"

#include <span>

namespace skerry::test {
namespace {

constexpr std::array automatic_alone{histogram_strategy::automatic};

template <backend B, sample T>
void expect_plain_counts(const B& on, const std::vector<double>& edges,
                         const std::vector<T>& values,
                         std::span<const histogram_strategy> tried = strategies) {
  const auto expected = plain_counts(edges, values);
  const auto resident = to_backend(on, values);
  for (const histogram_strategy strategy : tried) {
    histogram<T, B> counter(on, edges, {strategy});
    counter.add(resident);
    EXPECT_TRUE(agree(counter.counts(), expected))
        << "strategy " << int(strategy) << ", " << edges.size() - 1 << " bins from "
        << edges.front() << " to " << edges.back();
  }
}

// The weights are eighths, so every sum is exact in any order.
template <backend B, sample T>
void expect_plain_weights(const B& on, const std::vector<double>& edges,
                          const std::vector<T>& values,
                          std::span<const histogram_strategy> tried = strategies) {
  std::vector<double> weights(values.size());
  oracles::plain_histogram<double> plain(edges);
  for (std::size_t i = 0; i < values.size(); ++i) {
    weights[i] = static_cast<double>(i % 37) / 8 - 1;
    plain.add(static_cast<double>(values[i]), weights[i]);
  }
  const auto counts = plain_counts(edges, values);
  for (const histogram_strategy strategy : tried) {
    histogram<T, B> counter(on, edges, {strategy});
    counter.add(to_backend(on, values), to_backend(on, weights));
    EXPECT_TRUE(agree(counter.weights(), plain.amounts())) << "strategy " << int(strategy);
    EXPECT_TRUE(agree(counter.counts(), counts)) << "strategy " << int(strategy);
  }
}

template <sample T>
std::vector<T> hard_values(const std::vector<double>& edges, std::size_t of_each_shape,
                           double limit) {
  std::vector<T> values = around<T>(edges);
  const std::vector<T> drawn = draw_every_shape<T>(of_each_shape, limit);
  values.insert(values.end(), drawn.begin(), drawn.end());
  return values;
}

template <class B>
using histogram_test = backend_test<B>;
TYPED_TEST_SUITE(histogram_test, backends, backend_names);

TYPED_TEST(histogram_test, every_strategy_is_right_for_every_type_at_every_edge) {
  for_each_sample_type([&]<sample T>(T) {
    for (const auto& edges : {even_edges<T>(7, 3, 227), even_edges<T>(256, 0.1, 250.3),
                              std::vector<double>{-1, 2, 2, 2.5, 17, 100, 101, 240}}) {
      expect_plain_counts(this->on(), edges, hard_values<T>(edges, 10'001, 255));
    }
  });
}

TYPED_TEST(histogram_test, edges_may_be_infinite_repeated_tiny_or_past_exact_integers) {
  const std::vector<std::vector<double>> odd_edges{
      {-infinity, -0.0, 0.0, 5e-324, 1e-45, 1e300, infinity},
      {5, 5},
      {-0x1p63, -0x1p53 - 2, 0x1p53, 0x1p53 + 2, 0x1p63, 0x1p64},
      even_edges<double>(8, 0x1p62, 0x1p62 + 0x1p13)};
  for_each_sample_type([&]<sample T>(T) {
    for (const auto& edges : odd_edges) {
      expect_plain_counts(this->on(), edges, around<T>(edges), automatic_alone);
    }
  });
}

TYPED_TEST(histogram_test, every_strategy_is_right_for_few_bins_and_many) {
  for (const int bins : {1, 1024, 20'000, 60'000}) {
    const auto whole = even_edges<std::uint32_t>(bins, 0, bins);
    expect_plain_counts(this->on(), whole, hard_values<std::uint32_t>(whole, 20'001, bins + 9));
    const auto real = even_edges<float>(bins, 0.3, 999.9);
    expect_plain_counts(this->on(), real, hard_values<float>(real, 20'001, 1010));
  }
}

TYPED_TEST(histogram_test, runs_and_skew_go_to_their_own_bins) {
  for (const shape form : {shape::zipf, shape::one_value, shape::long_runs}) {
    SCOPED_TRACE(int(form));
    expect_plain_counts(this->on(), letter_edges(), draw<std::uint8_t>(form, 300'007, 140));
  }
}

TYPED_TEST(histogram_test, a_batch_may_start_anywhere_and_have_any_length) {
  const auto check = [&]<sample T>(T) {
    const auto edges = even_edges<T>(7, 1, 200);
    const auto values = draw<T>(shape::uniform, 9000, 255);
    const auto resident = to_backend(this->on(), values);
    for (const histogram_strategy strategy : strategies) {
      histogram<T, TypeParam> counter(this->on(), edges, {strategy});
      std::size_t end = 1;
      for (const std::size_t length : {0, 1, 13, 8194}) {
        counter.add(resident.borrow().subview(end, length));
        end += length;
      }
      EXPECT_TRUE(agree(counter.counts(), plain_counts(edges, std::span(&values[1], end - 1))))
          << "strategy " << int(strategy);
    }
  };
  check(std::uint8_t{});
  check(float{});
  check(std::int64_t{});
}

TYPED_TEST(histogram_test, weights_go_where_their_values_do) {
  for_each_sample_type([&]<sample T>(T) {
    const auto edges = even_edges<T>(7, 3, 227);
    const bool thorough = std::same_as<T, float> || std::same_as<TypeParam, cpu>;
    expect_plain_weights(this->on(), edges, hard_values<T>(edges, 10'001, 255),
                         std::span(strategies).first(thorough ? strategies.size() : 1));
  });
  expect_plain_weights(this->on(), even_edges<std::int32_t>(60'000, 0, 60'000),
                       draw_every_shape<std::int32_t>(30'001, 61'000));
}

TYPED_TEST(histogram_test, batches_add_up_until_cleared) {
  const auto& on = this->on();
  const auto values = to_backend(on, std::vector<double>{-1, 0, 1, 2, 2, 3, std::nan("")});
  const auto weights = to_backend(on, std::vector<double>{1, 2, 4, 8, 16, 32, 64});
  histogram<double, TypeParam> first(on, {0, 1, 2});
  first.add(values);
  EXPECT_EQ(first.weights(), (binned<double>{{0, 0}}));
  first.add(values, weights);
  histogram<double, TypeParam> counter = std::move(first);
  EXPECT_EQ(counter.counts(), (binned<std::uint64_t>{{2, 6}, 2, 2, 2}));
  counter.clear();
  EXPECT_EQ(counter.counts(), (binned<std::uint64_t>{{0, 0}}));
  counter.add(values, weights);
  EXPECT_EQ(counter.weights(), (binned<double>{{2, 28}, 1, 32, 64}));
  EXPECT_EQ(counter.edges(), (std::vector<double>{0, 1, 2}));

  EXPECT_THAT([&] { counter.add(values, weights.borrow().subview(0, 3)); },
              is_refused("7 values but 3 weights"));
  EXPECT_EQ(counter.counts(), (binned<std::uint64_t>{{1, 3}, 1, 1, 1}));
}

TYPED_TEST(histogram_test, bad_edges_are_refused) {
  const auto making = [&](const std::vector<double>& edges) {
    return [&, edges] { return histogram<float, TypeParam>(this->on(), edges); };
  };
  EXPECT_THAT(making({1}), is_refused("at least two edges"));
  EXPECT_THAT(making({1, std::nan(""), 3}), is_refused("NaN"));
  EXPECT_THAT(making({1, 3, 2.5}), is_refused("2.5 follows 3"));
}

TYPED_TEST(histogram_test, the_range_of_the_data_leaves_out_what_is_not_finite) {
  const auto& on = this->on();
  for_each_sample_type([&]<sample T>(T) {
    std::vector<T> values(70'001, 9);
    values[40'003] = 2;
    values.back() = 18;
    if constexpr (std::floating_point<T>) {
      std::ranges::copy(std::array<T, 3>{T(NAN), T(infinity), T(-infinity)}, values.begin());
    }
    EXPECT_EQ(even_edges(on, to_backend(on, values), 2), (std::vector<double>{2, 10, 18}));
    EXPECT_EQ(even_edges(on, view<const T, TypeParam>(), 2), (std::vector<double>{0, 0.5, 1}));
  });
}

// The GPU has another method for batches of more than about 4 million values.
constexpr std::size_t large_batch = 5'000'011;

TYPED_TEST(histogram_test, large_batches_fill_a_million_bins) {
  constexpr int bins = 1 << 20;
  const auto edges = even_edges<std::uint32_t>(bins, 0, bins);
  for (const shape form : {shape::uniform, shape::zipf, shape::one_value}) {
    SCOPED_TRACE(int(form));
    expect_plain_counts(this->on(), edges, draw<std::uint32_t>(form, large_batch, bins + 999),
                        automatic_alone);
  }
  const auto real = even_edges<float>(bins, 0.3, 999.9);
  expect_plain_counts(this->on(), real, hard_values<float>(real, large_batch / 10, 1010));
}

TYPED_TEST(histogram_test, large_batches_of_wide_values_may_start_anywhere) {
  constexpr int bins = 100'000;
  const auto edges = even_edges<std::int64_t>(bins, 0, bins);
  const auto values = draw<std::int64_t>(shape::uniform, large_batch, bins + 999);
  const auto resident = to_backend(this->on(), values);
  histogram<std::int64_t, TypeParam> counter(this->on(), edges);
  counter.add(resident.borrow().subview(1, values.size() - 1));
  EXPECT_TRUE(agree(counter.counts(), plain_counts(edges, std::span(values).subspan(1))));
}

TYPED_TEST(histogram_test, large_batches_fill_ten_million_bins) {
  constexpr int bins = 10'000'000;
  expect_plain_counts(this->on(), even_edges<std::int32_t>(bins, 5, bins + 5),
                      draw_every_shape<std::int32_t>(large_batch / 5, bins + 999), automatic_alone);
}

TEST(histogram_on_cpu, many_threads_share_bins_too_many_to_copy) {
  const auto edges = even_edges<double>(200'000, 1, 1e6);
  expect_plain_weights(cpu(16), edges, draw_every_shape<double>(60'001, 1.01e6));
}

}  // namespace
}  // namespace skerry::test
