// Reads a graph file into plain strings, for tests to compare.
#pragma once

#include <skerry/formats/detail/graph_stream.hpp>

#include <cstdint>
#include <initializer_list>
#include <random>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace skerry::test {

// A number is written as its digits, text as <text>, and the sides of a bipartite graph as L1, R1.
using named_edge = std::pair<std::string, std::string>;

struct read_graph {
  // Sorted.
  std::vector<named_edge> edges;
  // In the order of their ranks, as `1-2`, or `1-2:0.5` with weights.
  std::vector<std::string> ranked;
  // The vertices that came with no edge.
  std::set<std::string> alone;
  detail::graph_file_summary summary;
  // Each message is `line: text`, and warnings take a line each.
  std::string warnings;
  std::string refusal;

  // `1-2 <ash>-5`, or the refusal.
  [[nodiscard]] std::string outcome() const;
  // `ranked` with spaces between, or the refusal.
  [[nodiscard]] std::string in_order() const;
};

void append_edges(const detail::id_batch& batch, std::vector<named_edge>& edges);

// Any thread count, and chunks of a line or a few.
detail::graph_read_options random_cut(std::mt19937_64& random);

std::string pick(std::mt19937_64& random, std::initializer_list<const char*> choices);

read_graph read_path(const std::string& path, detail::graph_read_options options = {});

read_graph read_text(std::string_view text, const detail::graph_read_options& options = {},
                     const std::string& file_name = "edges.txt");

}  // namespace skerry::test
