#include "spmv-chain/options.hpp"

#include "common/command_line.hpp"

#include <algorithm>

namespace skerry::spmv_chain {
namespace {

using app::usage_error;

void add_flags(CLI::App& command, options& chosen) {
  constexpr int most_repeats = 1'000'000;
  command
      .add_option("FILE", chosen.files,
                  "M1 [M2 ...] X: matrices in the order they apply, then the vector; - is "
                  "standard input")
      ->type_name("");
  command
      .add_option("-o,--output", chosen.output,
                  "Write y as a Matrix Market array, or as NumPy's format if FILE ends in .npy")
      ->type_name("FILE");
  app::add_number(command, "--repeat", chosen.repeat,
                  "Products to run (default 10); the first is a warm-up", 1, most_repeats);
  using enum chain_engine;
  app::add_choice(command, "--engine", chosen.engine,
                  "The planner's choice, plain CSR kernels, or cuSPARSE on the GPU",
                  {{"auto", automatic}, {"csr", csr}, {"cusparse", cusparse}});
  app::add_choice(command, "--precision", chosen.width,
                  "The floating-point type (default f64); complex input stays complex",
                  {{"f64", precision::f64}, {"f32", precision::f32}});
  CLI::Option* generate =
      command
          .add_option("--generate", chosen.generate,
                      "In place of files: contacts:N, contacts-general:N, stencil:W, or a graph "
                      "such as rmat:S")
          ->type_name("SPEC");
  app::add_number(command, "--seed", chosen.seed, "The generator's seed", 0)->needs(generate);
  app::add_common_flags(command, chosen.common);
}

void check(const options& chosen) {
  if (chosen.generate && !chosen.files.empty()) {
    throw usage_error("give files or --generate, not both");
  }
  if (!chosen.generate && chosen.files.size() < 2) {
    throw usage_error(
        "give one or more matrices and then a vector, or --generate SPEC; see spmv-chain --help");
  }
  if (std::ranges::count(chosen.files, "-") > 1) {
    throw usage_error("standard input can be read only once");
  }
  if (chosen.engine == chain_engine::cusparse &&
      chosen.common.backend == app::backend_choice::cpu) {
    throw usage_error("--engine cusparse runs on the GPU; leave out --backend cpu");
  }
  if (chosen.output) app::check_output(chosen.files, "-o", *chosen.output);
  try {
    if (chosen.generate) datasets::parse_chain_spec(*chosen.generate);
  } catch (const input_error& failure) {
    throw usage_error(failure.what());
  }
}

}  // namespace

std::optional<options> parse_options(int argc, const char* const* argv) {
  CLI::App command(
      "Computes y = Mk(...(M2(M1 x))) for sparse matrices in Matrix Market files. X is Matrix\n"
      "Market, .npy or one number a line; several columns give several results.",
      "spmv-chain");
  options chosen;
  add_flags(command, chosen);
  app::add_examples(
      command,
      {{"spmv-chain M_invD.mtx D_T.mtx gamma.mtx -o y.mtx", "Save D_T (M_invD gamma)."},
       {"spmv-chain A.mtx.gz x.npy --precision f32 --verify", "Check f32 against long double."},
       {"spmv-chain --generate contacts:100000 --repeat 100 --json", "Time a generated chain."}});
  if (!app::parse(command, argc, argv)) return std::nullopt;
  check(chosen);
  if (chosen.engine == chain_engine::cusparse) chosen.common.backend = app::backend_choice::gpu;
  return chosen;
}

}  // namespace skerry::spmv_chain
