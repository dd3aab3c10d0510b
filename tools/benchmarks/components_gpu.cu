// Components of graphs that are resident on the GPU. Every timed method must give the CPU's labels.
#include <skerry/components.hpp>

#include "components/unite_gpu.cuh"
#include "suites.hpp"
#include "table.hpp"

#include <datasets/graphs.hpp>

namespace skerry::benchmarks {
namespace {

// In milliseconds on an H100.
struct workload {
  const char* spec;
  double from_edges;
  std::optional<double> from_csr;
};

constexpr workload workloads[]{{"rmat:24", 5.0, 1.1},
                               {"uniform:24", 5.0, 1.8},
                               {"grid:4096", 1.5, {}},
                               {"path:25", 3.6, {}},
                               {"clusters:25", 3.3, {}}};

void plain_union_find(const gpu& device, edge_list_view<gpu> graph, view<vertex_t, gpu> labels) {
  detail::plant(device, labels);
  detail::run_unite_job(device, labels, graph.edges,
                        [&](const detail::unite_job& job) { detail::unite_in_order(device, job); });
  detail::flatten(device, labels);
}

void measure(const gpu& device, const workload& work) {
  const cpu host;
  const auto generated = datasets::generate_graph(host, work.spec);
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
             figure(hook_jump), figure(plain), figure(from_edges),
             at_most(from_edges, work.from_edges), figure(from_csr),
             work.from_csr ? at_most(from_csr, *work.from_csr) : ""});
}

}  // namespace

void components(const gpu& device) {
  print_heading("Components on " + device.model() + ", in ms. The targets are for an H100.",
                {"Graph", "Edges", "Reading them", "hook-jump", "Plain union-find",
                 "From the edges", "Target", "From symmetric CSR", "Target"});
  for (const workload& work : workloads) measure(device, work);
}

}  // namespace skerry::benchmarks
