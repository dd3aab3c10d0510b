// The sizes that an edge list states about itself, which only its end can confirm.
#pragma once

#include "tables/shapes.hpp"

#include <skerry/formats/detail/graph_stream.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace skerry::detail {

// Three numbers: rows, columns and entries as in Matrix Market, or edges and then the vertices of
// each side as in KONECT.
struct size_line {
  std::array<std::int64_t, 3> counts{};
  std::int64_t line = 0;
  // Outside a comment, it is an edge if its counts prove wrong.
  bool held = false;
  bool wider_than_data = false;
};

struct stated_counts {
  bool konect = false;
  bool bipartite = false;
  // By KONECT's `% sym` or SNAP's `# Undirected graph`.
  bool undirected = false;
  std::optional<size_line> size;
  // From SNAP's `# Nodes: 5 Edges: 7`.
  std::optional<std::int64_t> vertices;
  std::optional<std::int64_t> edges;
  std::int64_t edges_line = 0;
  // The first line, if it is two numbers and one bounds the ids below. Some files start so,
  // with their vertex and edge counts. Its counts are the bound, then the other.
  std::optional<size_line> first_pair;

  [[nodiscard]] std::optional<size_line> held_line() const {
    return size && size->held ? size : std::nullopt;
  }
};

stated_counts read_stated_counts(std::span<const numbered_line> comments);

// Returns whether the first row may be a size line, in which case `stated` holds it aside. Among
// `text_ids` none is held.
bool hold_size_line(row_span data, const std::string& file_name, bool text_ids,
                    stated_counts& stated);

struct count_verdict {
  graph_file_summary summary;
  // The held line, when it is an edge after all. The summary counts it.
  std::optional<size_line> late_edge;
};

// Fails for a file with fewer rows than it states, unless that is to be `ignored`. Its rows are the
// edges that were `found` and those that were `skipped`.
count_verdict judge_counts(const stated_counts& stated, const edge_totals& found,
                           std::int64_t skipped, bool ignored, const input& content);

}  // namespace skerry::detail
