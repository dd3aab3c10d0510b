// Components of graphs that are resident on the GPU. Every timed method must give the CPU's labels.
#include <skerry/bridges.hpp>
#include <skerry/components.hpp>
#include <skerry/strong_components.hpp>

#include "components/unite_gpu.cuh"
#include "suites.hpp"
#include "table.hpp"

#include <datasets/graphs.hpp>

#include <cmath>

namespace skerry::benchmarks {
namespace {

// In milliseconds on an H100: the target from edges, and the times of GConn from CSR and of
// ECL-SCC.
struct workload {
  const char* spec;
  std::optional<double> from_edges;
  double gconn;
  double ecl_scc;
};

constexpr workload workloads[]{{"rmat:24", 5.0, 1.43, 40},     {"uniform:24", 5.0, 1.06, 60},
                               {"grid:4096", 1.5, 2.28, 1156}, {"streets:4096", {}, 0, 5660},
                               {"path:25", 3.6, 4.97, 26},     {"clusters:25", 3.3, 3.55, 31}};
constexpr double least_mean_over_ecl_scc = 3;

void plain_union_find(const gpu& device, edge_list_view<gpu> graph, view<vertex_t, gpu> labels) {
  detail::plant(device, labels);
  detail::run_unite_job(device, labels, graph.edges,
                        [&](const detail::unite_job& job) { detail::unite_in_order(device, job); });
  detail::flatten(device, labels);
}

void measure_weak(const gpu& device, const workload& work, double target,
                  const edge_list<cpu>& generated) {
  const cpu host;
  const auto expected = to_host(host, connected_components(host, generated.borrow()));
  const auto list = to_backend(device, generated.borrow());
  const auto graph = list.borrow();
  array<vertex_t, gpu> labels(device, graph.vertices);
  const auto time = [&](int runs, const std::function<void()>& method) {
    detail::clear(device, labels.data(), labels.size());
    const double ms = median_ms(device, runs, method);
    require_correct(to_host(device, labels) == expected, work.spec);
    return ms;
  };

  const double floor = read_floor_ms(device, graph.edges.size() * sizeof(edge));
  const double hook_jump = time(
      3, [&] { connected_components(device, graph, labels, {components_algorithm::hook_jump}); });
  const double plain = time(5, [&] { plain_union_find(device, graph, labels); });
  const double from_edges = time(11, [&] { connected_components(device, graph, labels); });
  const auto csr = to_csr(device, graph, direction::undirected);
  const double from_csr = time(11, [&] { connected_components(device, csr.borrow(), labels); });
  print_row({"`" + std::string(work.spec) + "`", std::to_string(graph.edges.size()), figure(floor),
             figure(hook_jump), figure(plain), figure(from_edges), at_most(from_edges, target),
             figure(from_csr), at_most(from_csr, work.gconn)});
}

// Returns the speed-up over ECL-SCC.
double measure_strong(const gpu& device, const workload& work, const edge_list<cpu>& generated) {
  const cpu host;
  const auto list = to_backend(device, generated.borrow());
  array<vertex_t, gpu> labels(device, list.vertices);
  const double strong =
      median_ms(device, 5, [&] { strong_components(device, list.borrow(), labels); });
  array<vertex_t, cpu> expected(host, list.vertices);
  const double on_host = detail::time_runs(host, 1, [&] {
                           strong_components(host, generated.borrow(), expected);
                         }).front();
  require_correct(std::ranges::equal(to_host(device, labels), expected), work.spec);
  array<bridge, gpu> found;
  const double bridges = median_ms(device, 3, [&] { found = find_bridges(device, list.borrow()); });
  require_correct(
      std::ranges::equal(to_host(device, found), find_bridges(host, generated.borrow())),
      work.spec);
  print_row({"`" + std::string(work.spec) + "`", figure(on_host), figure(strong),
             at_most(strong, work.ecl_scc), figure(work.ecl_scc / strong) + "x", figure(bridges)});
  return work.ecl_scc / strong;
}

}  // namespace

void components(const gpu& device) {
  std::vector<edge_list<cpu>> graphs;
  print_heading("Components on " + device.model() + ", in ms. The targets are for an H100.",
                {"Graph", "Edges", "Reading them", "hook-jump", "Plain union-find",
                 "From the edges", "Target", "From symmetric CSR", "GConn"});
  for (const workload& work : workloads) {
    graphs.push_back(datasets::generate_graph(cpu(), work.spec));
    if (work.from_edges) measure_weak(device, work, *work.from_edges, graphs.back());
  }
  print_heading("Strong components and bridges there, in ms.",
                {"Graph", "Strong, on the CPU", "On the GPU", "ECL-SCC", "Speed-up", "Bridges"});
  double logarithms = 0;
  for (std::size_t i = 0; i < graphs.size(); ++i)
    logarithms += std::log(measure_strong(device, workloads[i], graphs[i]));
  const double mean = std::exp(logarithms / std::size(workloads));
  print_row({"Geometric mean", "", "", at_least(mean, least_mean_over_ecl_scc, "x"),
             figure(mean) + "x", ""});
}

}  // namespace skerry::benchmarks
