// Dictionaries of values and of rows: they lose nothing, and give way when new values do not fit.
#include "chain/kinds.hpp"
#include "chain/planned.hpp"
#include "support/backends.hpp"
#include "support/fibers.hpp"
#include "support/random_matrices.hpp"

#include <array>
#include <cmath>
#include <set>

namespace skerry::test {
namespace {

using enum chain_layout;

template <class B>
using dictionaries_test = backend_test<B>;
TYPED_TEST_SUITE(dictionaries_test, backends, backend_names);

template <scalar T>
problem<T> with_values(problem<T> given, int kinds, std::uint64_t seed = 3) {
  const std::vector<T> table = random_values<T>(kinds, seed);
  std::vector<T>& values = given.matrices.front().values;
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = table[i * 7919 % kinds];
  return given;
}

template <scalar T>
problem<T> uneven_rows() {
  return problems<T>::single(scattered_rows(power_law_lengths(900, 3000), 5000));
}

// The value of an entry follows from its distance to the diagonal.
template <scalar T>
problem<T> constant_stencil(const pattern& shape, float factor = 1) {
  problem<T> given = problems<T>::single(shape);
  host_matrix<T>& matrix = given.matrices.front();
  for (index_t row = 0; row < matrix.rows; ++row) {
    for (int i = matrix.offsets[row]; i < matrix.offsets[row + 1]; ++i) {
      matrix.values[i] = factor / static_cast<float>(2 * (matrix.indices[i] - row) + 3);
    }
  }
  return given;
}

template <scalar T, backend B>
void expect_each_width_of_code(const B& on) {
  for (const chain_layout layout : {power_law, local_columns, entry_stream}) {
    for (const int kinds : {1, 2, 256, 257}) {
      SCOPED_TRACE(testing::Message() << name_of(layout) << " with " << kinds << " values");
      planned subject(on, with_values(uneven_rows<T>(), kinds), {.layout = layout});
      const bool fits = kinds <= 256 || layout != local_columns || std::same_as<B, cpu>;
      EXPECT_EQ(bool(subject.uses(kinds == 1 ? "-constant" : "-coded")), fits);
      EXPECT_TRUE(subject.multiplies());
    }
  }
}

TYPED_TEST(dictionaries_test, few_values_are_coded_in_every_stream) {
  expect_each_width_of_code<double>(this->on());
}

TYPED_TEST(dictionaries_test, large_sweep_of_codes_in_the_other_scalars) {
  expect_each_width_of_code<float>(this->on());
  expect_each_width_of_code<std::complex<float>>(this->on());
  expect_each_width_of_code<std::complex<double>>(this->on());
}

TYPED_TEST(dictionaries_test, values_that_differ_in_their_last_bit_stay_apart) {
  const double next = std::nextafter(1.0, 2.0);
  const problem<double> given{{{3, 1, {0, 1, 2, 3}, {0, 0, 0}, {1, next, 1}}}, {{0}}};
  planned subject(this->on(), given, {.layout = entry_stream});
  EXPECT_TRUE(subject.uses("-coded"));
  operands<double> one = subject.plain_operands();
  one.x = {1};
  EXPECT_EQ(subject.product(one), (std::vector{1.0, next, 1.0}));
}

TYPED_TEST(dictionaries_test, new_values_keep_the_plan_for_as_long_as_they_fit) {
  const problem<double> shape = uneven_rows<double>();
  planned subject(this->on(), with_values(shape, 1), {.layout = entry_stream});
  struct change {
    int kinds;
    bool keeps;
    const char* layout;
  };
  std::uint64_t seed = 10;
  for (const change each : {change{1, true, "-constant]"},
                            {5, false, "-coded]"},
                            {256, true, "-coded]"},
                            {300, false, "-coded]"},
                            {512, true, "-coded]"},
                            {20'000, false, "stream]"},
                            {1, true, "stream]"}}) {
    SCOPED_TRACE(each.kinds);
    EXPECT_EQ(subject.update(with_values(shape, each.kinds, ++seed)), each.keeps);
    EXPECT_TRUE(subject.uses(each.layout));
    EXPECT_TRUE(subject.multiplies());
  }
}

TYPED_TEST(dictionaries_test, an_infinite_value_does_not_reach_empty_rows) {
  problem<double> given{{{3, 1, {0, 0, 1, 1}, {0}, {2}}}, {{0}}};
  planned subject(this->on(), given, {.layout = entry_stream});
  given.matrices.front().values = {INFINITY};
  EXPECT_FALSE(subject.update(given));
  operands<double> one = subject.plain_operands();
  one.x = {1};
  EXPECT_EQ(subject.product(one), (std::vector<double>{0, INFINITY, 0}));
}

TYPED_TEST(dictionaries_test, constant_stencils_of_any_shape_are_dictionaries_of_rows) {
  pattern alternating = banded_rows(1000, 1000, {-2, 0, 5});
  for (int row = 0; row < 1000; row += 2) alternating.rows[row].clear();
  for (const pattern& shape :
       {grid_rows(50), grid_rows(129), alternating, banded_rows(1500, 700, {-800, -1, 0, 3}),
        banded_rows(513, 3000, {0, 1, 2400, 2487})}) {
    expect_taken(this->on(), constant_stencil<double>(shape), row_dictionary);
    expect_taken(this->on(), constant_stencil<std::complex<float>>(shape), row_dictionary,
                 offset_width::wide);
  }
}

TYPED_TEST(dictionaries_test, a_row_that_is_multiplied_as_its_neighbours_keeps_no_trace_of_it) {
  planned subject(this->on(), constant_stencil<double>(grid_rows(70)), {.layout = row_dictionary});
  operands<double> given = subject.plain_operands();
  for (std::size_t i = 0; i < given.x.size(); i += 70) given.x[i] = NAN;
  EXPECT_TRUE(subject.multiplies(given));
}

TYPED_TEST(dictionaries_test, large_stencils_are_planned_anew_only_when_their_rows_part) {
  const pattern shape = grid_rows(400);
  planned subject(this->on(), constant_stencil<double>(shape), {});
  EXPECT_TRUE(subject.uses(name_of(row_dictionary)));
  problem<double> changed = constant_stencil<double>(shape, 3);
  EXPECT_TRUE(subject.update(changed));
  EXPECT_TRUE(subject.multiplies());
  changed.matrices.front().values[777'777] += 1;
  EXPECT_FALSE(subject.update(changed));
  EXPECT_TRUE(subject.uses(name_of(row_dictionary)));
  EXPECT_TRUE(subject.multiplies());
  EXPECT_FALSE(subject.update(problems<double>::single(shape)));
  EXPECT_FALSE(subject.uses(name_of(row_dictionary)));
  EXPECT_TRUE(subject.multiplies());
}

// Whether fibers that add items with one hash agree on a slot for each, which one of them claimed.
template <class Atomics>
bool fibers_agree_on_slots(std::uint64_t seed) {
  constexpr std::uint32_t items = 6;
  std::array<std::uint32_t, 32> slots{};
  std::set<std::pair<std::uint32_t, std::uint32_t>> found;
  std::uint32_t claims = 0;
  run_fibers(4, seed, [&](int fiber) {
    for (std::uint32_t i = 0; i < items; ++i) {
      const std::uint32_t item = 1 + (i + fiber) % items;
      const auto is_same = [&](std::uint32_t other) { return other == item; };
      const auto own =
          detail::claim_slot(slots.data(), slots.size(), ~0ULL, item, is_same, Atomics());
      found.emplace(item, own.slot);
      claims += own.is_new ? 1 : 0;
    }
  });
  return claims == items && found.size() == items;
}

TEST(hash_sets, racing_threads_give_each_item_one_slot) {
  int torn = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    EXPECT_TRUE(fibers_agree_on_slots<yielding_atomics>(seed)) << seed;
    torn += fibers_agree_on_slots<torn_compare_exchange>(seed) ? 0 : 1;
  }
  EXPECT_GT(torn, 0) << "the trials would not find a race";
}

}  // namespace
}  // namespace skerry::test
