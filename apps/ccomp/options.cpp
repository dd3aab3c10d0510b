#include "ccomp/options.hpp"

#include "common/command_line.hpp"
#include "common/reading_flags.hpp"
#include "oracles/boost_components.hpp"

#include <cmath>
#include <filesystem>
#include <ranges>

namespace skerry::ccomp {
namespace {

using app::usage_error;

std::vector<double> parse_thresholds(const std::string& list) {
  std::vector<double> thresholds;
  for (const auto part : std::views::split(list, ',')) {
    const std::string text = CLI::detail::trim_copy(std::string(part.begin(), part.end()));
    const char* const end = text.data() + text.size();
    double value = 0;
    const auto [stop, failure] =
        std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value);
    if (failure != std::errc{} || stop != end || !std::isfinite(value)) {
      throw usage_error(
          fmt::format("--threshold takes numbers, as 0.8 or 0.8,0.9; '{}' is none", text));
    }
    if (std::ranges::count(thresholds, value) > 0)
      throw usage_error("--threshold has " + text + " twice");
    thresholds.push_back(value == 0 ? 0 : value);  // Never -0, which a header would show.
  }
  if (thresholds.empty()) throw usage_error("--threshold takes numbers, as 0.8 or 0.8,0.9");
  return thresholds;
}

// Whether two whole numbers follow each other, as in `0,8`.
bool may_have_decimal_comma(const std::string& list) {
  bool follows_whole = false;
  for (const auto part : std::views::split(list, ',')) {
    const std::string_view text(part.begin(), part.end());
    if (follows_whole && text.find_first_not_of("0123456789") == std::string_view::npos)
      return true;
    follows_whole = text.find_first_of(".eE") == std::string_view::npos;
  }
  return false;
}

CLI::Option* add_file(CLI::App& command, const std::string& flag, std::optional<std::string>& path,
                      const std::string& help) {
  return command.add_option(flag, path, help)->type_name("FILE");
}

// Returns those that need the ids, weights or lines of files.
std::vector<CLI::Option*> add_job_flags(CLI::App& command, options& chosen) {
  const std::string writing =
      "What to write, as .csv, .tsv, .parquet, .arrow or .jsonl; text may end in .gz or .zst";
  const std::string records = "Weights, records and updates";
  add_file(command, "--labels", chosen.request.labels,
           "A table of vertex,component in id order; a component is its smallest id")
      ->group(writing);
  add_file(command, "--components", chosen.request.components,
           "A row for each component, the largest first; with --weight, its edges too")
      ->group(writing);
  add_file(command, "--duplicates", chosen.request.duplicates,
           "vertex,survivor for each vertex that is not its component's name")
      ->group(writing);
  add_file(command, "--sizes", chosen.request.sizes,
           "A table of size,count, the largest size first")
      ->group(writing);
  add_file(command, "--plot", chosen.request.plot, "The sizes as SVG, with logarithmic axes")
      ->type_name("FILE.svg")
      ->group(writing);
  for (CLI::Option* flag : app::add_formula_flags(command, chosen.request.formulas))
    flag->group(writing);
  app::add_force_flag(command, chosen.request.force)->group(writing);
  return {
      add_file(command, "--largest", chosen.request.largest,
               "The largest component's edges, in the input's own form and order")
          ->group(writing),
      add_file(command, "--annotate", chosen.request.annotate,
               "The records of --nodes or --id, with component and component_size added")
          ->group(writing),
      add_file(command, "--forest", chosen.request.forest,
               "A spanning forest, which prefers heavier edges, then earlier ones")
          ->group(writing),
      command
          .add_option("--why", chosen.request.why,
                      "Show the chain of edges in that forest that links two ids")
          ->type_name("A B")
          ->group(writing),
      command
          .add_option("--weight", chosen.request.reading.weight,
                      "The column of weights, by name or by number from 1")
          ->type_name("COL")
          ->group(records),
      command
          .add_option_function<std::string>(
              "--threshold",
              [&](const std::string& text) {
                chosen.request.thresholds = parse_thresholds(text);
                if (may_have_decimal_comma(text)) chosen.comma_threshold = text;
              },
              "Keep edges that weigh T or more; each T gives a column of labels")
          ->type_name("T[,T...]")
          ->group(records),
      command
          .add_flag("--at-most", chosen.request.at_most,
                    "Weights are distances: keep edges of T or less, and prefer lighter ones")
          ->group(records),
      command
          .add_option("--id", chosen.request.id, "The column of ids, for --link-by or in --nodes")
          ->type_name("COL")
          ->group(records),
      command
          .add_option("--link-by", chosen.request.link_by,
                      "Each row is a record; link those that share a value in one of these columns")
          ->delimiter(',')
          ->allow_extra_args(false)
          ->type_name("COL[,COL...]")
          ->group(records),
      app::add_number(command, "--max-group", chosen.request.max_group,
                      "A value that more than N records share links nothing", 1)
          ->group(records),
      add_file(command, "--nodes", chosen.request.nodes,
               "A table of ids that count even with no edge")
          ->group(records),
      add_file(command, "--previous", chosen.request.previous,
               "Continue from an earlier --labels file, which may be replaced")
          ->type_name("LABELS")
          ->group(records),
      add_file(command, "--merges", chosen.request.merges,
               "Write old,new for its components that changed name")
          ->group(records),
  };
}

void add_flags(CLI::App& command, options& chosen) {
  constexpr int most_repeats = 1'000'000;
  command
      .add_option("FILE", chosen.request.files,
                  "Graph files or folders of them, read as one graph; - is standard input")
      ->type_name("");
  CLI::Option* vertices =
      app::add_number(command, "--vertices", chosen.request.vertices,
                      "The vertices are 1 to N, so unused ones count; any other id is an error", 0);
  CLI::Option* parameters =
      command
          .add_option("--parameters", chosen.request.parameters,
                      "Two numbers, edges then vertices: as --vertices, and checks the edge count")
          ->type_name("FILE")
          ->excludes(vertices);
  command.add_flag("--zero-based", chosen.request.zero_based,
                   "With either of those, ids are 0 to N-1");
  using enum components_algorithm;
  app::add_choice(command, "--algorithm", chosen.request.algorithm,
                  "All give the same labels; hook-jump holds the edges in memory",
                  {{"auto", automatic}, {"union-find", union_find}, {"hook-jump", hook_jump}});
  CLI::Option* generate =
      command
          .add_option("--generate", chosen.generate,
                      "In place of files: rmat:S, uniform:S, path:S, clusters:S or grid:W")
          ->type_name("SPEC")
          ->excludes(vertices, parameters);
  app::add_number(command, "--seed", chosen.seed, "The generator's seed", 0)->needs(generate);
  app::add_number(command, "--repeat", chosen.request.repeat,
                  "Time N runs on edges held in memory, after a warm-up", 1, most_repeats);
  for (CLI::Option* flag : add_job_flags(command, chosen)) flag->excludes(generate);
  for (CLI::Option* flag : app::add_reading_flags(command, chosen.request.reading))
    flag->excludes(generate);
  command
      .add_option_function<std::string>(
          "--gpu-memory",
          [&](const std::string& text) {
            chosen.request.gpu_memory = app::parse_size("--gpu-memory", text);
          },
          "The most GPU memory for the ids of files, such as 2G; past it, auto takes the CPU")
      ->type_name("SIZE")
      ->excludes(generate);
  app::add_common_flags(command, chosen.common);
}

void add_examples(CLI::App& command) {
  app::add_examples(
      command,
      {{"ccomp email-Enron.txt.gz", "Count the components, and list their sizes."},
       {"ccomp monday.csv tuesday.csv --labels groups.csv", "Give each id its component."},
       {"ccomp web.txt --sizes sizes.csv --plot sizes.svg", "Tabulate and draw the sizes."},
       {"ccomp web.txt --largest giant.txt", "Keep the largest component."},
       {"ccomp pairs/ --weight score --threshold 0.9 --nodes people.parquet --annotate out.parquet",
        "Give each record its cluster."},
       {"ccomp people.csv --id id --link-by email,phone --max-group 50 --duplicates drop.csv",
        "List the records that repeat another."},
       {"ccomp pairs.csv --weight score --why r17 r42", "See why two records are linked."},
       {"ccomp today.csv --previous groups.csv --labels groups.csv --merges merges.csv",
        "Add new pairs to earlier labels."},
       {"ccomp calls.csv --columns caller,callee --json", "Pick two columns; print JSON."},
       {"ccomp --generate rmat:20 --repeat 10 --verify", "Time it, and check with Boost.Graph."}});
}

void adapt_to_ranks(CLI::App& command, options& chosen) {
  app::adapt_to_ranks(command, {"--algorithm", "--annotate", "--components", "--forest",
                                "--gpu-memory", "--largest", "--link-by", "--max-group", "--merges",
                                "--previous", "--repeat", "--why"});
  command
      .add_option_function<std::string>(
          "--batch",
          [&](const std::string& text) {
            chosen.request.batch_vertices =
                static_cast<std::int64_t>(app::parse_size("--batch", text));
          },
          "Vertices that a rank gathers before it passes them on, such as 8M; 3M a thread by "
          "default")
      ->type_name("N");
  app::add_examples(
      command,
      {{"mpirun -n 16 ccomp-mpi web.txt --labels groups.csv", "Split a file by byte ranges."},
       {"mpirun -n 8 ccomp-mpi part-*.csv.gz --weight score --threshold 0.9", "Deal out shards."},
       {"mpirun -n 8 ccomp-mpi pairs/ --labels groups.parquet/", "Write a part from each rank."},
       {"mpirun -n 4 ccomp-mpi --generate clusters:22 --verify", "Check with Boost.Graph."}});
}

// An output of edges looks like any other input, so only its place on the command line can tell
// that a wildcard put it there, as in `--forest day*.csv`.
void check_is_meant(std::string_view flag, const std::optional<std::string>& path,
                    const components_request& request, std::span<const char* const> words) {
  std::error_code missing;
  if (!path || request.force || !std::filesystem::is_regular_file(*path, missing)) return;
  const std::filesystem::path output = *path;
  const auto at = std::ranges::find(words, flag);
  if (words.end() - at < 3 || std::ranges::count(request.files, at[2]) == 0) return;
  if (output.extension() != std::filesystem::path(at[2]).extension() || is_empty(output)) return;
  throw usage_error(
      fmt::format("{0} {1} would replace a file that may be one of the inputs; put {0} after them, "
                  "or pass --force",
                  flag, *path));
}

void check(const options& chosen, const std::string& app) {
  if (chosen.request.files.empty() != chosen.generate.has_value()) {
    throw usage_error(chosen.generate
                          ? "give files or --generate, not both"
                          : "give a graph file, or --generate SPEC; see " + app + " --help");
  }
  try {
    if (chosen.generate) datasets::parse_graph_spec(*chosen.generate);
  } catch (const input_error& failure) {
    throw usage_error(failure.what());
  }
}

}  // namespace

