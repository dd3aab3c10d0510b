#include "read_graph.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <unordered_map>

namespace skerry::test {
namespace {

using table_row = std::map<std::string, std::string>;

struct vertex {
  std::vector<vertex*> neighbours;
  bool seen = false;
};

std::size_t flood(vertex& start) {
  std::vector<vertex*> found{&start};
  start.seen = true;
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (vertex* neighbour : found[next]->neighbours) {
      if (!std::exchange(neighbour->seen, true)) found.push_back(neighbour);
    }
  }
  return found.size();
}

// Breadth-first search over the names.
std::vector<std::size_t> component_sizes(const read_graph& graph) {
  std::unordered_map<std::string, vertex> vertices;
  const auto& [plain, left, right] = graph.summary.declared;
  for (const auto& [side, range] : {std::pair{"", plain}, {"L", left}, {"R", right}}) {
    for (std::int64_t i = 0; i < range.count; ++i) vertices[side + std::to_string(range.first + i)];
  }
  for (const auto& [from, to] : graph.edges) {
    vertices[from].neighbours.push_back(&vertices[to]);
    vertices[to].neighbours.push_back(&vertices[from]);
  }
  std::vector<std::size_t> sizes;
  for (auto& [name, each] : vertices) {
    if (!each.seen) sizes.push_back(flood(each));
  }
  return sizes;
}

void expect_counts(const read_graph& graph, const table_row& row) {
  ASSERT_EQ(graph.refusal, "");
  const auto sizes = component_sizes(graph);
  EXPECT_EQ(std::to_string(graph.summary.edges), row.at("edges"));
  EXPECT_EQ(std::to_string(graph.edges.size()), row.at("edges"));
  EXPECT_EQ(std::to_string(std::reduce(sizes.begin(), sizes.end())), row.at("vertices"));
  EXPECT_EQ(std::to_string(sizes.size()), row.at("components"));
  EXPECT_EQ(std::to_string(std::ranges::max(sizes)), row.at("largest"));
}

TEST(graph_cases, are_accepted_or_refused_as_listed) {
  const auto rows = read_table(source_path("tests/cases/cases.tsv"));
  ASSERT_FALSE(rows.empty());
  for (const table_row& row : rows) {
    if (row.at("kind") != "graph") continue;
    SCOPED_TRACE(row.at("file"));
    const read_graph graph = read_path(source_path("tests/cases") / row.at("file"));
    if (row.at("expect") == "refuse") {
      const std::string line = row.at("line") == "-" ? "0" : row.at("line");
      EXPECT_THAT(graph.refusal, testing::StartsWith(line + ": "));
      continue;
    }
    expect_counts(graph, row);
    if (row.at("cause_or_note").ends_with("warn")) {
      EXPECT_NE(graph.warnings, "");
    }
  }
}

TEST(graph_corpus, has_the_listed_components) {
  const auto folder = corpus_folder();
  if (!folder) GTEST_SKIP() << "SKERRY_CORPUS is not set";
  const auto rows = read_table(*folder / "graphs.tsv");
  ASSERT_FALSE(rows.empty());
  for (const table_row& row : rows) {
    SCOPED_TRACE(row.at("file"));
    expect_counts(read_path(*folder / row.at("file")), row);
  }
}

}  // namespace
}  // namespace skerry::test
