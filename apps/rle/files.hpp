// `rle encode`, `rle decode` and `rle info`.
#pragma once

#include "common/options.hpp"

#include <string>

namespace skerry::rle {

struct file_options {
  std::string input;
  std::string output;
  int width = 1;
};

enum class action : std::uint8_t { encode, decode, info };

void process_file(const app::common_options& common, const file_options& chosen, action asked);

}  // namespace skerry::rle
