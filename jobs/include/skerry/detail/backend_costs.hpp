// Which back end should finish a job first.
#pragma once

#include <skerry/components.hpp>
#include <skerry/error.hpp>
#include <skerry/formats/detail/graph_stream.hpp>
#include <skerry/jobs.hpp>

#include <optional>
#include <span>
#include <string>

namespace skerry::detail {

// Whether a job that takes `cpu_seconds` on the host ends sooner on a GPU, counting CUDA's start
// and the upload of so many bytes.
constexpr bool gpu_pays(double cpu_seconds, double gpu_seconds, double uploaded_bytes) {
  // Measured on an H100, uploading from pageable memory.
  constexpr double start_and_exit_seconds = 0.35;
  constexpr double uploaded_bytes_per_second = 8e9;
  return start_and_exit_seconds + uploaded_bytes / uploaded_bytes_per_second + gpu_seconds <
         cpu_seconds;
}

// Nothing if one of them cannot be read a second time, as a pipe cannot.
std::optional<double> total_bytes(std::span<const std::string> paths);

// What some files seem to hold.
struct graph_estimate {
  double edges = 0;
  double vertices = 0;
  // Of the lines, once unpacked, if the GPU could parse them; otherwise 0.
  double plain_bytes = 0;
  // The mean size of an id, with a number counted as 0.
  double text_bytes_per_id = 0;
  // How many streams must be unpacked.
  std::size_t packed_files = 0;
};

// From a few chunks of a few of the files, which have so many bytes. All is 0 if they cannot be
// read.
graph_estimate estimate_graph(std::span<const std::string> paths, double bytes,
                              graph_read_options options);

// For the whole of a job that streams its edges.
bool gpu_pays_for(const graph_estimate& graph, const components_request& request);

// The same for its files, or one rank's share of them. It holds only for inputs that can be read
// again, as the CPU must do if the GPU's memory runs out.
bool gpu_pays_for(const components_request& request, int ranks = 1);

// For a job that holds its edges in host memory.
bool gpu_pays_for_edges(edge_list_view<cpu> graph, const components_request& request);

// Throws `backend_unavailable`, also in a build without CUDA.
inline any_backend start_gpu([[maybe_unused]] int device) {
#if SKERRY_HAS_CUDA
  return gpu(device);
#else
  throw no_gpu_installed("no GPU back end: this program was built without CUDA");
#endif
}

// What `start` gives, or else the host, with a warning if there is a GPU that cannot be used.
any_backend gpu_or_else(const std::function<any_backend()>& start, const read_options& options);

void warn_of_full_gpu(const read_options& options, const out_of_memory& failure);

}  // namespace skerry::detail
