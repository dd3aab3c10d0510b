// `skerry-data generate`: writes a generated graph or chain to files.
#pragma once

#include "common/options.hpp"

#include <datasets/spec.hpp>

#include <cstdint>
#include <string>

namespace skerry::data {

enum class id_style : std::uint8_t { dense, sparse, text };

struct generate_options {
  std::string spec;
  std::string output;
  std::uint64_t seed = datasets::default_seed;
  id_style ids = id_style::dense;
};

void generate(const app::common_options& common, const generate_options& chosen);

}  // namespace skerry::data
