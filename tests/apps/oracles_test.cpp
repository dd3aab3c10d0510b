#include "oracles/boost_components.hpp"
#include "oracles/chain_reference.hpp"

#include <gmock/gmock.h>

#include <limits>
#include <random>

namespace skerry::oracles {
namespace {

TEST(boost_components, names_each_component_by_its_smallest_vertex) {
  const std::vector<edge> edges{{5, 3}, {4, 1}, {3, 0}, {4, 4}};
  EXPECT_THAT(boost_components({6, edges}), testing::ElementsAre(0, 1, 2, 0, 1, 0));
  EXPECT_THAT(boost_components({}), testing::IsEmpty());
}

template <scalar T>
struct dense_matrix {
  std::vector<std::int32_t> offsets{0};
  std::vector<index_t> columns;
  std::vector<T> values;

  explicit dense_matrix(const std::vector<std::vector<T>>& rows) {
    for (const std::vector<T>& row : rows) {
      for (index_t column = 0; column < std::ssize(row); ++column) columns.push_back(column);
      values.insert(values.end(), row.begin(), row.end());
      offsets.push_back(static_cast<std::int32_t>(values.size()));
    }
  }

  [[nodiscard]] csr_view<T, cpu> borrow() const {
    return {static_cast<index_t>(offsets.size() - 1), offsets[1], offsets, columns, values};
  }

  [[nodiscard]] std::vector<T> times(const std::vector<T>& x) const {
    std::vector<T> y(offsets.size() - 1);
    for (std::size_t i = values.size(); i-- > 0;) y[i / x.size()] += values[i] * x[columns[i]];
    return y;
  }
};

template <class T>
using chain_reference_test = testing::Test;
using scalars = testing::Types<float, double, std::complex<float>, std::complex<double>>;
TYPED_TEST_SUITE(chain_reference_test, scalars);

TYPED_TEST(chain_reference_test, accepts_working_precision_and_little_more) {
  using real = decltype(std::real(TypeParam{}));
  constexpr int size = 20;
  std::mt19937 random(size);  // NOLINT(bugprone-random-generator-seed)
  std::uniform_real_distribution<real> uniform(-1, 1);
  std::vector rows(size, std::vector<TypeParam>(size));
  for (auto& row : rows) {
    for (TypeParam& value : row) {
      value = uniform(random);
      if constexpr (!std::floating_point<TypeParam>) value.imag(uniform(random));
    }
  }
  const dense_matrix<TypeParam> matrix(rows);
  const auto reference =
      chain_reference<TypeParam>(cpu(2), {matrix.borrow(), matrix.borrow()}, rows[0]);

  std::vector<TypeParam> y = matrix.times(matrix.times(rows[0]));
  EXPECT_EQ(first_wrong_row(reference, y), std::nullopt);
  y[7] += 4 * size * size * size * std::numeric_limits<real>::epsilon();
  EXPECT_EQ(first_wrong_row(reference, y), 7);
}

TEST(chain_reference, takes_transposed_stages_and_every_term) {
  const dense_matrix<double> b({{1, 2, 0}, {0, 3, 4}});
  const std::vector<double> x{1, 10};
  const std::vector<double> e{2, 3};
  const std::vector<chain_stage<double, cpu>> stages{transposed(b.borrow()), b.borrow()};
  const auto values = [&](const chain_terms<double, cpu>& terms, const std::vector<double>& y) {
    const auto rows = chain_reference(cpu(1), stages, x, terms, y);
    return std::vector{rows.at(0).value, rows.at(1).value};
  };
  EXPECT_THAT(values({}, {NAN, NAN}), testing::ElementsAre(65, 256));
  EXPECT_THAT(values({2, -1, e}, {4, 2}), testing::ElementsAre(130, 570));
  EXPECT_THROW(values({.beta = 1}, {4}), std::invalid_argument);
}

bool accepts(const std::vector<float>& row, const std::vector<float>& x, float y) {
  const dense_matrix<float> matrix({row});
  return !first_wrong_row(chain_reference<float>(cpu(1), {matrix.borrow()}, x), std::vector{y});
}

TEST(chain_reference, allows_for_a_factorisation_that_holds_to_a_few_epsilon) {
  constexpr float epsilon = std::numeric_limits<float>::epsilon();
  EXPECT_TRUE(accepts({1}, {1}, 1 + 5 * epsilon));
  EXPECT_FALSE(accepts({1}, {1}, 1 + 6 * epsilon));
}

TEST(chain_reference, infinities_and_nans_must_match_in_kind) {
  EXPECT_TRUE(accepts({1, 1}, {INFINITY, 1}, INFINITY));
  EXPECT_FALSE(accepts({1, 1}, {INFINITY, 1}, -INFINITY));
  EXPECT_FALSE(accepts({1, 1}, {INFINITY, 1}, NAN));
  EXPECT_TRUE(accepts({0, 1}, {INFINITY, 1}, NAN));
  EXPECT_FALSE(accepts({0, 1}, {INFINITY, 1}, 1));
  EXPECT_FALSE(accepts({1, 1}, {1, 1}, NAN));
}

TEST(chain_reference, allows_underflow_and_overflow_only_where_they_can_happen) {
  EXPECT_TRUE(accepts({1e-30F}, {1e-30F}, 0));
  EXPECT_FALSE(accepts({1e-15F}, {1e-15F}, 0));
  EXPECT_TRUE(accepts({3e38F, 3e38F, -3e38F}, {1, 1, 1}, INFINITY));
  EXPECT_TRUE(accepts({3e38F, 3e38F, -3e38F}, {1, 1, 1}, 3e38F));
  EXPECT_FALSE(accepts({3e38F, 3e38F, -3e38F}, {1, 1, 1}, 0));
}

}  // namespace
}  // namespace skerry::oracles
