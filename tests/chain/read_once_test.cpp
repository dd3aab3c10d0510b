// B M B^T in one pass over B: where it is taken, and where it must not be.
#include "chain/showcases.hpp"
#include "support/backends.hpp"

#include <cmath>
#include <limits>
#include <map>

namespace skerry::test {
namespace {

using chain_layout::read_once;
using make = problems<double>;

template <class B>
using read_once_test = backend_test<B>;
TYPED_TEST_SUITE(read_once_test, backends, backend_names);

// Constraints of `height` rows on bodies of `freedoms` columns. They hold none, one, two or more
// bodies; body 0 is in 150 of them, and the last body in none.
pattern constraints(int height, int freedoms) {
  constexpr int bodies = 90;
  std::vector<int> counts(140, 2);
  counts.insert(counts.end(), {0, 1, 1, 3, 0, 4, 40});
  pattern spokes = grouped_rows(height, freedoms, std::vector(150, 1), (bodies - 2) * freedoms);
  for (std::vector<index_t>& row : spokes.rows) {
    for (int k = 0; k < freedoms; ++k) row.push_back(row[k] + freedoms);
    for (int k = 0; k < freedoms; ++k) row[k] = k;
  }
  pattern shape = stacked(grouped_rows(height, freedoms, counts, (bodies - 1) * freedoms), spokes);
  shape.columns = bodies * freedoms;
  return with_rows_shuffled(shape);
}

template <backend B>
void expect_declined(const B& on, const problem<double>& given) {
  planned subject(on, given, {.layout = read_once});
  EXPECT_FALSE(subject.uses(name_of(read_once)));
  EXPECT_TRUE(subject.multiplies());
}

TYPED_TEST(read_once_test, bodies_of_every_size_are_read_once) {
  for (const int freedoms : {1, 2, 3, 4, 6}) {
    SCOPED_TRACE(freedoms);
    const pattern b = constraints(3, freedoms);
    expect_taken(this->on(), make::factored(b, 5 * freedoms), read_once);
    expect_taken(this->on(), make::weighted(b, diagonal_blocks(b.columns, {freedoms})), read_once);
  }
}

TYPED_TEST(read_once_test, large_sweep_of_every_body_and_form_in_every_type) {
  int trial = 0;
  for_each_type([&]<scalar T>(T /*zero*/, offset_width width) {
    for (const int freedoms : {1, 2, 3, 4, 6}) {
      const int height = 1 + trial++ % 6;
      SCOPED_TRACE(testing::Message() << height << " rows, bodies of " << freedoms);
      const pattern b = constraints(height, freedoms);
      for (const problem<T>& given :
           {problems<T>::outer(b), problems<T>::normal(b), problems<T>::factored(b, 5 * freedoms),
            problems<T>::weighted(b, diagonal_blocks(b.columns, {freedoms}))}) {
        expect_taken(this->on(), given, read_once, width);
      }
    }
  });
}

TYPED_TEST(read_once_test, blocks_of_mixed_sizes_are_read_once) {
  const pattern b = constraints(3, 6);
  for (const std::vector<int>& sizes : std::vector<std::vector<int>>{
           {1}, {1, 1, 1, 3}, {6, -6, 3, 3, 2, 4}, {5, 1}, {5}, {2, 5, 1, 4, 6, 3}}) {
    SCOPED_TRACE(testing::PrintToString(sizes));
    expect_taken(this->on(), make::weighted(b, diagonal_blocks(b.columns, sizes)), read_once);
  }
}

TYPED_TEST(read_once_test, a_factorisation_is_detected_across_a_middle_matrix) {
  const pattern b = constraints(3, 6);
  problem<double> given = make::factored(b, 12);
  given.matrices.push_back(make::filled(diagonal_blocks(b.columns, {3})));
  given.steps = {{0}, {2}, {1}};
  expect_taken(this->on(), given, read_once);
}

TYPED_TEST(read_once_test, a_middle_matrix_that_is_not_block_diagonal_is_declined) {
  const pattern b = constraints(3, 6);
  expect_declined(this->on(), make::weighted(b, banded_rows(b.columns, b.columns, {-1, 0, 1})));
  expect_declined(this->on(), make::weighted(b, diagonal_blocks(b.columns, {12})));
}

TYPED_TEST(read_once_test, normal_equations_are_read_once) {
  for (const pattern& a :
       {scattered_rows(std::vector(900, 7), 60), banded_rows(90, 400, {0, 1, 300}),
        scattered_rows(power_law_lengths(300, 600), 600)}) {
    expect_taken(this->on(), make::normal(a), read_once);
  }
}

// With an edge for each row of B, B^T W B is the weighted Laplacian, which sends constants to zero.
TYPED_TEST(read_once_test, a_graph_laplacian_is_read_once) {
  constexpr index_t vertices = 300;
  pattern edges = scattered_rows(std::vector(1000, 2), vertices - 1);
  for (index_t leaf = 1; leaf < 200; ++leaf) edges.rows.push_back({0, leaf});
  edges.columns = vertices;
  host_matrix<double> incidence = make::filled(edges);
  for (std::size_t i = 0; i < incidence.values.size(); ++i)
    incidence.values[i] = i % 2 == 0 ? 1 : -1;
  const host_matrix<double> weights = make::filled(diagonal_blocks(incidence.rows, {1}));
  planned laplacian(this->on(), problem<double>{{incidence, weights}, {{0}, {1}, {0, true}}},
                    {.layout = read_once});
  EXPECT_TRUE(laplacian.uses(name_of(read_once)));
  EXPECT_TRUE(laplacian.multiplies());
  operands<double> constant = laplacian.plain_operands();
  constant.x.assign(vertices, 3);
  EXPECT_EQ(laplacian.product(constant), std::vector(vertices, 0.0));
}

TYPED_TEST(read_once_test, stages_before_and_after_it_are_applied) {
  const pattern b = constraints(3, 6);
  const auto size = static_cast<index_t>(b.rows.size());
  problem<double> given = make::outer(b);
  given.matrices.push_back(make::filled(scattered_rows(std::vector(size, 3), 40)));
  given.matrices.push_back(make::filled(scattered_rows(std::vector(40, 50), size)));
  given.steps = {{1}, {0, true}, {0}, {2}};
  expect_taken(this->on(), given, read_once);
}

TYPED_TEST(read_once_test, one_pattern_with_other_values_is_not_one_matrix) {
  const pattern b = constraints(3, 6);
  expect_declined(this->on(), {{make::filled(b, 1), make::filled(b, 2)}, {{0, true}, {1}}});
}

TYPED_TEST(read_once_test, a_factorisation_is_detected_unasked_and_to_rounding) {
  problem<double> given = make::generated("contacts:200");
  std::vector<double>& values = given.matrices.front().values;
  for (std::size_t i = 0; i < values.size(); i += 5) values[i] = std::nextafter(values[i], 0);
  planned subject(this->on(), given, {});
  EXPECT_TRUE(subject.uses(name_of(read_once)));
  EXPECT_TRUE(subject.multiplies());
}

TYPED_TEST(read_once_test, a_factorisation_written_with_six_digits_is_declined) {
  problem<double> given = make::generated(crowded_contacts);
  for (host_matrix<double>& matrix : given.matrices) {
    for (double& value : matrix.values) value = std::round(value * 1e6) / 1e6;
  }
  expect_declined(this->on(), given);
}

TYPED_TEST(read_once_test, a_factorisation_whose_sums_would_leave_the_range_is_declined) {
  for (const int exponent : {-600, 600}) {
    problem<double> given = make::generated(crowded_contacts);
    for (double& value : given.matrices.front().values) value = std::ldexp(value, exponent);
    expect_declined(this->on(), given);
  }
}

TYPED_TEST(read_once_test, a_factorisation_that_is_wrong_in_one_value_is_declined) {
  const problem<double> exact = make::generated(crowded_contacts);
  const std::size_t entries = exact.matrices.front().values.size();
  for (const std::size_t entry : {std::size_t{0}, entries / 2, entries - 1}) {
    SCOPED_TRACE(entry);
    problem<double> given = exact;
    given.matrices.front().values[entry] *= 1 + 32 * std::numeric_limits<double>::epsilon();
    expect_declined(this->on(), given);
  }
}

TYPED_TEST(read_once_test, a_factorisation_that_is_wrong_in_one_position_is_declined) {
  const problem<double> exact = make::generated(crowded_contacts);
  // The last row belongs to a free body, which constraint 0 does not hold.
  const auto changed = [&](int entries, const auto& change) {
    problem<double> given = exact;
    host_matrix<double>& first = given.matrices.front();
    const int start = first.offsets[first.rows - 1];
    change(first.indices, first.values, start);
    first.offsets.back() += entries;
    return given;
  };
  const std::map<std::string, problem<double>> faults{
      {"missing", changed(-1,
                          [](auto& indices, auto& values, int /*start*/) {
                            indices.pop_back();
                            values.pop_back();
                          })},
      {"extra", changed(1,
                        [](auto& indices, auto& values, int start) {
                          indices.insert(indices.begin() + start, 0);
                          values.insert(values.begin() + start, 1);
                        })},
      {"moved", changed(0, [](auto& indices, auto& /*values*/, int start) { indices[start] = 0; })},
      {"one twice in place of another", changed(0, [](auto& indices, auto& values, int start) {
         indices[start + 1] = indices[start];
         values[start + 1] = values[start];
       })}};
  for (const auto& [name, given] : faults) {
    SCOPED_TRACE(name);
    expect_declined(this->on(), given);
  }
}

}  // namespace
}  // namespace skerry::test
