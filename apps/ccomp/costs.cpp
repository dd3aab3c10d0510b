#include "ccomp/costs.hpp"

#include <algorithm>
#include <filesystem>

namespace skerry::ccomp {
namespace {

// Bytes of plain lines a second, from a file in memory to united edges.
constexpr double parsed_by_a_core = 0.3e9;
constexpr double read_by_a_core = 3e9;
constexpr double parsed_by_the_gpu = 20e9;

bool gpu_pays_for_text(double bytes, int threads) {
  return app::gpu_pays(bytes / (threads * parsed_by_a_core),
                       bytes / std::min(threads * read_by_a_core, parsed_by_the_gpu), 0);
}

}  // namespace

bool gpu_pays_for_files(const options& chosen) {
  const int threads = chosen.common.host().threads();
  std::vector<std::string> inputs = chosen.files;
  if (chosen.parameters) inputs.push_back(*chosen.parameters);
  double stored_bytes = 0;
  for (const std::string& path : inputs) {
    std::error_code no_size;
    stored_bytes += static_cast<double>(std::filesystem::file_size(path, no_size));
    if (path == "-" || no_size) return false;
  }
  if (!gpu_pays_for_text(stored_bytes, threads)) return false;

  // What the host has to parse or unpack takes about as long either way.
  double plain_bytes = 0;
  for (const std::string& path : chosen.files) {
    plain_bytes += static_cast<double>(detail::plain_bytes_in(path, chosen.reading));
  }
  return gpu_pays_for_text(plain_bytes, threads);
}

bool gpu_pays_for_edges(const options& chosen, edge_list_view<cpu> graph) {
  // Union-find on one core; an H100 does the work of some hundreds.
  constexpr double seconds_per_edge = 2e-9;
  constexpr double seconds_per_vertex = 15e-9;
  constexpr double gpu_cores = 200;
  constexpr double hook_jump_cost = 6;
  const auto edges = static_cast<double>(graph.edges.size());
  const double work = (chosen.repeat + 1) *
                      (edges * seconds_per_edge + graph.vertices * seconds_per_vertex) *
                      (chosen.algorithm == components_algorithm::hook_jump ? hook_jump_cost : 1);
  return app::gpu_pays(work / chosen.common.host().threads(), work / gpu_cores,
                       edges * sizeof(edge));
}

}  // namespace skerry::ccomp
