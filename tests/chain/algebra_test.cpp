// Blocks of vectors, and chains that are made from chains. The values are small whole numbers, so
// every order of summation gives the same result.
#include "chain/planned.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"

#include <malloc.h>

#include <cmath>
#include <thread>

namespace skerry::test {
namespace {

using complex = std::complex<double>;
using testing::ElementsAre;

template <class B>
using algebra_test = backend_test<B>;
TYPED_TEST_SUITE(algebra_test, backends, backend_names);

template <scalar T>
std::vector<T> whole_numbers(std::size_t count, std::size_t seed) {
  std::vector<T> items(count);
  for (std::size_t i = 0; i < count; ++i) {
    items[i] = static_cast<float>((i * i + seed) % 7) - 3;
    if constexpr (!std::floating_point<T>) items[i].imag(static_cast<float>((i + seed) % 3));
  }
  return items;
}

template <scalar T, backend B>
struct matrix_and_chain {
  matrix_and_chain(const B& on, const pattern& shape, std::size_t seed, chain_options options = {})
      : host(with_whole_numbers(shape, seed)),
        resident(to_backend(on, host.borrow())),
        product(on, {resident}, options) {}

  static host_matrix<T> with_whole_numbers(const pattern& shape, std::size_t seed) {
    host_matrix<T> matrix = problems<T>::filled(shape);
    matrix.values = whole_numbers<T>(matrix.values.size(), seed);
    return matrix;
  }

  // The matrix, or its transpose, times a block.
  [[nodiscard]] std::vector<T> times(const std::vector<T>& x, int width,
                                     bool transposes = false) const {
    std::vector<T> y(static_cast<std::size_t>(transposes ? host.columns : host.rows) * width);
    for (index_t row = 0; row < host.rows; ++row) {
      for (int i = host.offsets[row]; i < host.offsets[row + 1]; ++i) {
        const auto [to, from] =
            transposes ? std::pair(host.indices[i], row) : std::pair(row, host.indices[i]);
        for (int k = 0; k < width; ++k) y[to * width + k] += host.values[i] * x[from * width + k];
      }
    }
    return y;
  }

