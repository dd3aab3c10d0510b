// The flags that every app takes, and what follows from them.
#pragma once

#include <skerry/backend.hpp>
#include <skerry/detail/backend_costs.hpp>
#include <skerry/formats/detail/output_rules.hpp>
#include <skerry/formats/read_options.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace skerry::app {

enum class backend_choice : std::uint8_t { automatic, cpu, gpu };

// Whether a command line is that of an app, or of its form for MPI.
enum class processes : std::uint8_t { one, many };

struct common_options {
  backend_choice backend = backend_choice::automatic;
  // 0 uses every core.
  int threads = 0;
  int device = 0;
  bool json = false;
  bool verify = false;
  bool quiet = false;

  [[nodiscard]] cpu host() const { return cpu(threads); }
};

struct format_name {
  // What `--format` takes, and what a summary calls it.
  std::string_view word;
  std::string_view name;
};

// In the order of `graph_format`.
inline constexpr std::array<format_name, 10> format_names{{{"edges", "edge list"},
                                                           {"mtx", "Matrix Market"},
                                                           {"metis", "METIS"},
                                                           {"dimacs", "DIMACS"},
                                                           {"npy", "NumPy"},
                                                           {"sif", "SIF"},
                                                           {"adjlist", "adjacency list"},
                                                           {"parquet", "Parquet"},
                                                           {"arrow", "Arrow"},
                                                           {"jsonl", "JSON lines"}}};

using detail::gpu_pays;

// The back end to run on. `auto` starts CUDA only when `gpu_would_pay`, and takes the CPU when
// there is no GPU; `gpu` throws `backend_unavailable` then.
any_backend choose_backend(const common_options& options, bool gpu_would_pay);

// The thread count, with warnings and progress going to standard error.
read_options reader_options(const common_options& options);

// The value of `flag`: a count, alone or with K, M, G or T for powers of 1,024.
std::size_t parse_size(std::string_view flag, const std::string& text);

// Throws `usage_error` when writing `output`, the value of `flag`, would replace one of `inputs`,
// or when its name asks for a format whose extension is not among the words of `written`.
void check_output(std::span<const std::string> inputs, std::string_view flag,
                  const std::string& output, std::string_view written);

}  // namespace skerry::app
