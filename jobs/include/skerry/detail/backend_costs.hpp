// Which back end should finish a job first.
#pragma once

#include <skerry/components.hpp>
#include <skerry/error.hpp>
#include <skerry/formats/detail/graph_stream.hpp>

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

struct plain_text_size {
  double bytes = 0;
  double lines = 0;
};

// An estimate for a file that is stored unpacked and starts with chunks that an offload would take;
// otherwise zeros. It reads no pipe, and little of a file.
plain_text_size plain_text_in(const std::string& path, graph_read_options options);

// From plain lines in the page cache to united edges.
bool gpu_pays_for_text(plain_text_size text, const graph_options& options);

// For streaming the files, or one rank's share of them. It holds only for files that can be read
// again, as the CPU must do if the GPU's memory runs out.
bool gpu_pays_for_files(std::span<const std::string> paths, const graph_options& options,
                        int ranks = 1);

// For so many runs on edges in host memory.
bool gpu_pays_for_edges(edge_list_view<cpu> graph, int runs, components_algorithm algorithm,
                        const cpu& host);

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
