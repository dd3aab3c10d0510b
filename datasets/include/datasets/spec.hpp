// The names of generated workloads, such as `rmat:24`, and their sizes.
#pragma once

#include <cstdint>
#include <string_view>

namespace skerry::datasets {

inline constexpr std::uint64_t default_seed = 1;

enum class family : std::uint8_t {
  /// 2^S vertices and 16 x 2^S edges with quadrant probabilities .57 .19 .19 .05; ids permuted.
  rmat,
  /// As many vertices and edges as `rmat`, with uniform ends.
  uniform,
  /// W x W in natural order, with 30% of the edges dropped.
  grid,
  /// The whole W x W grid, with a random direction for each edge.
  streets,
  /// One path through 2^S vertices; ids and edges shuffled.
  path,
  /// 2^S vertices in groups of 2 to 10, each a random tree with about 40% more edges; ids and
  /// edges shuffled.
  clusters,
  /// The 27-point stencil on W^3, with random values.
  stencil,
  /// `M_invD` and `D_T` for N spheres in contact.
  contacts,
  /// `contacts` with each entry of `M_invD` scaled at random, so that it does not factor.
  contacts_general,
};

struct spec {
  family kind = family::rmat;
  /// The number after the colon.
  std::int64_t size = 0;
  /// `joints=P` of a contact system: its joint rows, as a percentage of its contact rows.
  std::int64_t joints = 0;
  /// `hubs=H` of a contact system: how many bodies touch thousands of others.
  std::int64_t hubs = 0;

  /// Whether `generate_graph` takes it. `generate_chain` takes every family.
  [[nodiscard]] bool is_graph() const;
  /// The vertices of a graph, the rows of a stencil, or the spheres.
  [[nodiscard]] std::int64_t vertices() const;
  /// About how many edges the graph has, or how many nonzeros all stages of the chain have.
  [[nodiscard]] std::int64_t approximate_entries() const;
};

// Each throws an `input_error` that says what would be accepted.

spec parse_spec(std::string_view text);
/// Accepts what `generate_graph` does.
spec parse_graph_spec(std::string_view text);
/// Accepts what `generate_chain` does.
spec parse_chain_spec(std::string_view text);

}  // namespace skerry::datasets
