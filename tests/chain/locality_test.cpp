// What the planner makes of a poor order of rows, and of products that scatter their addends.
#include "chain/planned.hpp"
#include "support/backends.hpp"
#include "support/random_matrices.hpp"

#include <gmock/gmock.h>

namespace skerry::test {
namespace {

using enum chain_layout;
using make = problems<double>;

template <class B>
using locality_test = backend_test<B>;
TYPED_TEST_SUITE(locality_test, backends, backend_names);

// A shuffled mesh, with a hub, empty rows and rows that no other points to.
pattern untidy_mesh(index_t side) {
  const pattern shape = grid_rows(side, true);
  const index_t size = shape.columns;
  return squared(stacked(shape, scattered_rows({0, 3, size / 2, 0, 1}, size)));
}

TYPED_TEST(locality_test, the_rows_of_a_shuffled_mesh_are_grouped) {
  problem<double> given = make::single(untidy_mesh(150));
  planned subject(this->on(), given, {.layout = local_columns});
  EXPECT_TRUE(subject.uses("local-columns-grouped"));
  EXPECT_TRUE(subject.multiplies());
  planned again(TypeParam(std::same_as<TypeParam, cpu> ? 1 : 0), given, {.layout = local_columns});
  EXPECT_EQ(again.product(again.full_operands()), subject.product(subject.full_operands()));

  std::vector<double>& values = given.matrices.front().values;
  values = random_values<double>(values.size(), 8);
  EXPECT_TRUE(subject.update(given));
  EXPECT_TRUE(subject.multiplies());
}

TYPED_TEST(locality_test, rows_in_good_order_or_with_no_neighbourhoods_are_left_as_they_are) {
  for (const pattern& shape : {grid_rows(60), scattered_rows(std::vector(9000, 9), 9000)}) {
    planned subject(this->on(), make::single(shape), {.layout = local_columns});
    EXPECT_TRUE(subject.uses("[local-columns]"));
    EXPECT_TRUE(subject.multiplies());
  }
}

TYPED_TEST(locality_test, large_shuffled_meshes_are_grouped_unasked) {
  planned subject(this->on(), make::single(untidy_mesh(700)), {});
  EXPECT_TRUE(subject.uses("local-columns-grouped"));
  EXPECT_TRUE(subject.multiplies());
}

TYPED_TEST(locality_test, large_normal_equations_whose_addends_scatter_are_not_read_once) {
  const pattern rows = scattered_rows(std::vector(100'000, 12), 250'000);
  planned subject(this->on(), make::outer(rows), {});
  EXPECT_FALSE(subject.uses(name_of(read_once)));
  EXPECT_THAT(subject.plan().stages().front().reason, testing::HasSubstr("summing its addends"));
  EXPECT_TRUE(subject.multiplies());
}

}  // namespace
}  // namespace skerry::test
