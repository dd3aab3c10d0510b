// `--compare`: the same product by every engine that can run here.
#pragma once

#include "common/report.hpp"
#include "spmv-chain/problem.hpp"

#include <string>
#include <vector>

namespace skerry::spmv_chain {

struct trial {
  std::string backend;
  std::string method;
  std::string layout;
  // The median product, over all columns.
  double ms = 0;
  // With a long-double product.
  bool agrees = false;
};

// The engines of `on`, and after a GPU's those of the CPU. The first is the planner's choice.
template <scalar T>
std::vector<trial> run_trials(const any_backend& on, const options& chosen,
                              const problem<T>& given);

// Adds the trials to the JSON, and returns them as a table.
std::string report_trials(app::report& report, const std::vector<trial>& trials);

}  // namespace skerry::spmv_chain
