#include <datasets/chains.hpp>
#include <datasets/graphs.hpp>

#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <map>
#include <set>
#include <utility>
#include <vector>

namespace skerry::datasets {
namespace {

using position = std::pair<index_t, index_t>;
using matrix = csr_matrix<double, cpu>;

std::map<position, double> entries_of(const matrix& m) {
  std::map<position, double> entries;
  for (index_t row = 0; row < m.rows; ++row) {
    for (int i = m.offsets[row]; i < m.offsets[row + 1]; ++i) {
      entries[{row, m.column_indices[i]}] = m.values[i];
    }
  }
  return entries;
}

// For each row of `M_invD`, the widest relative spread of its ratios to the column of `D_T`.
double widest_ratio_spread(const generated_chain& chain) {
  const auto d_t = entries_of(chain.stages[1]);
  std::map<index_t, double> first_ratio;
  double widest = 0;
  for (const auto& [at, value] : entries_of(chain.stages[0])) {
    const double mirrored = d_t.at({at.second, at.first});
    if (mirrored == 0) continue;
    const double first = first_ratio.emplace(at.first, value / mirrored).first->second;
    widest = std::max(widest, std::abs(value / mirrored / first - 1));
  }
  return widest;
}

using every_chain = testing::TestWithParam<const char*>;
INSTANTIATE_TEST_SUITE_P(families, every_chain,
                         testing::Values("contacts:2", "contacts:5000", "contacts-general:777",
                                         "stencil:1", "stencil:26", "rmat:11", "grid:1"));

TEST_P(every_chain, is_the_same_on_any_thread_count) {
  const generated_chain one = generate_chain(cpu(1), GetParam());
  const generated_chain many = generate_chain(cpu(5), GetParam());
  EXPECT_TRUE(std::ranges::equal(one.x, many.x));
  ASSERT_EQ(one.stages.size(), many.stages.size());
  for (std::size_t k = 0; k < one.stages.size(); ++k) {
    EXPECT_TRUE(std::ranges::equal(one.stages[k].offsets, many.stages[k].offsets));
    EXPECT_TRUE(std::ranges::equal(one.stages[k].column_indices, many.stages[k].column_indices));
    EXPECT_TRUE(std::ranges::equal(one.stages[k].values, many.stages[k].values));
  }
}

TEST_P(every_chain, has_fitting_shapes_and_strictly_ascending_rows) {
  const generated_chain chain = generate_chain(cpu(3), GetParam());
  ASSERT_EQ(chain.names.size(), chain.stages.size());
  auto size = static_cast<index_t>(chain.x.size());
  for (const matrix& m : chain.stages) {
    ASSERT_EQ(m.columns, std::exchange(size, m.rows));
    ASSERT_EQ(m.offsets[m.rows], std::ssize(m.values));
    for (index_t row = 0; row < m.rows; ++row) {
      index_t previous = -1;
      for (int i = m.offsets[row]; i < m.offsets[row + 1]; ++i) {
        ASSERT_LT(previous, m.column_indices[i]);
        previous = m.column_indices[i];
      }
      ASSERT_LT(previous, m.columns);
    }
  }
}

TEST(contacts, own_three_rows_of_two_runs_of_six) {
  const generated_chain chain = generate_chain(cpu(3), "contacts:1000");
  const matrix& d_t = chain.stages[1];
  const int contacts = d_t.rows / 3;
  EXPECT_NEAR(contacts, 4400, 100);
  ASSERT_EQ(d_t.columns, 6000);
  for (int c = 0; c < contacts; ++c) {
    const std::array first{d_t.column_indices[12 * c], d_t.column_indices[12 * c + 6]};
    ASSERT_TRUE(first[0] % 6 == 0 && first[1] % 6 == 0);
    for (const int row : {c, contacts + 2 * c, contacts + 2 * c + 1}) {
      ASSERT_EQ(d_t.offsets[row], 12 * row);
      for (int k = 0; k < 12; ++k)
        ASSERT_EQ(d_t.column_indices[12 * row + k], first[k / 6] + k % 6);
    }
  }
}

TEST(contacts, have_orthonormal_frames_and_lever_arms_of_a_radius) {
  const generated_chain chain = generate_chain(cpu(3), "contacts:300");
  const matrix& d_t = chain.stages[1];
  const int contacts = d_t.rows / 3;
  const auto dot = [&](int row, int part, int other_row, int other_part) {
    const double* a = &d_t.values[12 * row + 3 * part];
    const double* b = &d_t.values[12 * other_row + 3 * other_part];
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  };
  for (int c = 0; c < contacts; ++c) {
    const std::array rows{c, contacts + 2 * c, contacts + 2 * c + 1};
    for (const int row : rows) {
      for (const int other : rows) ASSERT_NEAR(dot(row, 0, other, 2), row == other ? -1 : 0, 1e-12);
      // Spheres that spin the same way rub, so both torques have one direction.
      ASSERT_NEAR(dot(row, 1, row, 3), row == c ? 0 : 0.25, 0.03);
    }
  }
}

TEST(contacts, leave_only_the_floor_out_of_the_inverse_mass) {
  const generated_chain chain = generate_chain(cpu(3), "contacts:1000");
  constexpr int floor_rows = 6 * 10 * 10;
  const auto on_floor = std::ranges::count_if(chain.stages[1].column_indices,
                                              [](index_t column) { return column < floor_rows; });
  EXPECT_GT(on_floor, 0);
  EXPECT_EQ(chain.stages[0].offsets[floor_rows], 0);
  EXPECT_EQ(std::ssize(chain.stages[0].values), std::ssize(chain.stages[1].values) - on_floor);
}

TEST(contacts, factor_unless_general) {
  EXPECT_LT(widest_ratio_spread(generate_chain(cpu(3), "contacts:300")), 1e-15);
  EXPECT_GT(widest_ratio_spread(generate_chain(cpu(3), "contacts-general:300")), 0.5);
}

TEST(stencil, joins_exactly_the_points_within_one_step) {
  const auto entries = entries_of(generate_chain(cpu(3), "stencil:5").stages[0]);
  for (int a = 0; a < 125; ++a) {
    for (int b = 0; b < 125; ++b) {
      const auto near = [&](int stride) { return std::abs(a / stride % 5 - b / stride % 5) <= 1; };
      ASSERT_EQ(entries.contains({a, b}), near(1) && near(5) && near(25));
    }
  }
}

TEST(graph_matrix, has_an_entry_for_each_distinct_edge) {
  std::set<position> edges;
  for (const edge e : generate_graph(cpu(3), "rmat:9", 4).edges) edges.emplace(e.source, e.target);
  std::set<position> stored;
  for (const auto& [at, value] : entries_of(generate_chain(cpu(3), "rmat:9", 4).stages[0])) {
    stored.insert(at);
  }
  EXPECT_EQ(stored, edges);
}

}  // namespace
}  // namespace skerry::datasets
