// What `ccomp` was asked to do.
#pragma once

#include "common/options.hpp"

#include <datasets/spec.hpp>
#include <skerry/components.hpp>
#include <skerry/formats/detail/graph_stream.hpp>

#include <optional>
#include <string>
#include <vector>

namespace skerry::ccomp {

struct options {
  app::common_options common;

  // Either files or a spec to generate.
  std::vector<std::string> files;
  std::optional<std::string> generate;
  std::uint64_t seed = datasets::default_seed;

  detail::graph_read_options reading;
  std::optional<vertex_t> vertices;
  std::optional<std::string> parameters;
  bool zero_based = false;

  components_algorithm algorithm = components_algorithm::automatic;
  // Timed runs on resident edges, after a warm-up.
  int repeat = 0;
  std::optional<std::string> labels;
  std::optional<std::string> sizes;
  std::optional<std::string> plot;
  // For the vertex table and the forest.
  std::optional<std::size_t> gpu_bytes;
};

// Nothing when `--help` or `--version` has been answered. Throws `usage_error`.
std::optional<options> parse_options(int argc, const char* const* argv);

}  // namespace skerry::ccomp