void check_input(const options& chosen, const components_result& read) {
  app::clear_progress();  // A result may go to the same terminal.
  if (!chosen.comma_threshold || !read.file_with_decimal_commas) return;
  throw usage_error(
      fmt::format("{} has decimal commas, so --threshold {} may be one number or several; write "
                  "each with a decimal point",
                  *read.file_with_decimal_commas, *chosen.comma_threshold));
}

std::optional<options> parse_options(int argc, const char* const* argv, app::processes form) {
  CLI::App command(
      "Finds the connected components of a graph, direction ignored. It reads edge lists (SNAP,\n"
      "KONECT, CSV, TSV, Parquet, Arrow, JSON lines), Matrix Market, METIS, DIMACS, SIF and\n"
      "adjacency lists, compressed or not.",
      "ccomp");
  options chosen;
  add_flags(command, chosen);
  form == app::processes::one ? add_examples(command) : adapt_to_ranks(command, chosen);
  if (!app::parse(command, argc, argv)) return std::nullopt;
  check(chosen, command.get_name());
  check_is_meant("--largest", chosen.request.largest, chosen.request, {argv, argv + argc});
  check_is_meant("--forest", chosen.request.forest, chosen.request, {argv, argv + argc});
  static_cast<read_options&>(chosen.request.reading) = app::reader_options(chosen.common);
  chosen.request.device = chosen.common.device;
  chosen.request.keep_labels = false;
  if (chosen.common.verify) chosen.request.oracle = oracles::boost_components;
  return chosen;
}

}  // namespace skerry::ccomp
