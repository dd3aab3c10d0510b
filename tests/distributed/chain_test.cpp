#include <datasets/chains.hpp>
#include <skerry/distributed/chain.hpp>

#include "distributed/world.hpp"
#include "oracles/chain_reference.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"
#include "support/random_matrices.hpp"

#include <gmock/gmock.h>

#include <numeric>

namespace skerry::test {
namespace {

const cpu& host() { return shared_backend<cpu>(); }

template <scalar T>
distributed::row_block<T> block_of(const csr_matrix<T, cpu>& whole) {
  const coo_matrix<T, cpu> entries = to_coo(host(), whole.borrow());
  return distributed::to_row_block<T>(
      world(), host(),
      {whole.rows, whole.columns, uneven_share<index_t>(entries.row_indices),
       uneven_share<index_t>(entries.column_indices), uneven_share<T>(entries.values)});
}

template <scalar T>
std::vector<T> part_of(const std::vector<T>& whole, std::int64_t count) {
  const auto first = whole.begin() + sum_before_this_rank(count);
  return {first, first + count};
}

template <class B>
class distributed_chain : public backend_test<B> {
 protected:
  using backend_test<B>::on;

  // A square chain gets a diagonal too. Returns how many entries each stage exchanges.
  template <scalar T>
  static std::vector<std::int64_t> expect_product(const std::vector<csr_matrix<T, cpu>>& whole) {
    std::vector<csr_matrix<T, cpu, std::int64_t>> blocks(whole.size());
    for (std::size_t k = 0; k < whole.size(); ++k) blocks[k] = block_of(whole[k]).matrix;
    const bool is_square = whole.front().columns == whole.back().rows;
    const auto x = random_values<T>(whole.front().columns, 1);
    const auto old_y = random_values<T>(whole.back().rows, 2);
    const auto diagonal = random_values<T>(is_square ? x.size() : 0, 3);
    const index_t rows = blocks.back().rows;
    const auto columns = is_square ? rows : static_cast<index_t>(uneven_share<T>(x).size());
    distributed::chain<T, B> plan(world(), on(), {blocks.begin(), blocks.end()}, columns);
    blocks.clear();

    const auto own_x = to_backend(on(), part_of(x, plan.own_columns()));
    const auto own_diagonal = to_backend(on(), part_of(diagonal, is_square ? rows : 0));
    const auto apply = [&] {
      auto y = to_backend(on(), part_of(old_y, plan.own_rows()));
      plan.apply(own_x, y, {.alpha = 2, .beta = -1, .diagonal = own_diagonal});
      return to_host(on(), y);
    };
    const std::vector<T> y = apply();
    const auto reference =
        oracles::chain_reference<T>(host(), {whole.begin(), whole.end()}, x,
                                    {.alpha = 2, .beta = -1, .diagonal = diagonal}, old_y);
    const auto first = reference.begin() + sum_before_this_rank(rows);
    EXPECT_EQ(oracles::first_wrong_row<T>({first, first + rows}, y), std::nullopt);
    EXPECT_TRUE(apply() == y) << "a second product has other bits";
    for (std::size_t k = 0; k < whole.size(); ++k) {
      EXPECT_EQ(plan.stages()[k].rows, whole[k].rows);
      EXPECT_EQ(plan.stages()[k].nonzeros, std::ssize(whole[k].values));
    }
    return plan.exchanged();
  }

