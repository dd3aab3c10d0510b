#include "ccomp/input.hpp"

#include "common/text.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>
#include <sstream>

namespace skerry::ccomp {
namespace {

// What `--vertices` or `--parameters` says of the graph.
struct promise {
  std::optional<std::int64_t> edges;
  std::optional<std::int64_t> vertices;
};

std::string read_short_file(const std::string& path) {
  constexpr std::size_t most_bytes = 4096;
  std::ifstream file(path == "-" ? "/dev/stdin" : path, std::ios::binary);
  std::string text(most_bytes, '\0');
  file.read(text.data(), most_bytes);
  if (file.good()) throw input_error(path, 0, "is too long for two numbers, edges then vertices");
  if (!file.eof())
    throw input_error(path, 0, fmt::format("cannot be read: {}", std::strerror(errno)));
  text.resize(file.gcount());
  return text;
}

promise read_parameters(const std::string& path) {
  constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";
  const std::string text = read_short_file(path);
  std::istringstream lines(text.substr(text.starts_with(utf8_mark) ? utf8_mark.size() : 0));
  std::vector<std::int64_t> counts;
  std::string line;
  for (std::int64_t number = 1; std::getline(lines, line); ++number) {
    std::istringstream words(line.substr(0, line.find_first_of("#%")));
    for (std::string word; words >> word;) {
      const char* const end = word.data() + word.size();
      const auto [stop, failure] = std::from_chars(word.data(), end, counts.emplace_back());
      if (failure != std::errc{} || stop != end || counts.back() < 0) {
        throw input_error(path, number, fmt::format("'{}' is not a count", app::printable(word)));
      }
    }
  }
  if (counts.size() != 2) {
    throw input_error(
        path, 0, fmt::format("needs two numbers, edges then vertices; found {}", counts.size()));
  }
  if (counts[1] > max_dimension) {
    throw input_error(path, 0,
                      fmt::format("{} vertices pass the limit of {}", counts[1], max_dimension));
  }
  return {.edges = counts[0], .vertices = counts[1]};
}

}  // namespace

detail::graph_file_summary read_graph(const options& chosen, const graph_sink& sink) {
  const promise promised = chosen.parameters ? read_parameters(*chosen.parameters)
                                             : promise{std::nullopt, chosen.vertices};
  detail::graph_read_options reading = chosen.reading;
  reading.offload = sink.offload;
  if (promised.vertices) {
    reading.allowed_ids = {.first = chosen.zero_based ? 0U : 1U, .count = *promised.vertices};
    sink.declare({.plain = *reading.allowed_ids, .left = {}, .right = {}});
  }

  std::int64_t edges = 0;
  std::optional<std::int64_t> stated_vertices;
  for (const std::string& file : chosen.files) {
    const auto summary = detail::stream_graph(file, reading, [&](const detail::id_batch& batch) {
      if (batch.bipartite && reading.allowed_ids) {
        throw input_error(file, 0,
                          "is bipartite, with two sets of ids; drop --vertices or --parameters");
      }
      sink.add(batch);
    });
    sink.declare(summary.declared);
    edges += summary.edges;
    if (chosen.files.size() == 1) stated_vertices = summary.stated_vertices;
  }

  if (chosen.parameters && promised.edges && edges != *promised.edges) {
    throw input_error(
        *chosen.parameters, 0,
        fmt::format("promises {} edges, but the graph has {}", *promised.edges, edges));
  }
  return {.edges = edges, .declared = {}, .stated_vertices = stated_vertices};
}

}  // namespace skerry::ccomp
