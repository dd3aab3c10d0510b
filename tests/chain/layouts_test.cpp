// Each layout of one matrix, forced, on the shapes where it changes path and on those it ill suits.
#include "chain/showcases.hpp"
#include "support/backends.hpp"

#include <array>
#include <map>
#include <random>

namespace skerry::test {
namespace {

using enum chain_layout;

template <class B>
using layouts_test = backend_test<B>;
TYPED_TEST_SUITE(layouts_test, backends, backend_names);

constexpr std::array single_layouts{tiles,         offset_lists, power_law,
                                    local_columns, entry_stream, row_dictionary};
constexpr std::array heights{1, 2, 3, 4, 6};

using named_patterns = std::map<std::string, pattern>;

template <scalar T, backend B>
void expect_all_taken(const B& on, const named_patterns& shapes, chain_layout layout,
                      offset_width width = offset_width::narrow) {
  for (const auto& [name, shape] : shapes) {
    SCOPED_TRACE(name);
    expect_taken(on, problems<T>::single(shape), layout, width);
  }
}

// Runs in a row: few, then either side of one and of two warps of tiles, whatever a tile holds.
std::vector<int> run_counts() {
  std::vector<int> counts{0, 200, 400};
  for (int count = 1; count < 40; ++count) counts.push_back(1 + count % 7);
  for (const int edge : {16, 32, 64, 96, 128})
    counts.insert(counts.end(), {edge - 1, edge, edge + 1});
  return counts;
}

template <scalar T, backend B>
void expect_every_tile(const B& on, offset_width width) {
  for (const int height : heights) {
    for (const int run : heights) {
      SCOPED_TRACE(testing::Message() << height << " rows, runs of " << run);
      const pattern shape = with_rows_shuffled(grouped_rows(height, run, run_counts(), 6000));
      planned<T, B> subject(on, problems<T>::single(shape), {.layout = tiles}, width);
      // No tile of four rows has runs of three, and two rows with such runs take fewer bytes.
      const int taken = height == 4 && run % 3 == 0 ? 2 : height;
      EXPECT_TRUE(subject.uses("tiles-" + std::to_string(taken) + 'x'));
      EXPECT_TRUE(subject.multiplies());
    }
  }
}

named_patterns uneven_groups() {
  const std::vector<int> pairs(60, 2);
  pattern mixed = scattered_rows({0, 3, 500, 1}, 600);
  for (const int height : {2, 3, 4, 5, 6, 7, 13}) {
    mixed = stacked(mixed, grouped_rows(height, 1 + height % 4, pairs, 600));
  }
  return {{"mixed heights", with_rows_shuffled(mixed)},
          {"one group", grouped_rows(6, 6, {1}, 6)},
          {"all rows alike", grouped_rows(100, 1, {50}, 50)},
          {"a run ends the columns", grouped_rows(3, 4, {1, 2, 3, 3, 2}, 12)},
          {"unsorted", with_unsorted_duplicates(grouped_rows(3, 6, pairs, 600))}};
}

named_patterns bands() {
  pattern gapped = banded_rows(200, 200, {-9, -1, 0, 1, 9});
  for (int row = 0; row < 200; row += 7) gapped.rows[row].pop_back();
  for (int row = 64; row < 101; ++row) gapped.rows[row].clear();
  return {{"one row", banded_rows(1, 9, {0, 1, 8})},
          {"one column", banded_rows(3, 1, {-2, -1, 0})},
          {"a row short of a slice", banded_rows(31, 31, {-1, 0, 1})},
          {"a row past a slice", banded_rows(33, 33, {-1, 0, 1})},
          {"tall", banded_rows(300, 70, {-230, -100, -1, 0, 5})},
          {"wide", banded_rows(70, 3000, {0, 1, 1000, 2930, 2990})},
          {"gaps and empty rows", gapped},
          {"scattered rows among them",
           stacked(banded_rows(320, 900, {0, 2, 3}), scattered_rows(std::vector(50, 30), 900))}};
}

named_patterns skewed_rows() {
  constexpr index_t columns = 60'000;
  std::vector<int> edges;
  for (const int edge : {8, 256, 512, 1024, 2048}) {
    edges.insert(edges.end(), {edge, edge - 1, 0, 1, edge + 1, 0, 0, edge - 1});
  }
  std::vector<int> among_empty(3000);
  among_empty[1] = among_empty[1500] = among_empty.back() = 700;
  return {{"one entry", scattered_rows({1}, 1)},
          {"rows that end at the edges of shares", scattered_rows(edges, 3000)},
          {"an entry in each row", scattered_rows(std::vector(1025, 1), 50)},
          {"long rows among empty ones", scattered_rows(among_empty, 700)},
          {"more columns in use than stay close",
           scattered_rows(power_law_lengths(2000, 20'000), columns)},
          {"unsorted", with_unsorted_duplicates(scattered_rows(power_law_lengths(300, 900), 900))}};
}

named_patterns awkward_shapes() {
  std::vector<int> one_dense(70, 2);
  one_dense[33] = 3000;
  return {{"no rows or columns", {}},
          {"no rows", {5, {}}},
          {"no columns", scattered_rows({0, 0, 0}, 0)},
          {"no entries", scattered_rows(std::vector(70, 0), 70)},
          {"one entry", scattered_rows({1}, 1)},
          {"one dense row", scattered_rows(one_dense, 3000)},
          {"an unsorted band", with_unsorted_duplicates(banded_rows(70, 70, {-1, 0, 1}))},
          {"one column over and over", {2, {std::vector(70, 1), {0, 0}, {0, 0}}}}};
}

// A few stretches of rows, each of a kind that some layout is made for.
pattern random_pattern(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  pattern shape{6 + below(900), {}};
  for (int stretch = below(4); stretch >= 0; --stretch) {
    const int rows = 1 + below(90);
    const int run = 1 + below(6);
    const int most = 1 + below(shape.columns / run);
    const std::array kinds{
        grouped_rows(1 + below(7), run, std::vector(rows, 1 + most % 4), 24 + shape.columns),
        grouped_rows(1 + below(7), run, power_law_lengths(rows, most), shape.columns),
        banded_rows(rows, shape.columns, {-1 - below(9), 0, 1 + below(9), 10 + most}),
        scattered_rows(std::vector(rows, 0), shape.columns)};
    shape = stacked(shape, kinds[below(kinds.size())]);
  }
  if (below(3) == 0) shape = with_rows_shuffled(shape);
  return below(5) == 0 ? with_unsorted_duplicates(shape) : shape;
}

// For shapes that a layout may decline.
template <scalar T, backend B>
void expect_products(const B& on, const problem<T>& given, offset_width width) {
  for (const chain_layout layout : single_layouts) {
    EXPECT_TRUE((planned<T, B>(on, given, {.layout = layout}, width).multiplies()));
  }
}

template <scalar T, backend B>
void expect_awkward_shapes(const B& on, offset_width width) {
  for (const auto& [name, shape] : awkward_shapes()) {
    SCOPED_TRACE(name);
    expect_products(on, problems<T>::single(shape), width);
    EXPECT_TRUE(
        (planned<T, B>(on, problems<T>::outer(shape), {.layout = read_once}, width).multiplies()));
  }
}

TYPED_TEST(layouts_test, tiles_take_every_height_and_run) {
  expect_every_tile<double>(this->on(), offset_width::narrow);
}

TYPED_TEST(layouts_test, tiles_take_uneven_groups) {
  expect_all_taken<double>(this->on(), uneven_groups(), tiles);
}

TYPED_TEST(layouts_test, offset_lists_take_bands_of_any_shape) {
  expect_all_taken<double>(this->on(), bands(), offset_lists);
}

TYPED_TEST(layouts_test, the_streams_take_rows_of_any_length) {
  for (const chain_layout layout : {power_law, local_columns, entry_stream}) {
    expect_all_taken<double>(this->on(), skewed_rows(), layout);
  }
}

TYPED_TEST(layouts_test, rows_that_do_not_fit_are_planned_beside_those_that_do) {
  const pattern others = scattered_rows(std::vector(40, 30), 900);
  for (const auto& [layout, shape] :
       {std::pair(tiles, grouped_rows(6, 3, std::vector(200, 4), 900)),
        std::pair(offset_lists, banded_rows(640, 900, {0, 1, 2, 50, 51, 52}))}) {
    planned subject(this->on(), problems<double>::single(stacked(shape, others)),
                    {.layout = layout});
    EXPECT_TRUE(subject.uses(name_of(layout)));
    EXPECT_TRUE(subject.uses(" + "));
    EXPECT_TRUE(subject.multiplies());
  }
}

TYPED_TEST(layouts_test, every_layout_multiplies_awkward_shapes) {
  expect_awkward_shapes<double>(this->on(), offset_width::narrow);
}

TYPED_TEST(layouts_test, every_layout_multiplies_the_other_scalars) {
  const auto multiplies = [](auto& subject, const auto& /*each*/) {
    EXPECT_TRUE(subject.multiplies());
  };
  for_each_showcase<float>(this->on(), multiplies, offset_width::wide);
  for_each_showcase<std::complex<float>>(this->on(), multiplies);
  for_each_showcase<std::complex<double>>(this->on(), multiplies, offset_width::wide);
}

TYPED_TEST(layouts_test, large_sweep_of_every_shape_in_every_type) {
  const auto& on = this->on();
  const named_patterns groups = uneven_groups();
  const named_patterns banded = bands();
  const named_patterns skewed = skewed_rows();
  for_each_type([&]<scalar T>(T /*zero*/, offset_width width) {
    if (width == offset_width::wide) expect_every_tile<T>(on, width);
    expect_all_taken<T>(on, groups, tiles, width);
    expect_all_taken<T>(on, banded, offset_lists, width);
    expect_all_taken<T>(on, skewed, power_law, width);
    expect_all_taken<T>(on, skewed, local_columns, width);
    expect_awkward_shapes<T>(on, width);
  });
}

TYPED_TEST(layouts_test, large_sweep_of_random_shapes) {
  std::uint64_t seed = 0;
  for_each_type([&]<scalar T>(T /*zero*/, offset_width width) {
    for (int trial = 0; trial < 12; ++trial) {
      SCOPED_TRACE(testing::Message() << "seed " << ++seed);
      const pattern shape = random_pattern(seed);
      expect_products(this->on(), problems<T>::single(shape), width);
      const auto both_ways =
          trial % 2 == 0 ? problems<T>::outer(shape) : problems<T>::normal(shape);
      EXPECT_TRUE(planned(this->on(), both_ways, {.layout = read_once}, width).multiplies());
    }
  });
}

TYPED_TEST(layouts_test, a_power_of_a_matrix_follows_its_new_values) {
  problem<double> power = problems<double>::single(banded_rows(200, 200, {-1, 0, 1}));
  power.steps.resize(4, power.steps.front());
  planned subject(this->on(), power, {.layout = offset_lists});
  EXPECT_TRUE(subject.multiplies());
  for (double& value : power.matrices.front().values) value += 1;
  EXPECT_TRUE(subject.update(power));
  EXPECT_TRUE(subject.multiplies());
}

TYPED_TEST(layouts_test, large_generated_workloads_take_their_layouts_unasked) {
  const std::map<std::string, chain_layout> expected{
      {"contacts:40000,joints=2,hubs=2", read_once},
      {"contacts-general:60000,joints=2,hubs=2", tiles},
      {"stencil:60", offset_lists}};
  for (const auto& [spec, layout] : expected) {
    SCOPED_TRACE(spec);
    planned subject(this->on(), problems<double>::generated(spec), {});
    EXPECT_TRUE(subject.uses(name_of(layout)));
    EXPECT_TRUE(subject.multiplies());
  }
}

TYPED_TEST(layouts_test, large_sweep_of_generated_workloads) {
  for (const char* spec : {"contacts-general:300,joints=5,hubs=2", "stencil:11", "rmat:11"}) {
    SCOPED_TRACE(spec);
    expect_products(this->on(), problems<double>::generated(spec), offset_width::wide);
    expect_products(this->on(), problems<float>::generated(spec), offset_width::narrow);
  }
}

}  // namespace
}  // namespace skerry::test
