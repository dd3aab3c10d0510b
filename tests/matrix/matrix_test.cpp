#include <skerry/matrix.hpp>

#include "support/backends.hpp"
#include "support/errors.hpp"
#include "support/random_matrices.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace skerry::test {
namespace {

template <class B>
using matrix_test = backend_test<B>;
TYPED_TEST_SUITE(matrix_test, backends, backend_names);

template <scalar T>
using entries = std::vector<std::tuple<index_t, index_t, T>>;

template <scalar T>
entries<T> random_entries(index_t rows, index_t columns, int count, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  entries<T> result;
  for (const T value : random_values<T>(count, seed)) {
    // A tenth of the entries crowd into the last row.
    const auto row = random() % 10 == 0 ? rows - 1 : static_cast<index_t>(random() % rows);
    result.emplace_back(row, static_cast<index_t>(random() % columns), value);
  }
  return result;
}

template <scalar T>
entries<T> sorted_and_summed(const entries<T>& input) {
  std::map<std::pair<index_t, index_t>, T> sums;
  for (const auto& [row, column, value] : input) {
    const auto [sum, is_new] = sums.try_emplace({row, column}, value);
    if (!is_new) sum->second += value;
  }
  entries<T> result;
  for (const auto& [at, sum] : sums) result.emplace_back(at.first, at.second, sum);
  return result;
}

template <scalar T, backend B>
coo_matrix<T, B> upload(const B& on, index_t rows, index_t columns, const entries<T>& input) {
  std::vector<index_t> row_indices;
  std::vector<index_t> column_indices;
  std::vector<T> values;
  for (const auto& [row, column, value] : input) {
    row_indices.push_back(row);
    column_indices.push_back(column);
    values.push_back(value);
  }
  return to_backend(on, coo_view<T, cpu>{rows, columns, row_indices, column_indices, values});
}

template <scalar T, backend B, offset Offset>
entries<T> download(const B& on, const csr_matrix<T, B, Offset>& matrix) {
  const auto offsets = to_host(on, matrix.offsets);
  const auto columns = to_host(on, matrix.column_indices);
  const auto values = to_host(on, matrix.values);
  EXPECT_EQ(offsets.front(), 0);
  EXPECT_EQ(offsets.back(), std::ssize(values));
  entries<T> result;
  for (index_t row = 0; row < matrix.rows; ++row) {
    for (Offset i = offsets.at(row); i < offsets.at(row + 1); ++i) {
      result.emplace_back(row, columns.at(i), values.at(i));
    }
  }
  return result;
}

template <scalar T, offset Offset, backend B>
void expect_conversions(const B& on, index_t rows, index_t columns, entries<T> input) {
  const auto csr = to_csr<Offset>(on, upload(on, rows, columns, input).borrow());
  const auto expected = sorted_and_summed(input);
  EXPECT_EQ(download(on, csr), expected);
  if constexpr (std::same_as<B, cpu>) {
    EXPECT_EQ(download(on, to_csr<Offset>(on, upload(on, rows, columns, input))), expected);
    EXPECT_EQ(download(on, to_csr<Offset>(on, upload(on, rows, columns, expected))), expected);
  }
  EXPECT_EQ(download(on, to_csr<Offset>(on, to_coo(on, csr.borrow()).borrow())), expected);

  const auto transposed = transpose(on, csr.borrow());
  for (auto& [row, column, value] : input) std::swap(row, column);
  EXPECT_EQ(std::pair(transposed.rows, transposed.columns), std::pair(columns, rows));
  EXPECT_EQ(download(on, transposed), sorted_and_summed(input));
}

TYPED_TEST(matrix_test, conversions_sort_and_sum_in_input_order) {
  for (const auto& [rows, columns, count] : {std::tuple{0, 0, 0},
                                             {0, 5, 0},
                                             {5, 0, 0},
                                             {4, 4, 0},
                                             {1, 1, 9},
                                             {1, 700, 900},
                                             {700, 1, 900},
                                             {37, 53, 4000},
                                             {3000, 2049, 60'000},
                                             {300'000, 70'000, 20'000}}) {
    SCOPED_TRACE(testing::Message() << rows << " x " << columns);
    expect_conversions<double, std::int32_t>(this->on(), rows, columns,
                                             random_entries<double>(rows, columns, count, 1));
  }
}

TYPED_TEST(matrix_test, every_scalar_and_offset_converts) {
  using std::complex;
  expect_conversions<float, std::int64_t>(this->on(), 40, 30,
                                          random_entries<float>(40, 30, 900, 2));
  expect_conversions<complex<float>, std::int32_t>(this->on(), 40, 30,
                                                   random_entries<complex<float>>(40, 30, 900, 3));
  expect_conversions<complex<double>, std::int64_t>(
      this->on(), 40, 30, random_entries<complex<double>>(40, 30, 900, 4));
}

TYPED_TEST(matrix_test, input_in_row_or_column_order_converts_alike) {
  auto input = random_entries<double>(900, 5000, 40'000, 5);
  std::ranges::stable_sort(input, {}, [](const auto& entry) { return std::get<1>(entry); });
  expect_conversions<double, std::int32_t>(this->on(), 900, 5000, input);
  std::ranges::stable_sort(input, {}, [](const auto& entry) { return std::get<0>(entry); });
  expect_conversions<double, std::int32_t>(this->on(), 900, 5000, input);
}

TYPED_TEST(matrix_test, stored_zeros_and_the_last_possible_column_are_kept) {
  const entries<double> input{
      {1, max_dimension - 1, 2.0}, {0, 3, 0.0}, {1, max_dimension - 1, -2.0}};
  const auto csr = to_csr(this->on(), upload(this->on(), 2, max_dimension, input).borrow());
  EXPECT_EQ(download(this->on(), csr), (entries<double>{{0, 3, 0.0}, {1, max_dimension - 1, 0.0}}));
}

TYPED_TEST(matrix_test, an_index_outside_the_matrix_is_named) {
  const auto& on = this->on();
  const auto below = upload<double>(on, 3, 2, {{0, 0, 1}, {-1, 0, 1}, {7, 0, 1}});
  EXPECT_THAT([&] { to_csr(on, below.borrow()); }, is_refused("entry 1 is in row -1"));
  const auto beyond = upload<double>(on, 3, 2, {{0, 2, 1}});
  EXPECT_THAT([&] { to_csr(on, beyond.borrow()); }, is_refused("entry 0 is in column 2"));
}

TYPED_TEST(matrix_test, malformed_offsets_are_named) {
  const auto& on = this->on();
  const auto transposing = [&](const std::vector<std::int32_t>& offsets) {
    return [&on, offsets] {
      const std::vector<index_t> columns{0, 1, 0};
      const std::vector<float> values{1, 2, 3};
      transpose(on, to_backend(on, csr_view<float, cpu>{2, 2, offsets, columns, values}).borrow());
    };
  };
  EXPECT_THAT(transposing({0, 3}), is_refused("one offset more"));
  EXPECT_THAT(transposing({1, 2, 3}), is_refused("offset 0 is 1"));
  EXPECT_THAT(transposing({0, 4, 3}), is_refused("offset 2 is 3"));
  EXPECT_THAT(transposing({0, 1, 2}), is_refused("offset 2 is 2"));
}

}  // namespace
}  // namespace skerry::test
