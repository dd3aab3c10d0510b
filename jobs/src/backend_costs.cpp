#include <skerry/detail/backend_costs.hpp>

#include "request.hpp"

#include <skerry/formats/detail/file_graphs.hpp>

#include <algorithm>
#include <filesystem>

namespace skerry {
namespace detail {

std::optional<double> total_bytes(std::span<const std::string> paths) {
  double bytes = 0;
  for (const std::string& path : paths) {
    std::error_code no_size;
    bytes += static_cast<double>(std::filesystem::file_size(path, no_size));
    if (path == "-" || no_size) return std::nullopt;
  }
  return bytes;
}

// The figures are of an H100 and its Xeon host. What costs both back ends the same is left out.
bool gpu_pays_for(const graph_estimate& graph, const components_request& request) {
  // In seconds of one core. Most of what a new vertex costs is the wait for memory.
  const bool has_text = graph.text_bytes_per_id > 0;
  const double per_edge =
      (has_text ? 90e-9 : 40e-9) + (request.reading.weight && graph.plain_bytes > 0 ? 110e-9 : 0);
  const double per_vertex = has_text ? 500e-9 : 380e-9;
  const double per_row = has_text ? 550e-9 : 450e-9;
  constexpr double per_byte = 0.8e-9;
  constexpr double per_edge_of_forest = 150e-9;
  constexpr double per_vertex_of_forest = 1500e-9;
  constexpr double unpacked_by_a_core = 0.45e9;
  constexpr double read_by_a_core = 3e9;
  constexpr double parsed_by_the_gpu = 27e9;
  constexpr double gpu_seconds_per_vertex = 1.5e-9;
  // Lookups wait on memory, which more cores than this share to little gain.
  constexpr int most_useful_cores = 32;

  const int threads = host_of(request).threads();
  const double cores = std::min(threads, most_useful_cores);
  const double passes = request.largest ? 2 : 1;
  const double reading = passes * (graph.edges * per_edge + graph.plain_bytes * per_byte) +
                         graph.vertices * per_vertex;
  double rest = needs_forest(request)
                    ? graph.edges * per_edge_of_forest + graph.vertices * per_vertex_of_forest
                    : 0;
  if (request.labels || request.duplicates) rest += graph.vertices * per_row;
  double cpu_seconds = reading / cores;
  double gpu_seconds =
      passes * graph.plain_bytes / std::min(threads * read_by_a_core, parsed_by_the_gpu);
  if (graph.packed_files > 0) {
    // One thread unpacks a stream, while the others do the rest.
    const double unpacking = passes * graph.plain_bytes / unpacked_by_a_core;
    gpu_seconds = unpacking / std::min(cores, double(graph.packed_files));
    cpu_seconds = std::max(gpu_seconds, (unpacking + reading) / cores);
  }
  const double uploaded =
      graph.plain_bytes > 0
          ? 0
          : passes * 2 * graph.edges * (sizeof(std::uint64_t) + graph.text_bytes_per_id);
  return gpu_pays(cpu_seconds + rest / cores, gpu_seconds + graph.vertices * gpu_seconds_per_vertex,
                  uploaded);
}

bool gpu_pays_for(const components_request& request, int ranks) {
  constexpr double short_line = 12;
  if (!SKERRY_HAS_CUDA || request.files.empty() || !request.link_by.empty()) return false;
  const std::vector<std::string> files = files_in(request.files);
  const double bytes = total_bytes(files).value_or(0) / ranks;
  // Files that could not repay the GPU even with a new vertex on each line are not looked into.
  if (!gpu_pays_for({bytes / short_line, bytes / short_line, bytes}, request) ||
      !total_bytes(inputs_of(request)))
    return false;
  return gpu_pays_for(estimate_graph(files, bytes, graph_read_options(request.reading)), request);
}

bool gpu_pays_for_edges(edge_list_view<cpu> graph, const components_request& request) {
  // Union-find on one core; an H100 does the work of some hundreds.
  constexpr double seconds_per_edge = 2e-9;
  constexpr double seconds_per_vertex = 15e-9;
  constexpr double gpu_cores = 200;
  // In runs of that.
  const double solving = request.strong                                         ? 12
                         : request.algorithm == components_algorithm::hook_jump ? 6
                                                                                : 1;
  const double runs = (request.repeat + 1) * solving + (request.bridges ? 50 : 0);
  const auto edges = static_cast<double>(graph.edges.size());
  const double work = runs * (edges * seconds_per_edge + graph.vertices * seconds_per_vertex);
  return gpu_pays(work / host_of(request).threads(), work / gpu_cores, edges * sizeof(edge));
}

void warn_of_full_gpu(const read_options& options, const out_of_memory& failure) {
  warn_about(options, "", 0, std::string(failure.what()) + "; starting again on the CPU");
}

any_backend gpu_or_else(const std::function<any_backend()>& start, const read_options& options) {
  try {
    return start();
  } catch (const no_gpu_installed&) {  // NOLINT(bugprone-empty-catch)
    // There is nothing to tell.
  } catch (const error& failure) {
    warn_about(options, "", 0, std::string(failure.what()) + "; using the CPU");
  }
  return cpu(options.threads);
}

}  // namespace detail

any_backend fastest_backend_for(const std::vector<std::string>& paths, const graph_options& options,
                                int device) {
  const cpu host(options.threads);
  components_request request;
  request.files = paths;
  request.reading = options;
  if (!detail::gpu_pays_for(request)) return host;
  return detail::gpu_or_else([&] { return detail::start_gpu(device); }, options);
}

}  // namespace skerry
