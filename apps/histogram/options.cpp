#include "histogram/options.hpp"

#include "common/command_line.hpp"
#include "common/reading_flags.hpp"

#include <skerry/formats/detail/table_names.hpp>

#include <cmath>
#include <sstream>

namespace skerry::histogram_app {
namespace {

using app::usage_error;

double parse_real(std::string_view flag, std::string_view text) {
  std::string_view digits = text;
  while (digits.starts_with(' ')) digits.remove_prefix(1);
  while (digits.ends_with(' ')) digits.remove_suffix(1);
  if (digits.starts_with('+') && !digits.starts_with("+-")) digits.remove_prefix(1);
  const char* const end = std::to_address(digits.end());
  double number = 0;
  const auto [stop, failure] = std::from_chars(std::to_address(digits.begin()), end, number);
  if (failure != std::errc{} || stop != end || std::isnan(number)) {
    throw usage_error(fmt::format("{} takes numbers, not '{}'", flag, text));
  }
  return number;
}

std::vector<double> parse_edges(const std::string& list) {
  std::vector<double> edges;
  std::istringstream items(list);
  for (std::string item; std::getline(items, item, ',');)
    edges.push_back(parse_real("--edges", item));
  if (edges.size() < 2 || !std::ranges::is_sorted(edges)) {
    throw usage_error(fmt::format(
        "--edges takes two or more numbers in rising order, such as 0,1,5, not '{}'", list));
  }
  return edges;
}

std::array<double, 2> parse_range(const std::array<std::string, 2>& ends) {
  const double low = parse_real("--range", ends[0]);
  const double high = parse_real("--range", ends[1]);
  if (std::isinf(low) || std::isinf(high) || low > high) {
    throw usage_error(fmt::format("--range takes two finite numbers, the lower first, not {} {}",
                                  ends[0], ends[1]));
  }
  return {low, high};
}

// Returns `--column`.
CLI::Option* add_number_flags(CLI::App& command, options& chosen) {
  CLI::Option* column =
      command
          .add_option("--column", chosen.reading.column,
                      "Count the numbers in this column of a table or .npy: a name, or 1, 2, ...")
          ->type_name("C");
  CLI::Option* bins = app::add_number(command, "--bins", chosen.bins,
                                      "How many even bins; default 10", 1, max_bins);
  CLI::Option* range =
      command
          .add_option_function<std::array<std::string, 2>>(
              "--range", [&](const auto& ends) { chosen.range = parse_range(ends); },
              "Where the bins start and end; default the least and greatest value")
          ->type_name("LO HI");
  CLI::Option* edges =
      command
          .add_option_function<std::string>(
              "--edges", [&](const std::string& list) { chosen.edges = parse_edges(list); },
              "The bins' edges, in place of even ones; -inf and inf are allowed")
          ->type_name("A,B,...")
          ->excludes(bins, range);
  CLI::Option* weights = command
                             .add_option("--weights", chosen.reading.weights,
                                         "Also sum this column in each bin, and draw the sums")
                             ->type_name("C");
  for (CLI::Option* flag : {bins, range, edges, weights}) flag->needs(column);
  for (CLI::Option* flag :
       app::add_table_flags(command, chosen.reading, "The first line is data")) {
    flag->needs(column);
  }
  return column;
}

// In `histogram --letters FILE`, the file is taken for the width.
void choose_letters(std::string width, options& chosen) {
  if (chosen.file.empty()) std::swap(chosen.file, width);
  chosen.counted = subject::letters;
  constexpr int letters = 26;
  for (int each = 1; each <= letters; ++each) {
    if (width == std::to_string(each)) chosen.edges = letter_edges(each);
  }
  if (width.empty()) chosen.edges = letter_edges();
  if (chosen.edges.empty()) {
    throw usage_error(fmt::format("--letters takes a width from 1 to 26, not '{}'", width));
  }
}

}  // namespace

std::optional<options> parse_options(int argc, const char* const* argv) {
  CLI::App command(
      "Counts a file's bytes, its letters, or the numbers in a column, and draws them as bars.\n"
      "Numbers are binned exactly as numpy.histogram bins them.",
      "histogram");
  options chosen;
  std::string width;
  command.add_option("FILE", chosen.file, "Any file; - is standard input")->type_name("");
  CLI::Option* letters =
      command.add_option("--letters", width, "Count a to z in groups, of 4 by default")
          ->expected(0, 1)
          ->type_name("[WIDTH]");
  CLI::Option* column = add_number_flags(command, chosen)->excludes(letters);
  std::vector<std::pair<std::string, histogram_strategy>> strategies;
  strategies.reserve(strategy_names.size());
  for (const char* name : strategy_names) {
    strategies.emplace_back(name, static_cast<histogram_strategy>(strategies.size()));
  }
  app::add_choice(command, "--strategy", chosen.strategy,
                  "How threads share the work; all give the same counts", strategies);
  command.add_flag("--compare", chosen.compare,
                   "Time every strategy, beside CUB and the CPU, on values held in memory");
  command.add_option("--plot", chosen.plot, "Draw the bars as SVG")->type_name("FILE.svg");
  bool force = false;
  app::add_force_flag(command, force);
  app::add_common_flags(command, chosen.common);
  app::add_examples(
      command,
      {{"histogram photo.raw", "Count each of the 256 bytes."},
       {"histogram book.txt --letters --compare", "Count a-d, e-h and so on, in every way."},
       {"histogram trips.csv.gz --column fare --bins 40 --range 0 100", "Bin a column."},
       {"histogram samples.npy --column 1 --plot samples.svg", "Draw an array's values."}});
  if (!app::parse(command, argc, argv)) return std::nullopt;

  if (*letters) {
    choose_letters(width, chosen);
  } else if (*column) {
    chosen.counted = subject::numbers;
  } else {
    constexpr int byte_values = 256;
    chosen.edges = even_edges<std::uint8_t>(byte_values, 0, byte_values);
  }
  if (chosen.file.empty())
    throw usage_error("give a file, or - for standard input; see histogram --help");
  if (chosen.plot) app::check_output({&chosen.file, 1}, "--plot", *chosen.plot, ".svg");
  if (chosen.plot && !force) detail::check_replaceable("--plot", *chosen.plot, detail::svg_header);
  static_cast<read_options&>(chosen.reading) = app::reader_options(chosen.common);
  return chosen;
}

}  // namespace skerry::histogram_app
