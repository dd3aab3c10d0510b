// Reads a graph file into plain strings, for tests to compare.
#pragma once

#include <skerry/formats/detail/graph_stream.hpp>

#include <cstdint>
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
  detail::graph_file_summary summary;
  // Each message is `line: text`, and warnings take a line each.
  std::string warnings;
  std::string refusal;

  // `1-2 <ash>-5`, or the refusal.
  [[nodiscard]] std::string outcome() const;
};

void append_edges(const detail::id_batch& batch, std::vector<named_edge>& edges);

read_graph read_path(const std::string& path, detail::graph_read_options options = {});

read_graph read_text(std::string_view text, const detail::graph_read_options& options = {},
                     const std::string& file_name = "edges.txt");

}  // namespace skerry::test
