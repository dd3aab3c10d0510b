// NaN and infinity reach the rows that they reach in plain CSR, and no others.
#include "chain/showcases.hpp"
#include "support/backends.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace skerry::test {
namespace {

using make = problems<double>;
using chain_layout::read_once;

template <class B>
using non_finite_test = backend_test<B>;
TYPED_TEST_SUITE(non_finite_test, backends, backend_names);

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr std::array poisons{std::numeric_limits<double>::quiet_NaN(), infinity, -infinity};

// Few items at a time, so that most rows stay finite. Padding tends to point at the first or the
// last column, so each of those has a turn alone.
template <scalar T, backend B>
void expect_poisoned_x(planned<T, B>& subject) {
  const index_t size = subject.plan().columns();
  const std::vector<std::vector<index_t>> turns{
      {0}, {size - 1}, {1, size / 2}, {size / 7, size / 3, size - 9}, {31, 32, 39}};
  for (std::size_t turn = 0; turn < turns.size(); ++turn) {
    operands<T> given = turn % 2 == 0 ? subject.plain_operands() : subject.full_operands();
    for (const index_t item : turns[turn]) {
      given.x[item] =
          static_cast<decltype(std::real(T{}))>(poisons[(turn + item) % poisons.size()]);
    }
    EXPECT_TRUE(subject.multiplies(given)) << "turn " << turn;
  }
  operands<T> given = subject.plain_operands();
  std::ranges::fill(given.x, T(INFINITY));
  EXPECT_TRUE(subject.multiplies(given)) << "all infinite";
}

TYPED_TEST(non_finite_test, in_x_they_reach_only_the_rows_that_use_them) {
  const auto check = [](auto& subject, const auto& each) {
    if (each.is_skerrys()) expect_poisoned_x(subject);
  };
  for_each_showcase<double>(this->on(), check);
  for_each_showcase<std::complex<float>>(this->on(), check);
}

TYPED_TEST(non_finite_test, in_the_values_they_reach_only_the_rows_that_use_them) {
  for_each_showcase<double>(this->on(), [](auto& subject, const showcase<double>& each) {
    if (!each.is_skerrys()) return;
    for (std::size_t matrix = 0; matrix < each.given.matrices.size(); ++matrix) {
      problem<double> given = each.given;
      std::vector<double>& values = given.matrices[matrix].values;
      values.front() = poisons[0];
      values[values.size() / 2] = poisons[1];
      values.back() = poisons[2];
      subject.update(given);
      EXPECT_TRUE(subject.multiplies()) << "matrix " << matrix;
    }
  });
}

TYPED_TEST(non_finite_test, stored_zeros_of_either_sign_multiply_them) {
  for (const showcase<double>& each : showcases<double>(/*with_cusparse=*/false)) {
    SCOPED_TRACE(each.name);
    problem<double> zeros = each.given;
    for (host_matrix<double>& matrix : zeros.matrices) {
      for (double& value : matrix.values) value *= 0;
    }
    planned from_the_start(this->on(), zeros, each.options);
    expect_poisoned_x(from_the_start);
    planned updated(this->on(), each.given, each.options);
    updated.update(zeros);
    expect_poisoned_x(updated);
  }
}

// Constraints 0 and 1 meet only at the fixed body 0, and constraint 3 holds nothing else.
pattern around_a_fixed_body() {
  return {9, {{0, 1, 2, 3, 4, 5}, {0, 1, 2, 6, 7, 8}, {6, 7, 8}, {0, 1, 2}}};
}

TYPED_TEST(non_finite_test, a_fixed_body_passes_nothing_on) {
  const pattern b = around_a_fixed_body();
  for (const problem<double>& given :
       {make::factored(b, 3), make::weighted(b, diagonal_blocks(9, {-3, 3, 3}))}) {
    planned subject(this->on(), given, {.layout = read_once});
    EXPECT_TRUE(subject.uses(name_of(read_once)));
    operands<double> poisoned = subject.plain_operands();
    poisoned.x[0] = poisons[0];
    poisoned.x[3] = infinity;
    EXPECT_TRUE(subject.multiplies(poisoned));
    const std::vector<double> y = subject.product(poisoned);
    EXPECT_TRUE(std::isnan(y[0]) && std::isfinite(y[1]) && std::isfinite(y[2]) && y[3] == 0);
  }
}

// The second stage multiplies the fixed body's zero by it.
TYPED_TEST(non_finite_test, an_infinite_entry_of_a_fixed_body_spoils_its_row_alone) {
  problem<double> given = make::factored(around_a_fixed_body(), 3);
  given.matrices.back().values.front() = infinity;
  planned subject(this->on(), given, {.layout = read_once});
  EXPECT_TRUE(subject.multiplies());
  EXPECT_TRUE(std::isnan(subject.product(subject.plain_operands()).front()));
}

// Each constraint holds one freedom of a body, so only M can carry a NaN from one to another.
TYPED_TEST(non_finite_test, entries_that_a_block_leaves_out_pass_nothing_on) {
  constexpr index_t size = 60;
  const pattern b = stacked(banded_rows(size, size, {0}), grouped_rows(3, 6, {1, 2}, size));
  pattern triangles = diagonal_blocks(size, {6});
  for (index_t row = 0; row < size; ++row) triangles.rows[row].resize(1 + row % 6);
  for (const pattern& m : {triangles, diagonal_blocks(size, {1, 1, 1, 3})}) {
    planned subject(this->on(), make::weighted(b, m), {.layout = read_once});
    EXPECT_TRUE(subject.uses(name_of(read_once)));
    expect_poisoned_x(subject);
  }
}

}  // namespace
}  // namespace skerry::test
