// `rle compare`: times each encoder on generated letters.
#pragma once

#include "common/options.hpp"

#include <datasets/spec.hpp>

#include <cstdint>

namespace skerry::rle {

struct compare_options {
  std::size_t size = std::size_t{256} << 20;
  double repeat_probability = 0.9;
  std::uint64_t seed = datasets::default_seed;
};

void compare(const app::common_options& common, const compare_options& chosen);

}  // namespace skerry::rle
