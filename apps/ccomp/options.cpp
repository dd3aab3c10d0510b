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

// Puts flags under a heading of the help.
void group(const std::string& heading, std::initializer_list<CLI::Option*> flags) {
  for (CLI::Option* flag : flags) flag->group(heading);
}

void add_result_flags(CLI::App& command, components_request& request) {
  const std::string any =
      "Write results, as .csv, .tsv, .parquet, .arrow or .jsonl; text may end in .gz or .zst";
  group(any, {add_file(command, "--labels", request.labels,
                       "vertex,component in id order; a component is named by its smallest id"),
              add_file(command, "--components", request.components,
                       "A row for each component, the largest first; with --weight, its edges too"),
              add_file(command, "--sizes", request.sizes, "size,count, the largest size first")});
  for (CLI::Option* flag : app::add_formula_flags(command, request.formulas)) flag->group(any);
  app::add_force_flag(command, request.force)->group(any);
  group("Analyse a network",
        {add_file(command, "--largest", request.largest,
                  "The largest component's edges, in the input's own form and order"),
         add_file(command, "--plot", request.plot, "The sizes on logarithmic axes")
             ->type_name("FILE.svg"),
         command.add_flag("--strong", request.strong,
                          "Strong components: an edge leads from its first id to its second"),
         add_file(command, "--condensation", request.condensation,
                  "With --strong, each pair of components that an edge joins"),
         add_file(command, "--bridges", request.bridges,
                  "Each edge whose removal splits its component, the most even split first"),
         add_file(command, "--forest", request.forest,
                  "A spanning forest, which prefers heavier edges, then earlier ones")});
}

void add_record_flags(CLI::App& command, options& chosen) {
  components_request& request = chosen.request;
  const auto take_thresholds = [&](const std::string& text) {
    request.thresholds = parse_thresholds(text);
    if (may_have_decimal_comma(text)) chosen.comma_threshold = text;
  };
  group(
      "Cluster records",
      {command
           .add_option("--weight", request.reading.weight,
                       "The column of weights, by name or by number from 1")
           ->type_name("COL"),
       command
           .add_option_function<std::string>(
               "--threshold", take_thresholds,
               "Keep edges that weigh T or more; each T gives a column of labels")
           ->type_name("T[,T...]"),
       command.add_flag("--at-most", request.at_most,
                        "Weights are distances: keep edges of T or less, and prefer lighter ones"),
       add_file(command, "--nodes", request.nodes, "A table of ids that count even with no edge"),
       command.add_option("--id", request.id, "The column of ids, for --link-by or in --nodes")
           ->type_name("COL"),
       command
           .add_option("--link-by", request.link_by,
                       "Each row is a record; link those that share a value in one of these")
           ->delimiter(',')
           ->allow_extra_args(false)
           ->type_name("COL[,COL...]"),
       app::add_number(command, "--max-group", request.max_group,
                       "A value that more than N records share links nothing", 1),
       add_file(command, "--annotate", request.annotate,
                "Write the records, with component and component_size added"),
       add_file(command, "--duplicates", request.duplicates,
                "Write vertex,survivor for each record to remove"),
       command
           .add_option("--why", request.why, "Show the strongest chain of edges that links two ids")
           ->type_name("A B"),
       add_file(command, "--previous", request.previous,
                "Continue from an earlier --labels file, which may be replaced")
           ->type_name("LABELS"),
       add_file(command, "--merges", request.merges,
                "Write old,new for its components that changed name")});
}

// Returns the flag `--generate`.
CLI::Option* add_timing_flags(CLI::App& command, options& chosen) {
  using enum components_algorithm;
  constexpr int most_repeats = 1'000'000;
  components_request& request = chosen.request;
  const auto take_memory = [&](const std::string& text) {
    request.gpu_memory = app::parse_size("--gpu-memory", text);
  };
  CLI::Option* generate =
      command
          .add_option("--generate", chosen.generate,
                      "In place of files: rmat:S, uniform:S, path:S, clusters:S, grid:W, streets:W")
          ->type_name("SPEC");
  group(
      "Time and tune",
      {generate,
       app::add_number(command, "--seed", chosen.seed, "The generator's seed", 0)->needs(generate),
       app::add_number(command, "--repeat", request.repeat,
                       "Time N runs on edges held in memory, after a warm-up", 1, most_repeats),
       app::add_choice(command, "--algorithm", request.algorithm,
                       "All give the same labels; hook-jump holds the edges in memory",
                       {{"auto", automatic}, {"union-find", union_find}, {"hook-jump", hook_jump}}),
       command
           .add_option_function<std::string>(
               "--gpu-memory", take_memory,
               "The most GPU memory for ids, such as 2G; past it, auto takes the CPU")
           ->type_name("SIZE")});
  return generate;
}

void add_flags(CLI::App& command, options& chosen) {
  components_request& request = chosen.request;
  command
      .add_option("FILE", request.files,
                  "Graph files or folders of them, read as one graph; - is standard input")
      ->type_name("");
  add_result_flags(command, request);
  add_record_flags(command, chosen);
  const std::vector<CLI::Option*> reading = app::add_reading_flags(command, request.reading);
  CLI::Option* vertices =
      app::add_number(command, "--vertices", request.vertices,
                      "The vertices are 1 to N, so unused ones count; any other id is an error", 0);
  group(app::overrides_group,
        {vertices,
         add_file(command, "--parameters", request.parameters,
                  "Two numbers, edges then vertices: as --vertices, and checks the edges")
             ->excludes(vertices),
         command.add_flag("--zero-based", request.zero_based,
                          "With either of those, ids are 0 to N-1")});
  CLI::Option* generate = add_timing_flags(command, chosen);
  // These need the ids, weights or lines of files.
  for (CLI::Option* flag : reading) flag->excludes(generate);
  for (const char* flag :
       {"--annotate", "--at-most", "--forest", "--gpu-memory", "--id", "--largest", "--link-by",
        "--max-group", "--merges", "--nodes", "--parameters", "--previous", "--threshold",
        "--vertices", "--weight", "--why"}) {
    command.get_option(flag)->excludes(generate);
  }
  app::add_common_flags(command, chosen.common);
}

void add_examples(CLI::App& command) {
  app::add_examples(
      command,
      {{"ccomp monday.csv tuesday.csv --labels groups.csv", "Give each id its component."},
       {"ccomp links.txt.gz --strong --largest core.txt", "Keep the largest strong component."},
       {"ccomp pairs/ --weight score --threshold 0.9 --nodes people.parquet --annotate out.parquet",
        "Give each record its cluster."},
       {"ccomp people.csv --id id --link-by email,phone --max-group 50 --duplicates drop.csv",
        "List the records that repeat another."}});
}

void adapt_to_ranks(CLI::App& command, options& chosen) {
  app::refuse_on_ranks(command, {"--strong", "--bridges", "--condensation"},
                       ", as it needs all the edges in one process");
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
      "Finds the connected components of a graph, weak or strong. It reads edge lists (SNAP,\n"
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
  check_is_meant("--condensation", chosen.request.condensation, chosen.request,
                 {argv, argv + argc});
  static_cast<read_options&>(chosen.request.reading) = app::reader_options(chosen.common);
  chosen.request.device = chosen.common.device;
  chosen.request.keep_labels = false;
  if (chosen.common.verify)
    chosen.request.oracle =
        chosen.request.strong ? oracles::boost_strong_components : oracles::boost_components;
  return chosen;
}

}  // namespace skerry::ccomp
