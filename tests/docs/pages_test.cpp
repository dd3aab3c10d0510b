// Runs the commands that the README and the pages under docs/ show with their output, and follows
// their links.
//
// In a block marked `sh`, a line that starts with `$ ` is a command, which a backslash continues.
// The lines below it are what it prints, on either stream. A page's commands run in order, each in
// its own shell, in a copy of datasets/samples.
#include "apps/process.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>

#include <cctype>
#include <regex>
#include <sstream>

namespace skerry::test {
namespace {

struct exchange {
  std::string command;
  std::string output;
};

std::vector<exchange> transcript_of(const std::string& page) {
  constexpr std::string_view prompt = "$ ";
  std::vector<exchange> exchanges;
  bool in_block = false;
  bool after_prompt = false;
  std::istringstream lines(page);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      in_block = line == "```sh";
      after_prompt = false;
    } else if (in_block && line.starts_with(prompt)) {
      exchanges.push_back({line.substr(prompt.size()), ""});
      after_prompt = true;
    } else if (after_prompt && exchanges.back().command.ends_with('\\')) {
      exchanges.back().command += '\n' + line;
    } else if (after_prompt) {
      exchanges.back().output += line + '\n';
    }
  }
  return exchanges;
}

// A summary's time and back end differ from run to run.
std::string without_timings(const std::string& output) {
  static const std::regex timing("(^|\n)(total time|back end) [^\n]*");
  return std::regex_replace(output, timing, "$1$2");
}

std::vector<std::filesystem::path> pages() {
  std::vector found{source_path("README.md")};
  for (const auto& file : std::filesystem::directory_iterator(source_path("docs"))) {
    if (file.path().extension() == ".md") found.push_back(file);
  }
  return found;
}

// As GitHub makes them from a page's headings.
std::vector<std::string> anchors_of(const std::string& page) {
  std::vector<std::string> anchors;
  std::istringstream lines(page);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with('#')) continue;
    std::string& anchor = anchors.emplace_back();
    for (const unsigned char each : line.substr(line.find(' ') + 1)) {
      if (each == ' ' || each == '-') anchor += '-';
      if (std::isalnum(each) != 0 || each == '_') anchor += static_cast<char>(std::tolower(each));
    }
  }
  return anchors;
}

TEST(pages, links_lead_to_files_and_headings) {
  const std::regex link(R"(\]\(([\w./-]*)(?:#([\w-]+))?\))");
  int links = 0;
  for (const auto& page : pages()) {
    const std::string text = read_file(page);
    for (std::sregex_iterator at(text.begin(), text.end(), link), end; at != end; ++at, ++links) {
      SCOPED_TRACE(page.filename().string() + ": " + at->str());
      const auto target = at->length(1) == 0 ? page : page.parent_path() / at->str(1);
      ASSERT_TRUE(std::filesystem::exists(target));
      if (at->length(2) == 0) continue;
      EXPECT_THAT(anchors_of(read_file(target)), testing::Contains(at->str(2)));
    }
  }
  EXPECT_GT(links, 0);
}

TEST(pages, commands_print_what_is_shown) {
  int commands = 0;
  for (const auto& page : pages()) {
    const scratch_folder folder;
    std::filesystem::copy(source_path("datasets/samples"), folder.path(),
                          std::filesystem::copy_options::recursive);
    for (const auto& [command, output] : transcript_of(read_file(page))) {
      SCOPED_TRACE(page.filename().string() + ": " + command);
      const outcome run = run_script("cd \"$1\" || exit; exec 2>&1\n" + command, {folder.path()});
      EXPECT_EQ(run.status, 0);
      EXPECT_EQ(without_timings(run.out), without_timings(output));
      ++commands;
    }
  }
  EXPECT_GT(commands, 0);
}

}  // namespace
}  // namespace skerry::test