  host_matrix<T> host;
  csr_matrix<T, B> resident;
  chain<T, B> product;
};

template <scalar T, backend B>
std::vector<T> applied(const B& on, chain<T, B>& product, const std::vector<T>& x, int width = 1) {
  auto y = to_backend(on, std::vector<T>(static_cast<std::size_t>(product.rows()) * width, NAN));
  product.apply_block(to_backend(on, x), y, width);
  return to_host(on, y);
}

template <scalar T, backend B>
std::vector<T> applied(const B& on, chain<T, B>&& product, const std::vector<T>& x, int width = 1) {
  chain<T, B> kept = std::move(product);
  return applied(on, kept, x, width);
}

template <scalar T>
std::vector<T> sum(std::vector<T> a, std::type_identity_t<T> scale, const std::vector<T>& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] += scale * b[i];
  return a;
}

template <scalar T, backend B>
void expect_blocks(const B& on, const pattern& shape, std::initializer_list<int> widths) {
  matrix_and_chain<T, B> a(on, shape, 1);
  for (const int width : widths) {
    const auto x = whole_numbers<T>(static_cast<std::size_t>(shape.columns) * width, 2);
    EXPECT_EQ(applied(on, a.product, x, width), a.times(x, width)) << width << " vectors";
  }
}

TYPED_TEST(algebra_test, blocks_of_any_width_meet_rows_of_any_length) {
  const pattern shape = scattered_rows({0, 1, 127, 128, 129, 5, 0, 4097, 17'000, 3}, 17'000);
  expect_blocks<double>(this->on(), shape, {0, 2, 3, 8, 33, 70});
  expect_blocks<float>(this->on(), shape, {4, 7});
  expect_blocks<complex>(this->on(), shape, {2, 17});
  expect_blocks<std::complex<float>>(this->on(), scattered_rows({0, 300, 2}, 300), {2, 5});
  expect_blocks<double>(this->on(), scattered_rows({0, 0}, 0), {4});
  expect_blocks<double>(this->on(), {3, {}}, {4});
  expect_blocks<double>(this->on(), grid_rows(150, true), {4});
}

TYPED_TEST(algebra_test, a_block_need_not_be_aligned_and_must_have_its_size) {
  const auto& on = this->on();
  matrix_and_chain<double, TypeParam> a(on, grid_rows(5), 1);
  auto room = to_backend(on, whole_numbers<double>(201, 2));
  const auto x = room.borrow().subview(1, 100);
  const auto y = room.borrow().subview(101, 100);
  a.product.apply_block(x, y, 4);
  EXPECT_EQ(to_host(on, y), a.times(to_host(on, x), 4));
  EXPECT_THAT([&] { a.product.apply_block(x, y, 5); }, is_refused("25 columns and the block 5"));
  EXPECT_THAT([&] { a.product.apply_block(x, y, -4); }, is_refused("-4"));
}

TYPED_TEST(algebra_test, transposes_products_sums_and_powers_are_those_of_the_matrices) {
  const auto& on = this->on();
  matrix_and_chain<double, TypeParam> a(on, scattered_rows(power_law_lengths(40, 30), 30), 1);
  matrix_and_chain<double, TypeParam> b(on, scattered_rows(std::vector(30, 3), 30), 2);
  for (const int width : {1, 3}) {
    SCOPED_TRACE(width);
    const auto x = whole_numbers<double>(std::size_t{30} * width, 3);
    const auto normal = [&](const auto& v) { return a.times(a.times(v, width), width, true); };
    const auto shifted = [&](const auto& v) { return sum(normal(v), -2, b.times(v, width)); };
    const auto n = transposed(a.product) * a.product;
    EXPECT_EQ(applied(on, a.product * b.product, x, width), a.times(b.times(x, width), width));
    EXPECT_EQ(applied(on, n - 2 * b.product, x, width), shifted(x));
    EXPECT_EQ(applied(on, power(n - 2 * b.product, 3), x, width), shifted(shifted(shifted(x))));
    EXPECT_EQ(applied(on, a.product * (n - 2 * b.product), x, width), a.times(shifted(x), width));
    EXPECT_EQ(applied(on, transposed(power(b.product * n, 2)), x, width),
              normal(b.times(normal(b.times(x, width, true)), width, true)));
    EXPECT_EQ(applied(on, power(n, 1) + 5 * power(n, 0), x, width), sum(normal(x), 5, x));
  }
}

TYPED_TEST(algebra_test, every_term_applies_to_a_sum_in_place) {
  const auto& on = this->on();
  matrix_and_chain<double, TypeParam> a(on, grid_rows(6), 1);
  const auto e = whole_numbers<double>(36, 5);
  auto total = 3 * a.product + power(a.product, 2);
  for (const int width : {1, 2}) {
    const auto x = whole_numbers<double>(std::size_t{36} * width, 3);
    auto inner = sum(a.times(a.times(x, width), width), 3, a.times(x, width));
    for (std::size_t i = 0; i < x.size(); ++i) inner[i] += e[i / width] * x[i];
    auto y = to_backend(on, x);
    total.apply_block(y, y, width, {2, 1, to_backend(on, e)});
    EXPECT_EQ(to_host(on, y), sum(x, 2, inner));
  }
}

TYPED_TEST(algebra_test, an_adjoint_conjugates_values_and_scales) {
  const auto& on = this->on();
  const host_matrix<complex> row{1, 2, {0, 2}, {0, 1}, {{1, 2}, {0, -1}}};
  const auto resident = to_backend(on, row.borrow());
  const auto scaled = complex(0, 1) * chain<complex, TypeParam>(on, {resident});
  EXPECT_THAT(applied(on, transposed(scaled), {1}), ElementsAre(complex(-2, 1), complex(1, 0)));
  EXPECT_THAT(applied(on, adjoint(scaled), {1}), ElementsAre(complex(-2, -1), complex(1, 0)));
  EXPECT_THAT(applied(on, scaled * adjoint(scaled), {1}), ElementsAre(complex(6, 0)));
}

TYPED_TEST(algebra_test, a_promoted_chain_computes_in_the_wider_type) {
  const auto& on = this->on();
  const host_matrix<float> row{1, 2, {0, 2}, {0, 1}, {1, 2}};
  const auto resident = to_backend(on, row.borrow());
  const chain<float, TypeParam> narrow(on, {resident});
  EXPECT_THAT(applied(on, promoted<double>(narrow), {1, 0x1p-41}), ElementsAre(1 + 0x1p-40));
  EXPECT_THAT(applied(on, promoted<complex>(narrow), {{0, 1}, {3, 0}}), ElementsAre(complex(6, 1)));
}

TYPED_TEST(algebra_test, chains_are_planned_as_one_where_that_moves_less) {
  const auto& on = this->on();
  const pattern contacts = grouped_rows(3, 6, std::vector(50, 2), 120);
  matrix_and_chain<double, TypeParam> b(on, contacts, 1);
  matrix_and_chain<double, TypeParam> same_pattern(on, contacts, 2);
  const auto x = whole_numbers<double>(120, 3);
  auto merged = 2 * b.product - same_pattern.product;
  EXPECT_EQ(merged.stages().size(), 1);
  EXPECT_EQ(applied(on, merged, x),
            sum(sum(b.times(x, 1), 1, b.times(x, 1)), -1, same_pattern.times(x, 1)));
  const auto outer = b.product * transposed(b.product);
  EXPECT_THAT(outer.stages().front().layout, testing::StartsWith("read-once"));
}

TYPED_TEST(algebra_test, every_chain_follows_the_new_values_of_one_that_it_is_made_from) {
  const auto& on = this->on();
  matrix_and_chain<complex, TypeParam> a(on, grid_rows(9), 1,
                                         {.layout = chain_layout::entry_stream});
  matrix_and_chain<complex, TypeParam> b(on, grid_rows(9), 2);
  auto total = a.product + b.product;
  auto twice = power(a.product, 2);
  auto back = transposed(adjoint(adjoint(a.product)));
  for (const int turn : {0, 1, 2}) {
    for (const int width : {1, 2}) {
      const auto x = whole_numbers<complex>(std::size_t{81} * width, 3);
      EXPECT_EQ(applied(on, total, x, width), sum(a.times(x, width), 1, b.times(x, width)));
      EXPECT_EQ(applied(on, twice, x, width), a.times(a.times(x, width), width));
      EXPECT_EQ(applied(on, back, x, width), a.times(x, width, true));
      EXPECT_EQ(applied(on, a.product, x, width), a.times(x, width));
    }
    // These no longer fit the dictionary, and the plan is replaced once.
    for (std::size_t i = 0; i < a.host.values.size(); ++i)
      a.host.values[i] += static_cast<double>(i);
    copy(on, a.host.borrow().values, a.resident.values.borrow());
    EXPECT_EQ((turn == 0 ? twice : a.product).update_values(), turn == 2) << turn;
  }
}

TYPED_TEST(algebra_test, a_scale_applies_before_the_next_factor_can_overflow) {
  const auto& on = this->on();
  const host_matrix<float> stiffness{1, 1, {0, 1}, {0}, {0x1p40F}};
  const auto resident = to_backend(on, stiffness.borrow());
  const auto k = 0x1p-39F * chain<float, TypeParam>(on, {resident});
  EXPECT_THAT(applied(on, k * k * k * k, {1}), ElementsAre(16));
  EXPECT_THAT(applied(on, transposed(k * (k * (k * k))), {1}), ElementsAre(16));
}

TYPED_TEST(algebra_test, sums_that_a_loop_makes_stay_flat_and_other_nesting_has_a_limit) {
  const auto& on = this->on();
  matrix_and_chain<double, TypeParam> a(on, grid_rows(4), 1);
  matrix_and_chain<double, TypeParam> b(on, grid_rows(4), 2);
  matrix_and_chain<double, TypeParam> c(on, grid_rows(4), 3);
  const auto x = whole_numbers<double>(16, 3);
  auto total = a.product + b.product;
  for (int i = 0; i < 600; ++i) total = 0.5 * (total + total) + c.product;
  EXPECT_EQ(applied(on, total, x), sum(sum(a.times(x, 1), 1, b.times(x, 1)), 600, c.times(x, 1)));
  EXPECT_EQ(applied(on, a.product + a.product, x), sum(a.times(x, 1), 1, a.times(x, 1)));
  const auto nest = [&] {
    for (int i = 0; i < 501; ++i) total = power(total, 2);
  };
  EXPECT_THAT(nest, is_refused("nested 500 deep"));
}

TEST(algebra_host_test, a_plan_goes_with_the_matrices_that_it_was_made_for) {
  const cpu host;
  const matrix_and_chain<double, cpu> b(host, grouped_rows(3, 6, std::vector(500, 2), 1200), 1);
  pattern diagonal{1200, {}};
  for (index_t row = 0; row < 1200; ++row) diagonal.rows.push_back({row});
  const auto bytes_after = [&](int rounds) {
    for (int i = 0; i < rounds; ++i) {
      const matrix_and_chain<double, cpu> weights(host, diagonal, i);
      const auto normal = b.product * weights.product * transposed(b.product);
      EXPECT_THAT(normal.stages().front().layout, testing::StartsWith("read-once"));
    }
    return mallinfo2().uordblks + mallinfo2().hblkhd;
  };
  const std::size_t early = bytes_after(3);
  EXPECT_LE(bytes_after(30), early + b.host.values.size() * sizeof(double));
}

TYPED_TEST(algebra_test, chains_that_share_a_plan_take_turns) {
  const auto& on = this->on();
  matrix_and_chain<double, TypeParam> a(on, scattered_rows({40'000, 1}, 40'000), 1);
  const auto work = [&](std::size_t seed) {
    auto own = 1 * a.product;
    const auto x = whole_numbers<double>(40'000, seed);
    for (int i = 0; i < 20; ++i) EXPECT_EQ(applied(on, own, x), a.times(x, 1));
  };
  const std::jthread other(work, 1);
  work(2);
}

TYPED_TEST(algebra_test, shapes_that_do_not_fit_are_both_named) {
  const matrix_and_chain<double, TypeParam> a(this->on(), scattered_rows({1, 2}, 3), 1);
  EXPECT_THAT([&] { a.product* a.product; }, is_refused("2 x 3 cannot multiply one of 2 x 3"));
  EXPECT_THAT([&] { a.product + transposed(a.product); },
              is_refused("2 x 3 cannot be added to one of 3 x 2"));
  EXPECT_THAT([&] { power(a.product, 2); }, is_refused("square chain, but this one is 2 x 3"));
  EXPECT_THAT([&] { power(a.product * transposed(a.product), -1); }, is_refused("-1"));
}

}  // namespace
}  // namespace skerry::test
