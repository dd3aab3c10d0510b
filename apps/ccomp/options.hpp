// What `ccomp` was asked to do.
#pragma once

#include "common/options.hpp"

#include <datasets/spec.hpp>
#include <skerry/jobs.hpp>

namespace skerry::ccomp {

struct options {
  app::common_options common;
  // All but its back end, its threads and a generated graph.
  components_request request;
  // In place of files.
  std::optional<std::string> generate;
  std::uint64_t seed = datasets::default_seed;
  // Set if `--threshold` could as well be a number with a decimal comma.
  std::optional<std::string> comma_threshold;
};

// Nothing when `--help` or `--version` has been answered. Throws `usage_error`.
std::optional<options> parse_options(int argc, const char* const* argv,
                                     app::processes form = app::processes::one);

// Ends the progress line, and throws `usage_error` if the input shows that a flag was ambiguous.
void check_input(const options& chosen, const components_result& read);

}  // namespace skerry::ccomp
