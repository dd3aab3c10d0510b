// The command line that apps share. CLI11 is slow to compile, so include this in one file an app.
#pragma once

#include "common/console.hpp"
#include "common/main.hpp"
#include "common/options.hpp"

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <algorithm>
#include <charconv>
#include <concepts>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace skerry::app {

// An option that takes a decimal number in a range. CLI11's own conversion reads 010 as 8, and
// wraps -1 into an unsigned type. `value` is an integer or an optional one.
template <class Value,
          std::integral T = typename decltype(std::optional(std::declval<Value>()))::value_type>
CLI::Option* add_number(CLI::App& command, const std::string& name, Value& value,
                        const std::string& help, std::type_identity_t<T> least,
                        std::type_identity_t<T> most = std::numeric_limits<T>::max()) {
  const auto store = [=, &value](const std::string& text) {
    const char* const end = text.data() + text.size();
    T number = 0;
    const auto [stop, failure] = std::from_chars(text.data(), end, number);
    if (failure != std::errc{} || stop != end || number < least || number > most) {
      throw usage_error(
          fmt::format("{} takes a whole number from {} to {}, not '{}'", name, least, most, text));
    }
    value = number;
  };
  return command.add_option_function<std::string>(name, store, help)->type_name("N");
}

// An option that takes one of a few words, each of which stands for a value.
template <class T>
CLI::Option* add_choice(
    CLI::App& command, const std::string& name, T& value, const std::string& help,
    const std::vector<std::pair<std::string, std::type_identity_t<T>>>& choices) {
  std::string words;
  for (const auto& [word, meaning] : choices) words += (words.empty() ? "" : "|") + word;
  const auto store = [=, &value](const std::string& text) {
    const auto found = std::ranges::find(choices, text, &std::pair<std::string, T>::first);
    if (found == choices.end()) {
      throw usage_error(fmt::format("{} takes {}, not '{}'", name, words, text));
    }
    value = found->second;
  };
  return command.add_option_function<std::string>(name, store, help)->type_name(words);
}

// Adds the flags of every app to a command or a subcommand.
inline void add_common_flags(CLI::App& command, common_options& options) {
  constexpr int most_threads = 1024;
  using enum backend_choice;
  for (CLI::Option* flag : {
           add_choice(command, "--backend", options.backend,
                      "Where to compute; auto takes whichever finishes first",
                      {{"auto", automatic}, {"cpu", cpu}, {"gpu", gpu}}),
           add_number(command, "--threads", options.threads,
                      "CPU threads; 0, the default, uses every core", 0, most_threads),
           add_number(command, "--device", options.device, "Which GPU, counted from 0", 0),
           command.add_flag("--json", options.json, "Print one JSON object, not the summary"),
           command.add_flag("--verify", options.verify,
                            "Check the result independently; exit with 3 if it differs"),
           command.add_flag("--quiet", options.quiet, "Print no summary and no progress"),
       }) {
    flag->group("Common options");
  }
}

inline CLI::Option* add_force_flag(CLI::App& command, bool& force) {
  return command.add_flag("--force", force, "Replace a file that holds something else");
}

// Returns the flags that it adds.
inline std::array<CLI::Option*, 2> add_formula_flags(CLI::App& command, formula_ids& formulas) {
  CLI::Option* guard = command.add_flag_callback(
      "--spreadsheet", [&] { formulas = formula_ids::guard; },
      "Put an apostrophe before ids that a spreadsheet might run");
  return {guard, command
                     .add_flag_callback(
                         "--exact-ids", [&] { formulas = formula_ids::exact; },
                         "Write such ids as they are")
                     ->excludes(guard)};
}

// Hides these flags of a command for one process, and makes them errors.
inline void refuse_on_ranks(CLI::App& command, const std::vector<std::string>& flags,
                            const std::string& reason = "") {
  for (const std::string& flag : flags) {
    const auto refuse = [=, app = command.get_name()](const std::string& /*value*/) {
      throw usage_error(
          fmt::format("{} is not supported on many ranks{}; {} has it", flag, reason, app));
    };
    command.get_option(flag)->group("")->trigger_on_parse()->each(refuse);
  }
}

// Makes a command the form of its app for MPI, which lacks some flags. They are still parsed, so
// that they can be refused by name.
inline void adapt_to_ranks(CLI::App& command, const std::vector<std::string>& unsupported) {
  refuse_on_ranks(command, unsupported);
  command.name(command.get_name() + "-mpi");
  command.get_option("--threads")
      ->description("CPU threads a rank; 0, the default, shares a node's cores among its ranks");
  command.get_option("--device")
      ->description("The GPU of a node's first rank; the others take the next ones in turn");
  command.get_option("--verify")
      ->description("Check the result independently, on rank 0 alone; exit with 3 if it differs");
}

struct example {
  std::string command;
  std::string meaning;
};

// Ends the help of a command or a subcommand with examples.
inline void add_examples(CLI::App& command, const std::vector<example>& examples) {
  std::string text = "Examples:";
  for (const auto& [typed, meaning] : examples) {
    text += fmt::format("\n  {}\n      {}", typed, meaning);
  }
  command.footer(text);
}

// Gives a command and each of its subcommands the common flags and their examples. The command
// shows the first example of each.
inline void finish_subcommands(
    CLI::App& command, common_options& options,
    const std::vector<std::pair<CLI::App*, std::vector<example>>>& subcommands) {
  std::vector<example> first_examples;
  for (const auto& [each, examples] : subcommands) {
    add_common_flags(*each, options);
    add_examples(*each, examples);
    first_examples.push_back(examples.front());
  }
  add_common_flags(command, options);
  add_examples(command, first_examples);
}

// Later releases of CLI11 would wrap the lines of the help again.
void keep_lines(auto& formatter) {
  if constexpr (requires { formatter.enable_footer_formatting(false); }) {
    constexpr std::size_t longest_line = 100;
    formatter.enable_description_formatting(false);
    formatter.enable_footer_formatting(false);
    formatter.right_column_width(longest_line);
  }
}

// The help would list, beside each flag, every other that it needs or excludes.
inline void shorten_help(CLI::App& command) {
  keep_lines(*command.get_formatter());
  for (CLI::Option* flag : command.get_options()) {
    if (!flag->get_excludes().empty() || !flag->get_needs().empty()) {
      flag->option_text(flag->get_type_name() + " ");
    }
  }
  for (CLI::App* each : command.get_subcommands(nullptr)) shorten_help(*each);
}

// Reads the command line into the options of `app`, which must have a name. Returns false when it
// has answered `--help` or `--version` and there is nothing more to do. Throws `usage_error`.
[[nodiscard]] inline bool parse(CLI::App& app, int argc, const char* const* argv) {
  app.set_version_flag("--version", fmt::format("{} {} ({} CUDA)", app.get_name(), SKERRY_VERSION,
                                                SKERRY_HAS_CUDA ? "with" : "without"));
  shorten_help(app);
  try {
    app.parse(argc, argv);
    return true;
  } catch (const CLI::CallForHelp&) {
    print_result(app.help());
  } catch (const CLI::CallForVersion& version) {
    print_result(fmt::format("{}\n", version.what()));
  } catch (const CLI::ParseError& failure) {
    // Later releases of CLI11 put the name first, as the caller will.
    std::string_view cause = failure.what();
    if (cause.starts_with(app.get_name() + ": ")) cause.remove_prefix(app.get_name().size() + 2);
    throw usage_error(fmt::format("{}; see {} --help", cause, app.get_name()));
  }
  return false;
}

}  // namespace skerry::app
