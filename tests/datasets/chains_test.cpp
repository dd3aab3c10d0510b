#include <datasets/chains.hpp>
#include <datasets/graphs.hpp>

#include "support/errors.hpp"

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
                                         "contacts:2,joints=100,hubs=1",
                                         "contacts:9,hubs=4,joints=50",
                                         "contacts-general:5000,joints=5,hubs=3", "stencil:1",
                                         "stencil:26", "rmat:11", "grid:1"));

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

TEST(contacts, mirror_every_entry_of_a_free_body_with_joints_and_hubs) {
  const generated_chain chain = generate_chain(cpu(3), "contacts:343,joints=20,hubs=3");
  EXPECT_LT(widest_ratio_spread(chain), 1e-15);
  constexpr int floor_rows = 6 * 7 * 7;
  EXPECT_EQ(chain.stages[0].offsets[floor_rows], 0);
  EXPECT_EQ(std::ssize(chain.stages[0].values),
            std::ranges::count_if(chain.stages[1].column_indices,
                                  [](index_t column) { return column >= floor_rows; }));
}

TEST(joints, follow_the_contacts_in_rows_of_every_shape) {
  const matrix plain = std::move(generate_chain(cpu(3), "contacts:1000").stages[1]);
  const matrix d_t = std::move(generate_chain(cpu(3), "contacts:1000,joints=10").stages[1]);
  EXPECT_EQ(d_t.rows, plain.rows + (plain.rows + 9) / 10);
  EXPECT_TRUE(std::equal(plain.values.begin(), plain.values.end(), d_t.values.begin()));
  std::set<std::size_t> bodies_in_a_row;
  std::set<int> entries_of_a_body;
  for (index_t row = plain.rows; row < d_t.rows; ++row) {
    std::map<index_t, int> entries;
    for (int i = d_t.offsets[row]; i < d_t.offsets[row + 1]; ++i) {
      ++entries[d_t.column_indices[i] / 6];
    }
    bodies_in_a_row.insert(entries.size());
    for (const auto& [body, count] : entries) entries_of_a_body.insert(count);
  }
  EXPECT_THAT(bodies_in_a_row, testing::ElementsAre(1, 2, 3));
  EXPECT_THAT(entries_of_a_body, testing::ElementsAre(3, 5, 6));
}

TEST(hubs, touch_thousands_and_one_of_several_is_fixed) {
  for (const int hubs : {0, 1, 3}) {
    const auto chain = generate_chain(cpu(3), "contacts:8000,hubs=" + std::to_string(hubs));
    std::vector<int> entries(8000);
    for (const index_t column : chain.stages[1].column_indices) ++entries[column / 6];
    int crowded = 0;
    int fixed = 0;
    for (int body = 0; body < 8000; ++body) {
      if (entries[body] < 18 * 1999) continue;
      ++crowded;
      if (chain.stages[0].offsets[6 * body + 6] == 0) ++fixed;
    }
    EXPECT_EQ(crowded, hubs);
    EXPECT_EQ(fixed, hubs > 1 ? 1 : 0);
  }
}

TEST(contact_options, come_in_any_order_and_are_refused_with_the_cause) {
  for (const char* text : {"contacts:90,joints=2,hubs=3", "contacts-general:90,hubs=3,joints=2"}) {
    const spec parsed = parse_chain_spec(text);
    EXPECT_EQ((std::array{parsed.size, parsed.joints, parsed.hubs}),
              (std::array<std::int64_t, 3>{90, 2, 3}));
  }
  const std::map<std::string, std::string> causes{
      {"contacts:90,", "the options are joints=P and hubs=H"},
      {"contacts:90,joint=2", "the options are joints=P and hubs=H"},
      {"contacts:90,joints", "joints=P, a percentage, needs a whole number from 0 to 100"},
      {"contacts:90,joints=2%", "from 0 to 100"},
      {"contacts:90,joints=101", "from 0 to 100"},
      {"contacts:90,hubs=46", "hubs=H needs a whole number from 0 to 45"},
      {"contacts:90,hubs=1,hubs=1", "hubs is given twice"},
      {"contacts:joints=2", "contacts:N needs a whole number"},
      {"contacts:13000000,joints=50", "at most 2^31 - 1 entries"},
      {"stencil:9,hubs=1", "stencil:W needs a whole number"}};
  for (const auto& cause : causes) {
    EXPECT_THAT([&] { parse_chain_spec(cause.first); }, test::is_refused(cause.second));
  }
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
