#include "components/shapes.hpp"

#include "oracles/boost_components.hpp"

#include <datasets/graphs.hpp>

#include <algorithm>
#include <map>
#include <random>

namespace skerry::test {
namespace {

labelled_graph labelled(std::string name, vertex_t vertices, std::vector<edge> edges) {
  auto labels = oracles::boost_components({vertices, edges});
  return {std::move(name), vertices, std::move(edges), std::move(labels)};
}

labelled_graph generated(const std::string& family, int size) {
  const std::string spec = family + ":" + std::to_string(size);
  const auto graph = datasets::generate_graph(cpu(), spec);
  return labelled(spec, graph.vertices, {graph.edges.begin(), graph.edges.end()});
}

template <class Edge>
labelled_graph made(std::string name, vertex_t vertices, int count, Edge edge_at) {
  std::vector<edge> edges(count);
  for (int i = 0; i < count; ++i) edges[i] = edge_at(i);
  return labelled(std::move(name), vertices, std::move(edges));
}

std::vector<labelled_graph> make_shapes(int scale) {
  const vertex_t n = (1 << scale) + 5;  // Not a whole number of words, tiles or bands.
  std::mt19937 random(scale);
  const auto below = [&](vertex_t limit) { return static_cast<vertex_t>(random() % limit); };

  std::vector<labelled_graph> shapes;
  shapes.push_back(labelled("no vertices", 0, {}));
  shapes.push_back(labelled("no edges", n, {}));
  shapes.push_back(labelled("loops and repeats", 4, {{1, 1}, {3, 2}, {2, 3}, {3, 2}, {3, 3}}));
  shapes.push_back(generated("rmat", scale - 1));
  shapes.push_back(generated("uniform", scale - 1));
  shapes.push_back(generated("grid", 1 << (scale / 2)));
  shapes.push_back(generated("streets", 1 << (scale / 2)));
  shapes.push_back(generated("path", scale));
  shapes.push_back(generated("clusters", scale));
  shapes.push_back(made("rising path", n, n - 1, [](int i) { return edge{i, i + 1}; }));
  shapes.push_back(
      made("falling path", n, n - 2, [&](int i) { return edge{n - 1 - i, n - 2 - i}; }));
  shapes.push_back(made("last vertex as hub", n, n, [&](int) { return edge{n - 1, below(n)}; }));
  shapes.push_back(
      made("just connected", n, n * 3 / 5, [&](int) { return edge{below(n), below(n)}; }));
  // Were its hooks only to alternate, hook-jump would take a round for each leaf.
  shapes.push_back(made("hub with leaves from the middle out", n, n - 1, [&](int i) {
    const vertex_t from_end = n - 2 - i;
    return edge{n - 1, i == 0 ? n - 2 : (from_end % 2 == 0 ? from_end / 2 : n - 3 - from_end / 2)};
  }));
  // The giant's members are large, so its root changes late; the other third is a rival.
  shapes.push_back(made("two dense parts", n, 8 * n, [&](int i) {
    if (i > 8 * n - 20) return edge{below(n / 100), n - 1};
    if (i % 3 == 0) return edge{n / 10 + below(n / 4), n / 10 + below(n / 4)};
    return edge{n - 1 - below(n / 2), n - 1 - below(n / 2)};
  }));
  shapes.push_back(made("dense with no giant", n, 8 * n, [&](int) {
    const vertex_t groups = n / 100;
    const vertex_t group = below(groups);
    return edge{group + groups * below(100), group + groups * below(100)};
  }));
  shapes.push_back(made("band with far jumps", n, 2 * n, [&](int i) {
    return edge{i / 2, i % 499 == 0 ? below(n) : std::min(n - 1, i / 2 + below(4))};
  }));
  return shapes;
}

}  // namespace

labelled_graph small_random_graph(unsigned seed) {
  std::mt19937 random(seed);
  const auto below = [&](vertex_t limit) { return static_cast<vertex_t>(random() % limit); };
  const vertex_t n = 1 + below(60);
  const vertex_t reach = seed % 2 == 0 ? n : 5;
  return made("seed " + std::to_string(seed), n, below(3 * n), [&](int) {
    const vertex_t source = below(n);
    return edge{source, (source + 2 * n - 2 + below(reach)) % n};
  });
}

const std::vector<labelled_graph>& graph_shapes(int scale) {
  static std::map<int, std::vector<labelled_graph>> made_so_far;
  auto& shapes = made_so_far[scale];
  if (shapes.empty()) shapes = make_shapes(scale);
  return shapes;
}

}  // namespace skerry::test
