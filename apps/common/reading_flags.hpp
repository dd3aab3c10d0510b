// The flags that override what is inferred from a file. See command_line.hpp on including it.
#pragma once

#include "common/command_line.hpp"

#include <skerry/formats/graphs.hpp>

namespace skerry::app {

inline char parse_separator(const std::string& text) {
  if (text == "tab" || text == "\\t") return '\t';
  if (text == "space") return ' ';
  if (text == "comma") return ',';
  if (text == "semicolon") return ';';
  if (text.size() == 1 && text.find_first_of("\"\r\n") == std::string::npos) return text.front();
  throw usage_error(
      fmt::format("--separator takes tab, space, comma, semicolon or one character other than a "
                  "quote, not '{}'",
                  text));
}

inline std::array<std::string, 2> parse_columns(const std::string& text) {
  if (std::ranges::count(text, ',') != 1 || text.starts_with(',') || text.ends_with(',')) {
    throw usage_error(fmt::format("--columns takes two names or numbers, as A,B, not '{}'", text));
  }
  return {text.substr(0, text.find(',')), text.substr(text.find(',') + 1)};
}

inline constexpr const char* overrides_group = "Overriding what is inferred from a file";

// For any table in text. Returns the flags that it adds.
template <class Reading>
std::vector<CLI::Option*> add_table_flags(CLI::App& command, Reading& reading,
                                          const std::string& without_header) {
  std::vector<CLI::Option*> flags{
      command
          .add_option_function<std::string>(
              "--separator",
              [&](const std::string& text) { reading.separator = parse_separator(text); },
              "Between fields: tab, space, comma, semicolon or any one character")
          ->type_name("S"),
      command.add_flag_callback(
          "--header", [&] { reading.header = true; }, "The first line names the columns"),
      command.add_flag_callback(
                 "--no-header", [&] { reading.header = false; }, without_header)
          ->excludes("--header"),
      add_number(command, "--skip", reading.skip, "Pass over the first N lines", 0),
  };
  for (CLI::Option* flag : flags) flag->group(overrides_group);
  return flags;
}

// For a graph file. Returns the flags that it adds.
inline std::vector<CLI::Option*> add_reading_flags(CLI::App& command, graph_options& reading) {
  std::vector<std::pair<std::string, std::optional<graph_format>>> formats;
  formats.reserve(format_names.size());
  for (const format_name& each : format_names)
    formats.emplace_back(each.word, graph_format(formats.size()));
  auto flags = add_table_flags(command, reading, "The first line is an edge");
  flags.insert(
      flags.end(),
      {
          add_choice(command, "--format", reading.format, "The kind of file", formats),
          command
              .add_option_function<std::string>(
                  "--columns",
                  [&](const std::string& text) { reading.columns = parse_columns(text); },
                  "The columns of an edge's ends, by name or by number from 1; A+B,C+D for ids of "
                  "two parts")
              ->type_name("A,B"),
          add_choice(command, "--ids", reading.text_ids,
                     "With text, every id is its exact bytes, even one that spells a number",
                     {{"auto", false}, {"text", true}}),
          command.add_flag_callback(
              "--bipartite", [&] { reading.bipartite = true; },
              "The two columns are separate sets of ids, spelled left:1 and right:1"),
          command
              .add_flag_callback(
                  "--no-bipartite", [&] { reading.bipartite = false; }, "They are one set")
              ->excludes("--bipartite"),
          add_choice(command, "--missing-ids", reading.missing,
                     "For an id such as NA: stop, leave its row out, or take the word as an id",
                     {{"refuse", missing_ids::refuse},
                      {"skip", missing_ids::skip},
                      {"keep", missing_ids::keep}}),
          command.add_flag("--ignore-counts", reading.ignore_counts,
                           "Read a file that has fewer edges than it states"),
      });
  for (CLI::Option* flag : flags) flag->group(overrides_group);
  return flags;
}

}  // namespace skerry::app
