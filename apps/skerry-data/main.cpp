// skerry-data: makes, describes and converts data files. Each subcommand has its flags here and its
// work in its own file.
#include "common/command_line.hpp"
#include "common/reading_flags.hpp"
#include "skerry-data/convert.hpp"
#include "skerry-data/generate.hpp"
#include "skerry-data/info.hpp"

#include <filesystem>

namespace skerry::data {
namespace {

CLI::App& add_generate(CLI::App& parent, generate_options& chosen) {
  CLI::App& command = *parent.add_subcommand("generate", "Write a seeded graph or chain");
  command
      .add_option("SPEC", chosen.spec,
                  "A graph: rmat:S, uniform:S, path:S or clusters:S with 2^S vertices, grid:W or "
                  "streets:W.\n"
                  "A chain: contacts:N or contacts-general:N with N spheres, or stencil:W.\n"
                  "Contacts take joint rows and crowded bodies, as in contacts:N,joints=2,hubs=3")
      ->type_name("")
      ->required();
  command
      .add_option("-o,--output", chosen.output,
                  "For a graph, an edge list, or as PATH ends in .mtx or .npy; - is standard "
                  "output.\nFor a chain, a folder; a stencil alone may go to a .mtx file")
      ->type_name("PATH")
      ->required();
  app::add_number(command, "--seed", chosen.seed, "The generator's seed (default 1)", 0);
  using enum id_style;
  app::add_choice(command, "--ids", chosen.ids,
                  "A graph's ids: from 0, scattered below 10^10, or UUIDs",
                  {{"dense", dense}, {"sparse", sparse}, {"text", text}});
  return command;
}

CLI::App& add_info(CLI::App& parent, std::string& file, detail::graph_read_options& reading) {
  CLI::App& command = *parent.add_subcommand("info", "Describe a graph or matrix file");
  command.add_option("FILE", file, "- is standard input")->type_name("")->required();
  app::add_reading_flags(command, reading);
  return command;
}

CLI::App& add_convert(CLI::App& parent, convert_options& chosen,
                      detail::graph_read_options& reading) {
  CLI::App& command =
      *parent.add_subcommand("convert", "Write a graph or matrix in another format");
  command.add_option("IN", chosen.input, "- is standard input")->type_name("")->required();
  command
      .add_option("OUT", chosen.output,
                  "Ending in .mtx, .npy, .csv, .parquet, .arrow or .jsonl; otherwise an edge list "
                  "with tabs")
      ->type_name("")
      ->required();
  command
      .add_option("--map", chosen.map,
                  "From a graph to .mtx: write CSV of row,vertex, to keep the ids")
      ->type_name("FILE");
  CLI::Option* weight = command
                            .add_option("--weight", reading.weight,
                                        "The column of weights to keep, if that is not clear")
                            ->type_name("COL");
  command.add_flag("--no-weights", chosen.drops_weights, "Keep only the ends of each edge")
      ->excludes(weight);
  app::add_formula_flags(command, chosen.formulas);
  app::add_force_flag(command, chosen.force);
  app::add_reading_flags(command, reading);
  return command;
}

void check_verifiable(const app::common_options& common, const std::string& path) {
  std::error_code missing;
  if (common.verify && (path == "-" || std::filesystem::is_other(path, missing))) {
    throw app::usage_error("--verify reads the output back, so it must be a file or a folder");
  }
}

void run(int argc, const char* const* argv) {
  CLI::App command("Makes, describes and converts graph and matrix files.", "skerry-data");
  command.require_subcommand(0, 1);
  app::common_options common;
  generate_options generating;
  std::string described;
  convert_options converting;
  detail::graph_read_options reading;
  CLI::App& generate_command = add_generate(command, generating);
  CLI::App& info_command = add_info(command, described, reading);
  CLI::App& convert_command = add_convert(command, converting, reading);

  app::finish_subcommands(
      command, common,
      {{&generate_command,
        {{"skerry-data generate rmat:20 -o edges.tsv --ids sparse", "A power-law edge list."},
         {"skerry-data generate grid:1000 -o grid.mtx --seed 7", "A mesh, as Matrix Market."},
         {"skerry-data generate contacts:30000 -o pile", "M_invD.mtx, D_T.mtx and gamma.mtx."}}},
       {&info_command,
        {{"skerry-data info bcsstk13.tar.gz", "Its shape, symmetry and row lengths."}}},
       {&convert_command,
        {{"skerry-data convert calls.csv calls.mtx --map rows.csv", "Number the ids from 1."},
         {"skerry-data convert roads.gr - | gzip > roads.tsv.gz", "A plain edge list."}}}});
  if (!app::parse(command, argc, argv)) return;

  if (common.backend == app::backend_choice::gpu) {
    throw backend_unavailable("skerry-data runs on the CPU; leave out --backend gpu");
  }
  static_cast<read_options&>(reading) = app::reader_options(common);
  if (generate_command.parsed()) {
    check_verifiable(common, generating.output);
    generate(common, generating);
  } else if (info_command.parsed()) {
    info(common, described, reading);
  } else if (convert_command.parsed()) {
    check_verifiable(common, converting.output);
    convert(common, converting, reading);
  } else {
    throw app::usage_error("give a subcommand: generate, info or convert; see skerry-data --help");
  }
}

}  // namespace
}  // namespace skerry::data

int main(int argc, char** argv) {
  return skerry::app::run_main("skerry-data", [&] { skerry::data::run(argc, argv); });
}
