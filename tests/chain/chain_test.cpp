// Chains in plain CSR, by each engine.
#include <skerry/chain.hpp>

#include "oracles/chain_reference.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"
#include "support/random_matrices.hpp"

#include <datasets/chains.hpp>

#include <cmath>
#include <limits>

namespace skerry::test {
namespace {

template <class B>
using chain_test = backend_test<B>;
TYPED_TEST_SUITE(chain_test, backends, backend_names);

template <backend B>
std::vector<chain_engine> engines() {
  if (std::same_as<B, cpu>) return {chain_engine::csr};
  return {chain_engine::csr, chain_engine::cusparse};
}

// Copies of host matrices on a back end, and the chain over them.
template <scalar T, backend B, offset Offset = std::int32_t>
struct resident_chain {
  resident_chain(const B& back_end, const std::vector<csr_matrix<T, cpu, Offset>>& originals,
                 chain_engine engine = chain_engine::automatic)
      : on(back_end),
        matrices(copies(back_end, originals)),
        plan(back_end, {matrices.begin(), matrices.end()}, {engine}) {}

  static auto copies(const B& back_end, const std::vector<csr_matrix<T, cpu, Offset>>& originals) {
    std::vector<csr_matrix<T, B, Offset>> result;
    result.reserve(originals.size());
    for (const auto& matrix : originals) result.push_back(to_backend(back_end, matrix.borrow()));
    return result;
  }

  // y starts as NaN, so a row that is never written shows.
  std::vector<T> times(const std::vector<T>& x) {
    auto y = to_backend(on, std::vector<T>(plan.rows(), T(NAN)));
    plan.apply(to_backend(on, x), y);
    return to_host(on, y);
  }

