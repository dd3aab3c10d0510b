#include "ccomp/options.hpp"

#include "common/command_line.hpp"
#include "common/reading_flags.hpp"

#include <filesystem>
#include <map>

namespace skerry::ccomp {
namespace {

using app::usage_error;

void add_flags(CLI::App& command, options& chosen) {
  constexpr int most_repeats = 1'000'000;
  command.add_option("FILE", chosen.files, "Graph files, read as one graph; - is standard input")
      ->type_name("");
  command
      .add_option("--labels", chosen.labels,
                  "Write CSV of vertex,component in id order; a component is its smallest id")
      ->type_name("FILE");
  command.add_option("--sizes", chosen.sizes, "Write CSV of size,count, the largest size first")
      ->type_name("FILE");
  command.add_option("--plot", chosen.plot, "Draw the sizes as SVG, with logarithmic axes")
      ->type_name("FILE.svg");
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

void check_outputs(const options& chosen, const std::vector<std::string>& inputs) {
  std::map<std::filesystem::path, std::string> flags_by_place;
  for (const auto& [flag, path] :
       {std::pair("--labels", chosen.labels), std::pair("--sizes", chosen.sizes),
        std::pair("--plot", chosen.plot)}) {
    if (!path) continue;
    app::check_output(inputs, flag, *path);
    // A path that cannot be followed fails when it is opened, and a device may take several
    // outputs.
    std::error_code unusable;
    const auto place =
        *path == "-" ? "-" : weakly_canonical(std::filesystem::absolute(*path, unusable), unusable);
    if (unusable || is_character_file(place, unusable)) continue;
    if (const auto [other, is_new] = flags_by_place.emplace(place, flag); !is_new) {
      throw usage_error(other->second + " and " + flag + " would both write to " + *path);
    }
  }
}

void check(const options& chosen) {
  if (chosen.files.empty() != chosen.generate.has_value()) {
    throw usage_error(chosen.generate ? "give files or --generate, not both"
                                      : "give a graph file, or --generate SPEC; see ccomp --help");
  }
  const bool numbered = chosen.vertices || chosen.parameters;
  if (chosen.zero_based && !numbered) {
    throw usage_error("--zero-based needs --vertices or --parameters; otherwise any id is taken");
  }
  if (chosen.gpu_bytes &&
      (chosen.repeat > 0 || chosen.algorithm == components_algorithm::hook_jump)) {
    throw usage_error(
        "--gpu-memory is for files that stream; --repeat and hook-jump hold all the edges");
  }
  if (numbered && chosen.reading.text_ids) {
    throw usage_error("--vertices and --parameters need ids that are numbers, not --ids text");
  }
  std::vector<std::string> inputs = chosen.files;
  if (chosen.parameters) inputs.push_back(*chosen.parameters);
  if (std::ranges::count(inputs, "-") > 1)
    throw usage_error("standard input can be read only once");
  check_outputs(chosen, inputs);
  try {
    if (chosen.generate) datasets::parse_graph_spec(*chosen.generate);
  } catch (const input_error& failure) {
    throw usage_error(failure.what());
  }
}

}  // namespace

std::optional<options> parse_options(int argc, const char* const* argv) {
  CLI::App command(
      "Finds the connected components of a graph, direction ignored. It reads edge lists (SNAP,\n"
      "KONECT, CSV, TSV), Matrix Market, METIS and DIMACS, compressed or not.",
      "ccomp");
  options chosen;
  add_flags(command, chosen);
  app::add_examples(
      command,
      {{"ccomp email-Enron.txt.gz", "Count the components, and list their sizes."},
       {"ccomp monday.csv tuesday.csv --labels groups.csv", "Give each id its component."},
       {"ccomp web.txt --sizes sizes.csv --plot sizes.svg", "Tabulate and draw the sizes."},
       {"ccomp calls.csv --columns caller,callee --json", "Pick two columns; print JSON."},
       {"ccomp --generate rmat:20 --repeat 10 --verify", "Time it, and check with Boost.Graph."}});
  if (!app::parse(command, argc, argv)) return std::nullopt;
  check(chosen);
  static_cast<read_options&>(chosen.reading) = app::reader_options(chosen.common);
  if (chosen.generate && chosen.repeat == 0) chosen.repeat = 1;
  return chosen;
}

}  // namespace skerry::ccomp
