#include "spmv-chain/options.hpp"

#include "common/command_line.hpp"
#include "common/text.hpp"

#include <skerry/formats/detail/matrix_files.hpp>
#include <skerry/formats/detail/output_rules.hpp>

#include <algorithm>
#include <charconv>

namespace skerry::spmv_chain {
namespace {

using app::usage_error;

std::set<std::size_t> parse_stages(const std::vector<std::string>& words) {
  std::set<std::size_t> stages;
  for (const std::string& word : words) {
    const char* const end = word.data() + word.size();
    std::size_t stage = 0;
    if (std::from_chars(word.data(), end, stage).ptr != end || stage == 0) {
      throw usage_error(
          fmt::format("--transpose takes the number of a matrix, counted from 1, not '{}'", word));
    }
    stages.insert(stage);
  }
  return stages;
}

void add_term_flags(CLI::App& command, options& chosen) {
  command
      .add_option_function<std::vector<std::string>>(
          "--transpose", [&](const auto& words) { chosen.transposed = parse_stages(words); },
          "Apply matrix K transposed, counting from 1")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->option_text("K[,K...]");
  command.add_flag("--adjoint", chosen.adjoint, "Apply the conjugate transpose of the whole chain");
  app::add_number(command, "--power", chosen.power, "Apply a square chain N times over (default 1)",
                  0);
  command
      .add_option("--diagonal", chosen.diagonal,
                  "Add E times x, item by item, where E is a vector and the chain is square")
      ->type_name("E");
}

void add_planning_flags(CLI::App& command, options& chosen) {
  app::add_choice(command, "--engine", chosen.planning.engine,
                  "The planner's choice, plain CSR kernels, or cuSPARSE on the GPU",
                  {{"auto", chain_engine::automatic},
                   {"csr", chain_engine::csr},
                   {"cusparse", chain_engine::cusparse}});
  using enum chain_layout;
  app::add_choice(command, "--layout", chosen.planning.layout,
                  "Make the planner take a layout wherever it can",
                  {{"auto", automatic},
                   {"tiles", tiles},
                   {"offset-lists", offset_lists},
                   {"power-law", power_law},
                   {"read-once", read_once},
                   {"local-columns", local_columns},
                   {"entry-stream", entry_stream},
                   {"row-dictionary", row_dictionary}});
  command.add_flag("--explain", chosen.explain, "Print each stage's layout, bytes moved and why");
  command.add_flag("--compare", chosen.compare,
                   "Time every engine that can run here, and check each one's result");
}

void add_flags(CLI::App& command, options& chosen) {
  constexpr int most_repeats = 1'000'000;
  command
      .add_option(
          "FILE", chosen.files,
          "M1 [M2 ...] X: matrices in the order they apply, then the vector or the word ones; - is "
          "standard input")
      ->type_name("");
  command
      .add_option("-o,--output", chosen.output,
                  "Write y as a Matrix Market array, or as NumPy's format if FILE ends in .npy")
      ->type_name("FILE");
  app::add_force_flag(command, chosen.force);
  app::add_number(command, "--repeat", chosen.repeat,
                  "Products to run (default 10); the first is a warm-up", 1, most_repeats);
  add_term_flags(command, chosen);
  add_planning_flags(command, chosen);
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

void add_examples(CLI::App& command) {
  app::add_examples(
      command,
      {{"spmv-chain M_invD.mtx D_T.mtx gamma.mtx -o y.mtx", "Save D_T (M_invD gamma)."},
       {"spmv-chain A.mtx.gz x.npy --precision f32 --verify", "Check f32 against long double."},
       {"spmv-chain B.mtx M.mtx B.mtx x.txt --transpose 1 --diagonal E.txt --explain",
        "B M B^T x + E x, and how it was planned."},
       {"spmv-chain --generate contacts:100000 --repeat 100 --json", "Time a generated chain."}});
}

void adapt_to_ranks(CLI::App& command) {
  app::adapt_to_ranks(command, {"--compare"});
  app::add_examples(command, {{"mpirun -n 16 spmv-chain-mpi M_invD.mtx D_T.mtx gamma.mtx -o y.mtx",
                               "Save D_T (M_invD gamma)."},
                              {"mpirun -n 4 spmv-chain-mpi --generate stencil:100 --verify",
                               "Time a generated chain, and check it against long double."}});
}

// y is never sparse, so such a file is a matrix that a wildcard put there, as in `-o *.mtx`.
bool holds_sparse_matrix(const std::string& path) try {
  return detail::is_replaced(path) &&
         !detail::matrix_file(path, {}, detail::plain_text::refused).kind().is_dense;
} catch (const input_error&) {
  return false;
}

void check(const options& chosen, const std::string& app) {
  if (chosen.generate && !chosen.files.empty()) {
    throw usage_error("give files or --generate, not both");
  }
  if (!chosen.generate && chosen.files.size() < 2) {
    throw usage_error("give one or more matrices and then a vector, or --generate SPEC; see " +
                      app + " --help");
  }
  if (!chosen.generate) check_transposed(chosen, chosen.files.size() - 1);
  const std::vector<std::string> inputs = chosen.inputs();
  if (std::ranges::count(inputs, "-") > 1) {
    throw usage_error("standard input can be read only once");
  }
  if (chosen.planning.layout != chain_layout::automatic &&
      chosen.planning.engine != chain_engine::automatic) {
    throw usage_error("--layout directs the planner, which only --engine auto uses; leave one out");
  }
  if (chosen.planning.engine == chain_engine::cusparse &&
      chosen.common.backend == app::backend_choice::cpu) {
    throw usage_error("--engine cusparse runs on the GPU; leave out --backend cpu");
  }
  if (chosen.output) app::check_output(inputs, "-o", *chosen.output, ".mtx .npy");
  if (chosen.output && !chosen.force && holds_sparse_matrix(*chosen.output))
    detail::refuse_to_replace("-o", *chosen.output);
  try {
    if (chosen.generate) datasets::parse_chain_spec(*chosen.generate);
  } catch (const input_error& failure) {
    throw usage_error(failure.what());
  }
}

}  // namespace

std::vector<std::string> options::inputs() const {
  std::vector<std::string> paths = files;
  if (x_is_ones()) paths.pop_back();
  if (diagonal) paths.push_back(*diagonal);
  return paths;
}

void check_transposed(const options& chosen, std::size_t stages) {
  if (chosen.transposed.empty() || *chosen.transposed.rbegin() <= stages) return;
  throw usage_error(
      fmt::format("--transpose {} names no matrix: the chain has {}", *chosen.transposed.rbegin(),
                  app::counted(static_cast<std::int64_t>(stages), "matrix", "matrices")));
}

std::optional<options> parse_options(int argc, const char* const* argv, app::processes form) {
  CLI::App command(
      "Computes y = Mk(...(M2(M1 x))) for sparse matrices in Matrix Market or SciPy .npz files.\n"
      "X is Matrix Market, .npy or one number a line; several columns give several results.",
      "spmv-chain");
  options chosen;
  add_flags(command, chosen);
  form == app::processes::one ? add_examples(command) : adapt_to_ranks(command);
  if (!app::parse(command, argc, argv)) return std::nullopt;
  check(chosen, command.get_name());
  if (chosen.planning.engine == chain_engine::cusparse) {
    chosen.common.backend = app::backend_choice::gpu;
  }
  return chosen;
}

}  // namespace skerry::spmv_chain
