// Graphs that each stress another part of the component algorithms, with Boost.Graph's labels.
#pragma once

#include <skerry/graph.hpp>

#include <string>
#include <vector>

namespace skerry::test {

struct labelled_graph {
  std::string name;
  vertex_t vertices = 0;
  std::vector<edge> edges;
  std::vector<vertex_t> labels;

  [[nodiscard]] edge_list_view<cpu> borrow() const { return {vertices, edges}; }
};

// Graphs of about 2^scale vertices each. They are made once.
const std::vector<labelled_graph>& graph_shapes(int scale);

// Up to 60 vertices, with from no edges to three for each, among which are loops and repeats.
labelled_graph small_random_graph(unsigned seed);

}  // namespace skerry::test
