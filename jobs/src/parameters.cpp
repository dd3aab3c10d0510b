#include "parameters.hpp"

#include "bytes/input.hpp"
#include "strings/lines.hpp"
#include "strings/tokens.hpp"
#include "text/numbers.hpp"

#include <skerry/types.hpp>

#include <fmt/core.h>

namespace skerry::detail {

std::string read_short_file(const std::string& path) {
  constexpr std::size_t most_bytes = 4096;
  input content(path);
  const std::string_view text = content.peek(most_bytes);
  if (text.size() >= most_bytes)
    content.fail(0, "is too long for two numbers, edges then vertices");
  return std::string(text);
}

stated_size parse_parameters(const std::string& path, std::string_view text) {
  std::vector<std::int64_t> counts;
  for (std::int64_t number = 1; !text.empty(); ++number) {
    std::string_view line = take_line(text);
    line = line.substr(0, line.find_first_of("#%"));
    for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
      const auto count = read_count(word);
      if (!count) throw input_error(path, number, quote(word) + " is not a count");
      counts.push_back(*count);
    }
  }
  if (counts.size() != 2)
    throw input_error(
        path, 0, fmt::format("needs two numbers, edges then vertices; found {}", counts.size()));
  if (counts[1] > max_dimension)
    throw input_error(path, 0,
                      fmt::format("{} vertices pass the limit of {}", counts[1], max_dimension));
  return {.vertices = counts[1], .edges = counts[0]};
}

}  // namespace skerry::detail
