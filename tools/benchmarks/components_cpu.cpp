// Components on the CPU, beside Boost.Graph.
#include <skerry/components.hpp>

#include "oracles/boost_components.hpp"
#include "suites.hpp"
#include "table.hpp"

#include <datasets/graphs.hpp>

#include <algorithm>

namespace skerry::benchmarks {

void components(const cpu& host) {
  constexpr double target_speed_up = 5;
  const cpu two_threads(2);
  const std::string spec = "rmat:21";
  const auto graph = datasets::generate_graph(host, spec);

  const auto boost_components = oracles::prepare_boost_components(graph.borrow());
  std::vector<vertex_t> expected;
  const double boost = median_ms(host, 3, [&] { expected = boost_components(); });
  array<vertex_t, cpu> labels(host, graph.vertices);
  const double ours =
      median_ms(host, 5, [&] { connected_components(two_threads, graph.borrow(), labels); });
  require_correct(std::ranges::equal(labels, expected), spec);

  print_heading(
      "Components on 2 CPU threads, in ms. Boost.Graph starts from a built graph, and "
      "Skerry from the edge list.",
      {"Graph", "Boost.Graph", "Skerry", "Speed-up", "Target"});
  print_row({"`" + spec + "`", figure(boost), figure(ours), figure(boost / ours) + "x",
             at_least(boost / ours, target_speed_up, "x")});
}

}  // namespace skerry::benchmarks
