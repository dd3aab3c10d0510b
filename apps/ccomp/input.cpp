#include "ccomp/input.hpp"

#include "common/text.hpp"

#include <skerry/formats/detail/file_graphs.hpp>
#include <skerry/formats/detail/node_file.hpp>

#include <fmt/core.h>

#include <atomic>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>
#include <sstream>

namespace skerry::ccomp {
namespace {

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

// Passes batches on if their ids are within `allowed`, which the readers of graphs check
// themselves.
detail::batch_consumer within(const std::optional<detail::id_range>& allowed,
                              const std::string& file, const detail::batch_consumer& consume) {
  if (!allowed) return consume;
  return [&file, &consume, range = *allowed](const detail::id_batch& batch) {
    for (std::size_t i = 0; i < batch.values.size(); ++i) {
      if (batch.kind(i) == detail::id_kind::natural &&
          batch.values[i] - range.first < static_cast<std::uint64_t>(range.count))
        continue;
      throw input_error(
          file, 0,
          fmt::format("the id '{}' is outside the {}, which count from {}", text_of(batch.id(i)),
                      app::counted(range.count, "vertex", "vertices"), range.first));
    }
    consume(batch);
  };
}

bool has_side_as_text(const detail::id_batch& batch) {
  for (std::size_t i = 0; i < batch.values.size(); ++i) {
    if (batch.id(i).text.starts_with("left:")) return true;
  }
  return false;
}

}  // namespace

graph_input::graph_input(const options& chosen) : chosen_(chosen) {
  if (chosen.previous)
    previous_.emplace(
        *chosen.previous,
        detail::label_layout{chosen.layout.thresholds, chosen.formulas != formula_ids::refuse},
        chosen.reading);
  if (!chosen.largest) return;
  for (const std::string& file : chosen.files) spooled_.emplace_back(file);
  detail::check_copyable(spooled_, chosen.reading, *chosen.largest);
}

input_summary graph_input::read(const graph_sink& sink) {
  const promise promised = read_promise();
  detail::graph_read_options reading = chosen_.reading;
  reading.offload = sink.offload;
  if (promised.vertices) {
    reading.allowed_ids = {.first = chosen_.zero_based ? 0U : 1U, .count = *promised.vertices};
    sink.declare({.plain = *reading.allowed_ids, .left = {}, .right = {}});
  }

  input_summary all;
  read_edges(reading, files_for(reading, sink, all));
  if (chosen_.parameters && promised.edges && all.edges != *promised.edges) {
    throw input_error(
        *chosen_.parameters, 0,
        fmt::format("promises {} edges, but the graph has {}", *promised.edges, all.edges));
  }
  // These come after the edges, which show whether ids have sides.
  if (const auto& file = chosen_.nodes) {
    read_nodes(*file, reading, all.rules, within(reading.allowed_ids, *file, sink.add_nodes));
  }
  if (const auto& file = chosen_.previous; file && previous_) {
    std::atomic<bool> looks_sided = false;
    const detail::batch_consumer consume = [&](const detail::id_batch& batch) {
      if (!all.rules.sided && has_side_as_text(batch)) looks_sided = true;
      sink.add_labels(batch);
    };
    all.label_rows = previous_->stream(all.rules, within(reading.allowed_ids, *file, consume));
    if (looks_sided) {
      reading.on_warning({*file, 0,
                          "read ids that start with left: as text, since no new file is bipartite; "
                          "if they are a side, start the new edges with '% bip'"});
    }
  }
  if (chosen_.files.size() > 1 || chosen_.nodes || chosen_.previous) all.stated_vertices.reset();
  return all;
}

graph_input::edge_files graph_input::files_for(const detail::graph_read_options& reading,
                                               const graph_sink& sink, input_summary& all) const {
  const auto consumer_for = [&](std::size_t i) {
    return [&, i](const detail::id_batch& batch) {
      if (batch.bipartite && reading.allowed_ids) {
        throw input_error(chosen_.files[i], 0,
                          "is bipartite, with two sets of ids; drop --vertices or --parameters");
      }
      sink.add_edges(batch);
    };
  };
  const auto summarise = [&](std::size_t i, const detail::graph_file_summary& summary) {
    if (const auto& text = chosen_.comma_threshold; text && summary.has_decimal_comma) {
      throw usage_error(
          fmt::format("{} has decimal commas, so --threshold {} may be one number or several; "
                      "write each with a decimal point",
                      chosen_.files[i], *text));
    }
    sink.declare(summary.declared);
    if (sink.end_file) sink.end_file();
    detail::warn_of_missing_weights(reading, chosen_.files[i], summary,
                                    !chosen_.layout.thresholds.empty());
    all.edges += summary.edges;
    all.missing_weights += summary.missing_weights;
    all.stated_vertices = summary.stated_vertices;
    all.rules.text_ids = all.rules.text_ids || summary.text_ids;
    all.rules.sided = all.rules.sided || summary.bipartite;
  };
  return {consumer_for, summarise};
}

promise graph_input::read_promise() const {
  if (chosen_.parameters) return read_parameters(*chosen_.parameters);
  return {.edges = std::nullopt, .vertices = chosen_.vertices};
}

void graph_input::read_edges(const detail::graph_read_options& reading,
                             const edge_files& files) const {
  for (std::size_t i = 0; i < chosen_.files.size(); ++i) {
    const detail::batch_consumer consume = files.consumer_for(i);
    files.summarise(i, spooled_.empty() ? detail::stream_graph(chosen_.files[i], reading, consume)
                                        : detail::stream_graph(spooled_[i], reading, consume));
  }
}

void graph_input::read_nodes(const std::string& path, const read_options& reading,
                             detail::id_rules rules, const detail::batch_consumer& consume) const {
  detail::stream_nodes(path, reading, rules, consume);
}

}  // namespace skerry::ccomp
