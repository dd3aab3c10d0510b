// Seeded graphs. A spec and a seed give the same edges, in the same order, on any thread count.
#pragma once

#include <datasets/spec.hpp>
#include <skerry/graph.hpp>

#include <cstdint>
#include <span>
#include <string_view>

namespace skerry::datasets {

/// Throws `input_error` for a spec that is not a graph's.
edge_list<cpu> generate_graph(const cpu& host, std::string_view spec,
                              std::uint64_t seed = default_seed);

/// The edges of `generate_graph` in numbered blocks, for graphs too large to hold. Blocks can be
/// made in any order, by any number of threads at once.
class graph_blocks {
 public:
  static constexpr std::int64_t max_block_edges = std::int64_t{1} << 14;

  explicit graph_blocks(std::string_view spec, std::uint64_t seed = default_seed);

  [[nodiscard]] vertex_t vertices() const { return static_cast<vertex_t>(spec_.vertices()); }
  [[nodiscard]] std::int64_t blocks() const;
  /// The edges in all blocks. For `grid`, `streets` and `clusters` this takes a pass over them.
  [[nodiscard]] std::int64_t count_edges(const cpu& host) const;
  /// The edges in one block.
  [[nodiscard]] std::int64_t count_edges(std::int64_t block) const;
  /// Writes a block's edges at the start of `room`, which must hold them, and returns them.
  std::span<edge> fill(std::int64_t block, std::span<edge> room) const;

 private:
  spec spec_;
  std::uint64_t seed_;
};

}  // namespace skerry::datasets
