// skerry-data: makes data files. Each subcommand has its flags here and its work in its own file.
#include "common/command_line.hpp"
#include "skerry-data/generate.hpp"

namespace skerry::data {
namespace {

CLI::App& add_generate(CLI::App& parent, generate_options& chosen) {
  CLI::App& command = *parent.add_subcommand("generate", "Write a seeded graph or chain");
  command
      .add_option("SPEC", chosen.spec,
                  "A graph: rmat:S, uniform:S, path:S or clusters:S with 2^S vertices, or grid:W.\n"
                  "A chain: contacts:N or contacts-general:N with N spheres, or stencil:W")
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

void run(int argc, const char* const* argv) {
  CLI::App command("Makes data files for Skerry's commands and benchmarks.", "skerry-data");
  app::common_options common;
  app::add_common_flags(command, common);
  generate_options generating;
  CLI::App& generate_command = add_generate(command, generating);
  app::add_common_flags(generate_command, common);

  const std::vector<app::example> examples{
      {"skerry-data generate rmat:20 -o edges.tsv --ids sparse", "A power-law edge list."},
      {"skerry-data generate grid:1000 -o grid.mtx --seed 7", "A mesh, as Matrix Market."},
      {"skerry-data generate contacts:30000 -o pile", "M_invD.mtx, D_T.mtx and gamma.mtx."}};
  app::add_examples(command, examples);
  app::add_examples(generate_command, examples);
  if (!app::parse(command, argc, argv)) return;
  if (!generate_command.parsed()) {
    throw app::usage_error("give a subcommand: generate; see skerry-data --help");
  }
  generate(common, generating);
}

}  // namespace
}  // namespace skerry::data

int main(int argc, char** argv) {
  return skerry::app::run_main("skerry-data", [&] { skerry::data::run(argc, argv); });
}
