#include "ccomp/options.hpp"

#include "common/command_line.hpp"
#include "common/reading_flags.hpp"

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
  const std::string writing = "What to write";
  const std::string records = "Weights, records and updates";
  add_file(command, "--labels", chosen.labels,
           "CSV of vertex,component in id order; a component is its smallest id")
      ->group(writing);
  add_file(command, "--sizes", chosen.sizes, "CSV of size,count, the largest size first")
      ->group(writing);
  add_file(command, "--plot", chosen.plot, "The sizes as SVG, with logarithmic axes")
      ->type_name("FILE.svg")
      ->group(writing);
  for (CLI::Option* flag : app::add_formula_flags(command, chosen.formulas)) flag->group(writing);
  app::add_force_flag(command, chosen.force)->group(writing);
  return {
      add_file(command, "--largest", chosen.largest,
               "The largest component's edges, in the input's own form and order")
          ->group(writing),
      add_file(command, "--forest", chosen.forest,
               "CSV of a spanning forest, which prefers heavier edges, then earlier ones")
          ->group(writing),
      command
          .add_option("--why", chosen.why,
                      "Show the chain of edges in that forest that links two ids")
          ->type_name("A B")
          ->group(writing),
      command
          .add_option("--weight", chosen.reading.weight,
                      "The column of weights, by name or by number from 1")
          ->type_name("COL")
          ->group(records),
      command
          .add_option_function<std::string>(
              "--threshold",
              [&](const std::string& text) {
                chosen.layout.thresholds = parse_thresholds(text);
                if (may_have_decimal_comma(text)) chosen.comma_threshold = text;
              },
              "Keep edges that weigh T or more; each T gives a column of labels")
          ->type_name("T[,T...]")
          ->group(records),
      add_file(command, "--nodes", chosen.nodes,
               "A table whose first column has ids that count even with no edge")
          ->group(records),
      add_file(command, "--previous", chosen.previous,
               "Continue from an earlier --labels file, which may be replaced")
          ->type_name("LABELS")
          ->group(records),
      add_file(command, "--merges", chosen.merges,
               "Write CSV of old,new for its components that changed name")
          ->group(records),
  };
}

void add_flags(CLI::App& command, options& chosen) {
  constexpr int most_repeats = 1'000'000;
  command.add_option("FILE", chosen.files, "Graph files, read as one graph; - is standard input")
      ->type_name("");
  CLI::Option* vertices =
      app::add_number(command, "--vertices", chosen.vertices,
                      "The vertices are 1 to N, so unused ones count; any other id is an error", 0);
  CLI::Option* parameters =
      command
          .add_option("--parameters", chosen.parameters,
                      "Two numbers, edges then vertices: as --vertices, and checks the edge count")
          ->type_name("FILE")
          ->excludes(vertices);
  command.add_flag("--zero-based", chosen.zero_based, "With either of those, ids are 0 to N-1");
  using enum components_algorithm;
  app::add_choice(command, "--algorithm", chosen.algorithm,
                  "All give the same labels; hook-jump holds the edges in memory",
                  {{"auto", automatic}, {"union-find", union_find}, {"hook-jump", hook_jump}});
  CLI::Option* generate =
      command
          .add_option("--generate", chosen.generate,
                      "In place of files: rmat:S, uniform:S, path:S, clusters:S or grid:W")
          ->type_name("SPEC")
          ->excludes(vertices, parameters);
  app::add_number(command, "--seed", chosen.seed, "The generator's seed", 0)->needs(generate);
  app::add_number(command, "--repeat", chosen.repeat,
                  "Time N runs on edges held in memory, after a warm-up", 1, most_repeats);
  for (CLI::Option* flag : add_job_flags(command, chosen)) flag->excludes(generate);
  for (CLI::Option* flag : app::add_reading_flags(command, chosen.reading))
    flag->excludes(generate);
  command
      .add_option_function<std::string>(
          "--gpu-memory",
          [&](const std::string& text) {
            chosen.gpu_bytes = app::parse_size("--gpu-memory", text);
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
       {"ccomp pairs.csv --weight score --threshold 0.9 --nodes records.csv --labels groups.csv",
        "Give each record its cluster."},
       {"ccomp pairs.csv --weight score --why r17 r42", "See why two records are linked."},
       {"ccomp today.csv --previous groups.csv --labels groups.csv --merges merges.csv",
        "Add new pairs to earlier labels."},
       {"ccomp calls.csv --columns caller,callee --json", "Pick two columns; print JSON."},
       {"ccomp --generate rmat:20 --repeat 10 --verify", "Time it, and check with Boost.Graph."}});
}

void adapt_to_ranks(CLI::App& command, options& chosen) {
  app::adapt_to_ranks(command, {"--algorithm", "--forest", "--gpu-memory", "--largest", "--merges",
                                "--previous", "--repeat", "--why"});
  command
      .add_option_function<std::string>(
          "--batch",
          [&](const std::string& text) {
            chosen.batch_vertices = static_cast<std::int64_t>(app::parse_size("--batch", text));
          },
          "Vertices that a rank gathers before it passes them on, such as 8M; 3M a thread by "
          "default")
      ->type_name("N");
  app::add_examples(
      command,
      {{"mpirun -n 16 ccomp-mpi web.txt --labels groups.csv", "Split a file by byte ranges."},
       {"mpirun -n 8 ccomp-mpi part-*.csv.gz --weight score --threshold 0.9", "Deal out shards."},
       {"mpirun -n 4 ccomp-mpi --generate clusters:22 --verify", "Check with Boost.Graph."}});
}

