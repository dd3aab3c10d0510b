// What the names in a header say about the two ends of an edge.
#pragma once

#include "tables/layout.hpp"

namespace skerry::detail {

using column_pair = std::array<std::size_t, 2>;

// How plainly two names stand for an edge's ends, from the least to the most.
enum class naming : std::uint8_t {
  any_stem,  // city_l and city_r
  entity,    // protein1 and protein2
  id_stem,   // source_id and target_id
  roles,     // head and tail
  bare,      // source and target, node1 and node2
};

struct named_ends {
  column_pair columns{};
  naming kind = naming::any_stem;
};

// The pairs of columns that the names offer most plainly: none, one, or several that tie. Columns
// of dates or fractions in `rows` are no ends.
std::vector<named_ends> find_named_ends(const name_list& names, row_span rows);

// For `layout_hints`.
recognition recognise_edge_header(const name_list& names, row_span below);

// The columns that say which set of ids each end is from, as Splink's `source_dataset_l` does.
std::optional<column_pair> find_scope_columns(const name_list& names, column_pair ends);
// The same in a table of nodes.
std::optional<std::size_t> find_scope_column(const name_list& names);
// The id group in a name of Neo4j's, such as `Person` in `:START_ID(Person)`.
std::string_view id_group_in(std::string_view name);

// Whether two names are of different kinds of thing, as `userId` and `movieId` are, and not two
// roles of one kind.
bool name_two_kinds(std::string_view first, std::string_view second);

// Whether it names ids, a kind of thing or a role, as `user_id`, `movie` and `manager` do.
bool names_a_vertex(std::string_view name);

// Whether it names something about an edge, such as a weight or a time.
bool names_an_attribute(std::string_view name);

}  // namespace skerry::detail
