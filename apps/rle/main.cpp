// rle: run-length encodes and decodes files, and times the encoders. The flags are here.
#include "common/command_line.hpp"
#include "rle/compare.hpp"
#include "rle/files.hpp"

#include <cmath>

namespace skerry::rle {
namespace {

double parse_probability(const std::string& text) {
  double number = -1;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), end, number).ptr != end || std::isnan(number) || number < 0 ||
      number > 1) {
    throw app::usage_error(
        fmt::format("--repeat-probability takes a number from 0 to 1, not '{}'", text));
  }
  return number;
}

CLI::App& add_conversion(CLI::App& parent, const std::string& name, const std::string& help,
                         file_options& chosen) {
  CLI::App& command = *parent.add_subcommand(name, help);
  command.add_option("IN", chosen.input, "- is standard input")->type_name("")->required();
  command.add_option("OUT", chosen.output, "- is standard output")->type_name("")->required();
  return command;
}

CLI::App& add_compare(CLI::App& parent, compare_options& chosen) {
  CLI::App& command =
      *parent.add_subcommand("compare", "Time the GPU, CUB and CPU encoders on generated letters");
  command
      .add_option_function<std::string>(
          "--size", [&](const std::string& text) { chosen.size = app::parse_size("--size", text); },
          "How many letters; K, M, G and T are powers of 1,024 (default 256M)")
      ->type_name("N");
  command
      .add_option_function<std::string>(
          "--repeat-probability",
          [&](const std::string& text) { chosen.repeat_probability = parse_probability(text); },
          "The chance that a letter repeats the one before (default 0.9)")
      ->type_name("P");
  app::add_number(command, "--seed", chosen.seed, "The generator's seed (default 1)", 0);
  return command;
}

void run(int argc, const char* const* argv) {
  CLI::App command("Run-length encodes files of any size, with checksums.", "rle");
  command.require_subcommand(0, 1);
  app::common_options common;
  file_options files;
  compare_options comparing;

  CLI::App& encoding = add_conversion(command, "encode", "Write any file as an RLE file", files);
  app::add_choice(encoding, "--width", files.width, "The bytes of a symbol (default 1)",
                  {{"1", 1}, {"2", 2}, {"4", 4}, {"8", 8}});
  CLI::App& decoding = add_conversion(command, "decode", "Restore the original", files);
  CLI::App& describing = *command.add_subcommand("info", "Check and describe an RLE file");
  describing.add_option("FILE", files.input, "- is standard input")->type_name("")->required();
  CLI::App& timing = add_compare(command, comparing);

  app::finish_subcommands(
      command, common,
      {{&encoding,
        {{"rle encode disk.img disk.rle", "Runs of equal bytes."},
         {"rle encode labels.i32 labels.rle --width 4 --verify", "Runs of 32-bit numbers."}}},
       {&decoding,
        {{"rle decode disk.rle disk.img", "The same bytes again, or no file at all."},
         {"rle decode - - --quiet < disk.rle | sha256sum", "From a pipe to a pipe."}}},
       {&describing, {{"rle info disk.rle", "Its sizes and runs, if every checksum holds."}}},
       {&timing,
        {{"rle compare --size 1G --repeat-probability 0.5", "Runs of two letters on average."}}}});
  if (!app::parse(command, argc, argv)) return;

  if (encoding.parsed()) return process_file(common, files, action::encode);
  if (decoding.parsed()) return process_file(common, files, action::decode);
  if (describing.parsed()) return process_file(common, files, action::info);
  if (timing.parsed()) {
    common.quiet = false;  // The table is the result.
    return compare(common, comparing);
  }
  throw app::usage_error("give a subcommand: encode, decode, info or compare; see rle --help");
}

}  // namespace
}  // namespace skerry::rle

int main(int argc, char** argv) {
  return skerry::app::run_main("rle", [&] { skerry::rle::run(argc, argv); });
}