void check_outputs(const options& chosen) {
  for (const output_flag& each : output_flags) {
    const auto& path = chosen.*each.path;
    if (!path) continue;
    std::vector<std::string> spared = chosen.inputs();
    if (each.which == output::labels && chosen.previous) spared.pop_back();
    app::check_output(spared, each.flag, *path, each.extensions);
    for (const output_flag& other : std::span(output_flags.data(), &each)) {
      if (const auto& taken = chosen.*other.path; taken && detail::is_same_output(*taken, *path)) {
        throw usage_error(
            fmt::format("{} and {} would both write to {}", other.flag, each.flag, *path));
      }
    }
  }
}

// A copy of some edges looks like any other input, so only its place on the command line can tell
// that a wildcard put it there, as in `--largest day*.csv`.
void check_largest_is_meant(const options& chosen, std::span<const char* const> words) {
  if (!chosen.largest || chosen.force || !detail::is_replaced(*chosen.largest)) return;
  const std::filesystem::path output = *chosen.largest;
  const auto flag = std::ranges::find(words, std::string_view("--largest"));
  if (words.end() - flag < 3 || std::ranges::count(chosen.files, flag[2]) == 0) return;
  if (output.extension() != std::filesystem::path(flag[2]).extension() || is_empty(output)) return;
  throw usage_error(
      fmt::format("--largest {} would replace a file that may be one of the inputs; put --largest "
                  "after them, or pass --force",
                  *chosen.largest));
}

void check_job(const options& chosen) {
  const auto& thresholds = chosen.layout.thresholds;
  if (!thresholds.empty() && !chosen.reading.weight) {
    throw usage_error("--threshold needs --weight, to say which column it applies to");
  }
  if (chosen.reading.weight && thresholds.empty() && !chosen.needs_forest()) {
    throw usage_error("--weight has no use without --threshold, --forest or --why");
  }
  if (thresholds.size() > 1 && (chosen.largest || chosen.plot)) {
    throw usage_error(
        fmt::format("{} is of one partition, so it cannot combine with several thresholds",
                    chosen.largest ? "--largest" : "--plot"));
  }
  if (chosen.merges && !chosen.previous) {
    throw usage_error("--merges needs --previous, the labels to compare with");
  }
  if (chosen.previous && (chosen.largest || chosen.needs_forest())) {
    throw usage_error(fmt::format(
        "{} cannot combine with --previous, as labels hold no edges; give all the files",
        chosen.largest ? "--largest"
        : chosen.why   ? "--why"
                       : "--forest"));
  }
  if (chosen.layout.guarded && chosen.largest) {
    throw usage_error(
        "--spreadsheet cannot combine with --largest, which copies the input's lines as they are");
  }
}

void check(const options& chosen, const std::string& app) {
  if (chosen.files.empty() != chosen.generate.has_value()) {
    throw usage_error(chosen.generate
                          ? "give files or --generate, not both"
                          : "give a graph file, or --generate SPEC; see " + app + " --help");
  }
  const bool numbered = chosen.vertices || chosen.parameters;
  if (chosen.zero_based && !numbered) {
    throw usage_error("--zero-based needs --vertices or --parameters; otherwise any id is taken");
  }
  if (chosen.gpu_bytes && chosen.holds_edges()) {
    throw usage_error(
        "--gpu-memory is for files that stream; --repeat and hook-jump hold all the edges");
  }
  if (numbered && chosen.reading.text_ids) {
    throw usage_error("--vertices and --parameters need ids that are numbers, not --ids text");
  }
  if (std::ranges::count(chosen.inputs(), "-") > 1)
    throw usage_error("standard input can be read only once");
  check_job(chosen);
  check_outputs(chosen);
  try {
    if (chosen.generate) datasets::parse_graph_spec(*chosen.generate);
  } catch (const input_error& failure) {
    throw usage_error(failure.what());
  }
}

}  // namespace

std::vector<std::string> options::inputs() const {
  std::vector<std::string> paths = files;
  for (const auto& path : {parameters, nodes, previous}) {
    if (path) paths.push_back(*path);
  }
  return paths;
}

std::optional<options> parse_options(int argc, const char* const* argv, app::processes form) {
  CLI::App command(
      "Finds the connected components of a graph, direction ignored. It reads edge lists (SNAP,\n"
      "KONECT, CSV, TSV), Matrix Market, METIS and DIMACS, compressed or not.",
      "ccomp");
  options chosen;
  add_flags(command, chosen);
  form == app::processes::one ? add_examples(command) : adapt_to_ranks(command, chosen);
  if (!app::parse(command, argc, argv)) return std::nullopt;
  chosen.layout.guarded = chosen.formulas == formula_ids::guard;
  check(chosen, command.get_name());
  check_largest_is_meant(chosen, {argv, argv + argc});
  static_cast<read_options&>(chosen.reading) = app::reader_options(chosen.common);
  if (chosen.generate && chosen.repeat == 0) chosen.repeat = 1;
  return chosen;
}

}  // namespace skerry::ccomp
