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

void encode(const app::common_options& common, const file_options& chosen);
void decode(const app::common_options& common, const file_options& chosen);
void info(const app::common_options& common, const file_options& chosen);

}  // namespace skerry::rle