  template <scalar T>
  static void expect_random_products() {
    std::vector<int> lengths(300);
    for (std::size_t row = 0; row < lengths.size(); ++row) lengths[row] = int(row * row % 9);
    lengths[17] = 200;
    std::vector<csr_matrix<T, cpu>> whole;
    whole.push_back(random_csr<T>(lengths, 200, 1));
    whole.push_back(random_csr<T>(std::vector(41, 7), 300, 2));
    expect_product(whole);
    whole.push_back(random_csr<T>(std::vector(200, 3), 41, 3));
    expect_product(whole);
  }
};
TYPED_TEST_SUITE(distributed_chain, backends, backend_names);

TYPED_TEST(distributed_chain, agrees_with_long_double_in_each_type) {
  this->template expect_random_products<float>();
  this->template expect_random_products<double>();
  this->template expect_random_products<std::complex<float>>();
  this->template expect_random_products<std::complex<double>>();
}

TYPED_TEST(distributed_chain, plans_structured_matrices) {
  for (const char* spec : {"contacts:2000", "stencil:24", "rmat:12"}) {
    SCOPED_TRACE(spec);
    this->expect_product(datasets::generate_chain(host(), spec).stages);
  }
}

TYPED_TEST(distributed_chain, has_fewer_rows_than_ranks_or_no_entries) {
  for (const std::vector<int>& lengths : {std::vector{1}, {0, 0, 0}, {}}) {
    std::vector<csr_matrix<double, cpu>> whole;
    whole.push_back(random_csr<double>(lengths, 1, 1));
    this->expect_product(whole);
  }
}

TYPED_TEST(distributed_chain, exchanges_only_the_entries_that_rows_need) {
  constexpr index_t size = 1000;
  std::vector<index_t> rows;
  std::vector<index_t> columns;
  for (index_t row = 0; row < size; ++row) {
    for (index_t column = std::max(row - 1, 0); column < std::min(row + 2, size); ++column) {
      rows.push_back(row);
      columns.push_back(column);
    }
  }
  const auto values = random_values<double>(rows.size(), 4);
  std::vector<csr_matrix<double, cpu>> tridiagonal;
  tridiagonal.push_back(to_csr(host(), coo_view<double, cpu>{size, size, rows, columns, values}));
  EXPECT_THAT(this->expect_product(tridiagonal), testing::ElementsAre(2 * (world().size() - 1)));
}

TYPED_TEST(distributed_chain, refuses_on_every_rank_what_one_was_given) {
  using chain = distributed::chain<double, TypeParam>;
  const auto block = block_of(random_csr<double>(std::vector(50, 2), 50, 1)).matrix;
  const int odd_one = is_last_rank() ? 1 : 0;
  EXPECT_THAT([&] { chain(world(), this->on(), {block}, block.rows + odd_one); },
              is_refused("has 50 columns, but the ranks have 51"));
  EXPECT_THAT([&] { chain(world(), this->on(), {transposed(block)}, block.rows); },
              is_refused("transposed"));

  chain plan(world(), this->on(), {block}, block.rows);
  array<double, TypeParam> x(this->on(), block.rows);
  array<double, TypeParam> y(this->on(), block.rows + odd_one);
  EXPECT_THAT([&] { plan.apply(x, y); }, is_refused("y has"));
  EXPECT_THAT([&] { plan.apply(x, x); }, is_refused("overlaps"));
}

TEST(row_blocks, have_about_equal_numbers_of_entries_however_long_the_rows) {
  std::vector<int> lengths(40'000);
  for (std::size_t row = 0; row < lengths.size(); ++row) lengths[row] = row < 2000 ? 200 : 1;
  const auto whole = random_csr<double>(lengths, 1000, 1);
  const auto [first_row, block] = block_of(whole);
  EXPECT_EQ(first_row, sum_before_this_rank(block.rows));
  EXPECT_EQ(block.offsets[block.rows],
            whole.offsets[first_row + block.rows] - whole.offsets[first_row]);
  const double fair = double(whole.values.size()) / world().size();
  EXPECT_NEAR(double(block.values.size()), fair, fair / 20);
}

TEST(row_blocks, refuse_an_index_outside_the_matrix) {
  const std::vector<index_t> indices{world().rank() == 0 ? 3 : 0};
  const std::vector values{1.0};
  EXPECT_THAT(
      [&] { distributed::to_row_block<double>(world(), host(), {3, 9, indices, indices, values}); },
      is_refused("row 3"));
}

}  // namespace
}  // namespace skerry::test
