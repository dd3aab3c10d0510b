// The command line of spmv-chain.
#pragma once

#include "common/options.hpp"

#include <datasets/spec.hpp>
#include <skerry/chain.hpp>

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace skerry::spmv_chain {

enum class precision : std::uint8_t { f64, f32 };

// A stage of the chain. Those that come from one file share a matrix.
struct stage_source {
  std::size_t matrix = 0;
  bool transposed = false;
};

struct options {
  app::common_options common;
  // Either the matrices and then X, or a spec to generate.
  std::vector<std::string> files;
  std::optional<std::string> generate;
  std::uint64_t seed = datasets::default_seed;
  // The stages to apply transposed, counted from 1.
  std::set<std::size_t> transposed;
  bool adjoint = false;
  // How many times the whole operator, with its diagonal, is applied.
  int power = 1;
  std::optional<std::string> diagonal;
  std::optional<std::string> output;
  bool force = false;
  int repeat = 10;
  chain_options planning;
  precision width = precision::f64;
  bool explain = false;
  bool compare = false;
  // Of what the readers skip or reinterpret.
  bool warns = true;

  [[nodiscard]] bool x_is_ones() const { return !files.empty() && files.back() == "ones"; }
  // Which of the `count` matrices that were given applies at place `k`, both counted from 0.
  [[nodiscard]] stage_source stage_at(std::size_t k, std::size_t count) const {
    const std::size_t given = adjoint ? count - 1 - k : k;
    return {given, transposed.contains(given + 1) != adjoint};
  }
  // Every path that is read.
  [[nodiscard]] std::vector<std::string> inputs() const;
};

// Calls `run.operator()<T>()` with the type that the product is computed in.
void in_precision(const options& chosen, bool is_complex, const auto& run) {
  const bool single = chosen.width == precision::f32;
  if (is_complex) {
    single ? run.template operator()<std::complex<float>>()
           : run.template operator()<std::complex<double>>();
  } else {
    single ? run.template operator()<float>() : run.template operator()<double>();
  }
}

// Throws `usage_error` if `--transpose` names a stage past the last.
void check_transposed(const options& chosen, std::size_t stages);

// Nothing when `--help` or `--version` has been answered. Throws `usage_error`.
std::optional<options> parse_options(int argc, const char* const* argv,
                                     app::processes form = app::processes::one);

}  // namespace skerry::spmv_chain