  B on;
  std::vector<csr_matrix<T, B, Offset>> matrices;
  chain<T, B> plan;
};

template <class... Matrix>
auto list_of(Matrix... matrices) {
  std::vector<std::common_type_t<Matrix...>> list;
  (list.push_back(std::move(matrices)), ...);
  return list;
}

template <scalar T, backend B, offset Offset>
void expect_product(const B& on, const std::vector<csr_matrix<T, cpu, Offset>>& matrices,
                    const std::vector<T>& x) {
  const auto reference = oracles::chain_reference<T>(cpu(), {matrices.begin(), matrices.end()}, x);
  for (const chain_engine engine : engines<B>()) {
    resident_chain resident(on, matrices, engine);
    EXPECT_EQ(oracles::first_wrong_row<T>(reference, resident.times(x)), std::nullopt)
        << resident.plan.stages().front().layout;
  }
}

template <scalar T, backend B, offset Offset>
void expect_product(const B& on, const std::vector<csr_matrix<T, cpu, Offset>>& matrices) {
  expect_product(on, matrices, random_values<T>(matrices.front().columns, 99));
}

constexpr index_t wide = 40'000;

std::vector<int> skewed_lengths() {
  std::mt19937 random(5);
  std::vector<int> lengths(3000);
  for (int& length : lengths) length = 6000 / static_cast<int>(1 + random() % 3000) - 2;
  return lengths;
}

// Row lengths for every lane count, and for each way that a row can lie across tiles.
std::vector<std::vector<int>> row_shapes() {
  std::vector<std::vector<int>> shapes{
      {}, {0}, {1}, {wide}, std::vector(20'000, 0), skewed_lengths()};
  for (const int length : {1, 4, 7, 12, 27, 50, 100, 300}) shapes.emplace_back(257, length);
  for (const int length : {1022, 1023, 1024, 1025, 16'383, 16'384})
    shapes.push_back({length, length, 0, 1});
  std::vector<int> dense_among_empty(5000);
  dense_among_empty[1] = dense_among_empty[2500] = dense_among_empty.back() = wide;
  shapes.push_back(dense_among_empty);
  return shapes;
}

template <scalar T, offset Offset, backend B>
void expect_every_row_shape(const B& on) {
  std::uint64_t seed = 0;
  for (const auto& lengths : row_shapes()) {
    SCOPED_TRACE(testing::Message() << "shape " << seed);
    expect_product(on, list_of(random_csr<T, Offset>(lengths, wide, ++seed)));
  }
}

TYPED_TEST(chain_test, rows_of_any_length_multiply_in_double) {
  expect_every_row_shape<double, std::int32_t>(this->on());
}
TYPED_TEST(chain_test, rows_of_any_length_multiply_in_float) {
  expect_every_row_shape<float, std::int64_t>(this->on());
}
TYPED_TEST(chain_test, rows_of_any_length_multiply_in_complex_double) {
  expect_every_row_shape<std::complex<double>, std::int64_t>(this->on());
}
TYPED_TEST(chain_test, rows_of_any_length_multiply_in_complex_float) {
  expect_every_row_shape<std::complex<float>, std::int32_t>(this->on());
}

TYPED_TEST(chain_test, rectangular_stages_apply_first_to_last) {
  std::vector<csr_matrix<double, cpu>> matrices;
  index_t columns = 90;
  for (const index_t rows : {700, 11, 1500, 64, 300}) {
    matrices.push_back(random_csr<double>(std::vector(rows, 5), columns, rows));
    columns = rows;
    expect_product(this->on(), matrices);
  }
}

TYPED_TEST(chain_test, a_chain_through_no_dimensions_gives_zeros) {
  const auto matrices = list_of(random_csr<double>({}, 2, 1), random_csr<double>({0, 0, 0}, 0, 2));
  for (const chain_engine engine : engines<TypeParam>()) {
    EXPECT_EQ(resident_chain(this->on(), matrices, engine).times({1, 2}), std::vector(3, 0.0));
  }
}

TYPED_TEST(chain_test, generated_workloads_multiply) {
  for (const char* spec : {"contacts:500", "contacts-general:500", "stencil:12", "rmat:11"}) {
    SCOPED_TRACE(spec);
    expect_product(this->on(), datasets::generate_chain(cpu(), spec).stages);
  }
}

TYPED_TEST(chain_test, nan_and_infinity_reach_only_the_rows_that_use_them) {
  auto x = random_values<double>(wide, 6);
  x[0] = std::numeric_limits<double>::quiet_NaN();
  x[77] = std::numeric_limits<double>::infinity();
  for (const auto& lengths : {std::vector(3000, 27), skewed_lengths()}) {
    const auto matrices = list_of(random_csr<double>(lengths, wide, 7));
    const auto reference = oracles::chain_reference<double>(cpu(), {matrices.front()}, x);
    EXPECT_EQ(
        oracles::first_wrong_row<double>(reference, resident_chain(this->on(), matrices).times(x)),
        std::nullopt);
  }
}

TYPED_TEST(chain_test, vectors_need_no_special_alignment) {
  const auto& on = this->on();
  const auto matrices = list_of(random_csr<float>(std::vector(500, 9), 300, 8));
  const auto padded_x = random_values<float>(301, 9);
  const auto reference =
      oracles::chain_reference<float>(cpu(), {matrices.front()}, std::span(padded_x).subspan(1));
  const auto x = to_backend(on, padded_x);
  for (const chain_engine engine : engines<TypeParam>()) {
    auto padded_y = to_backend(on, std::vector<float>(501, NAN));
    const auto y = padded_y.borrow().subview(1, 500);
    resident_chain(on, matrices, engine).plan.apply(x.borrow().subview(1, 300), y);
    EXPECT_EQ(oracles::first_wrong_row<float>(reference, to_host(on, y)), std::nullopt);
  }
}

TYPED_TEST(chain_test, every_plan_and_run_gives_the_same_bits) {
  const auto matrices = list_of(random_csr<float>(skewed_lengths(), wide, 10),
                                random_csr<float>(std::vector(2000, 20), 3000, 11));
  const auto x = random_values<float>(wide, 12);
  resident_chain first(this->on(), matrices);
  const auto y = first.times(x);
  EXPECT_EQ(first.times(x), y);
  // On the CPU this is another number of threads; on the GPU, another stream.
  const TypeParam other(std::same_as<TypeParam, cpu> ? 1 : 0);
  EXPECT_EQ(resident_chain(other, matrices).times(x), y);
}

TYPED_TEST(chain_test, what_does_not_fit_is_refused) {
  const auto& on = this->on();
  EXPECT_THAT([&] { (chain<double, TypeParam>(on, {})); }, is_refused("at least one matrix"));

  auto matrices = list_of(random_csr<double>({1, 2, 1}, 4, 1), random_csr<double>({1}, 2, 2));
  EXPECT_THAT([&] { resident_chain(on, matrices); },
              is_refused("stage 2 has 2 columns, but the stage before it has 3 rows"));
  matrices.back().column_indices[0] = 2;
  EXPECT_THAT([&] { resident_chain(on, matrices); }, is_refused("stage 2: entry 0 is in column 2"));

  matrices.pop_back();
  resident_chain resident(on, matrices);
  array<double, TypeParam> room(on, 8);
  const auto applying = [&](std::size_t x_size, std::size_t y_start, std::size_t y_size) {
    return [=, &resident, all = room.borrow()] {
      resident.plan.apply(all.subview(0, x_size), all.subview(y_start, y_size));
    };
  };
  EXPECT_THAT(applying(3, 4, 3), is_refused("x has 3 items, but the chain has 4 columns"));
  EXPECT_THAT(applying(4, 4, 4), is_refused("y has 4 items, but the chain has 3 rows"));
  EXPECT_THAT(applying(4, 3, 3), is_refused("x and y overlap"));
}

TEST(chain_engine_test, cusparse_needs_the_other_back_end) {
  EXPECT_THROW(
      resident_chain(cpu(), list_of(random_csr<double>({1}, 1, 1)), chain_engine::cusparse),
      backend_unavailable);
}

}  // namespace
}  // namespace skerry::test
