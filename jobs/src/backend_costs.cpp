#include <skerry/detail/backend_costs.hpp>

#include <skerry/formats/detail/file_graphs.hpp>
#include <skerry/formats/detail/folders.hpp>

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

// The figures are of an H100 and its Xeon host.
bool gpu_pays_for_text(plain_text_size text, const graph_options& options) {
  constexpr double core_seconds_per_line = 40e-9;
  constexpr double core_seconds_per_byte = 0.8e-9;
  // What a line costs the CPU when its weight is parsed, against one whose weight is not.
  constexpr double weighted_line_cost = 3;
  constexpr double read_by_a_core = 3e9;
  constexpr double parsed_by_the_gpu = 27e9;
  // Lookups wait on memory, which more cores than this share to little gain.
  constexpr int most_useful_cores = 32;
  const int threads = cpu(options.threads).threads();
  const double core_seconds =
      (text.lines * core_seconds_per_line + text.bytes * core_seconds_per_byte) *
      (options.weight ? weighted_line_cost : 1);
  return gpu_pays(core_seconds / std::min(threads, most_useful_cores),
                  text.bytes / std::min(threads * read_by_a_core, parsed_by_the_gpu), 0);
}

bool gpu_pays_for_files(std::span<const std::string> paths, const graph_options& options,
                        int ranks) {
  constexpr double shortest_line = 4;
  const auto stored = total_bytes(paths);
  if (!stored || !gpu_pays_for_text({*stored, *stored / shortest_line}, options)) return false;

  // What the host has to parse or unpack takes about as long either way.
  plain_text_size plain;
  for (const std::string& path : paths) {
    const auto [bytes, lines] = plain_text_in(path, graph_read_options(options));
    plain = {plain.bytes + bytes / ranks, plain.lines + lines / ranks};
  }
  return gpu_pays_for_text(plain, options);
}

bool gpu_pays_for_edges(edge_list_view<cpu> graph, int runs, components_algorithm algorithm,
                        const cpu& host) {
  // Union-find on one core; an H100 does the work of some hundreds.
  constexpr double seconds_per_edge = 2e-9;
  constexpr double seconds_per_vertex = 15e-9;
  constexpr double gpu_cores = 200;
  constexpr double hook_jump_cost = 6;
  const auto edges = static_cast<double>(graph.edges.size());
  const double work = runs * (edges * seconds_per_edge + graph.vertices * seconds_per_vertex) *
                      (algorithm == components_algorithm::hook_jump ? hook_jump_cost : 1);
  return gpu_pays(work / host.threads(), work / gpu_cores, edges * sizeof(edge));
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
  if (!detail::gpu_pays_for_files(detail::files_in(paths), options)) return host;
  return detail::gpu_or_else([&] { return detail::start_gpu(device); }, options);
}

}  // namespace skerry
