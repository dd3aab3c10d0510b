// The command line of device-deque.
#pragma once

#include "common/options.hpp"
#include "device-deque/workload.hpp"

#include <optional>

namespace skerry::device_deque {

inline constexpr std::uint32_t default_gpu_rounds = 100'000;
inline constexpr std::uint32_t default_cpu_rounds = 10;

struct options {
  app::common_options common;
  // Nothing stands for all.
  std::optional<storage> kind;
  // Its rounds are settled with the back end.
  workload work;
  std::optional<std::uint32_t> rounds;
  bool print = false;
};

// Nothing when `--help` or `--version` has been answered. Throws `usage_error`.
std::optional<options> parse_options(int argc, const char* const* argv);

}  // namespace skerry::device_deque
