#include "read_graph.hpp"

#include "formats/bytes/packing.hpp"
#include "support/files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <mutex>

namespace skerry::test {
namespace {

std::string name_of(const detail::id_batch& batch, std::size_t i) {
  const std::string side = std::array{"", "L", "R"}[static_cast<std::size_t>(batch.side(i))];
  if (batch.kind(i) == detail::id_kind::text)
    return side + "<" + std::string(batch.text_of(i)) + ">";
  return side + (batch.kind(i) == detail::id_kind::negative
                     ? std::to_string(std::int64_t(batch.values[i]))
                     : std::to_string(batch.values[i]));
}

}  // namespace

std::string read_graph::outcome() const {
  if (!refusal.empty()) return refusal;
  std::string text;
  for (const auto& [from, to] : edges) {
    text.append(text.empty() ? "" : " ").append(from).append("-").append(to);
  }
  return text;
}

std::string read_graph::in_order() const {
  return refusal.empty() ? fmt::format("{}", fmt::join(ranked, " ")) : refusal;
}

void append_edges(const detail::id_batch& batch, std::vector<named_edge>& edges) {
  for (std::size_t i = 0; i < batch.edges(); ++i)
    edges.emplace_back(name_of(batch, 2 * i), name_of(batch, 2 * i + 1));
}

detail::graph_read_options random_cut(std::mt19937_64& random) {
  detail::graph_read_options options;
  options.threads = 1 + int(random() % 4);
  options.chunk_bytes = 1 + random() % (random() % 2 == 0 ? 16 : 400);
  return options;
}

std::string pick(std::mt19937_64& random, std::initializer_list<const char*> choices) {
  return choices.begin()[random() % choices.size()];
}

read_graph read_path(const std::string& path, detail::graph_read_options options) {
  read_graph graph;
  std::map<std::int64_t, std::string> by_rank;
  std::mutex mutex;
  options.on_warning = [&](const read_warning& warning) {
    graph.warnings += std::to_string(warning.line) + ": " + warning.message + "\n";
  };
  const auto keep = [&](const detail::id_batch& batch) {
    const std::scoped_lock lock(mutex);
    for (std::size_t i = 0; batch.only_vertices && i < batch.edges(); ++i)
      graph.alone.insert(name_of(batch, 2 * i));
    if (batch.only_vertices) return;
    append_edges(batch, graph.edges);
    ASSERT_EQ(batch.weights.size(), options.weight ? batch.edges() : 0);
    for (std::size_t i = 0; i < batch.edges(); ++i) {
      std::string edge = name_of(batch, 2 * i) + "-" + name_of(batch, 2 * i + 1);
      if (options.weight) edge += fmt::format(":{}", batch.weights[i]);
      EXPECT_TRUE(by_rank.emplace(batch.first_edge + i, edge).second) << "a rank is repeated";
    }
  };
  graph.refusal = refusal_of([&] { graph.summary = detail::stream_graph(path, options, keep); });
  if (graph.refusal == "accepted") graph.refusal.clear();
  std::ranges::sort(graph.edges);
  for (auto& [rank, edge] : by_rank) graph.ranked.push_back(std::move(edge));
  return graph;
}

read_graph read_text(std::string_view text, const detail::graph_read_options& options,
                     const std::string& file_name) {
  const scratch_folder folder;
  return read_path(folder.write(file_name, text), options);
}

}  // namespace skerry::test
