// Infers the form of an edge list, once, from its head.
#pragma once

#include "edges/ends.hpp"
#include "edges/stated_counts.hpp"
#include "edges/weights.hpp"
#include "tables/id_cells.hpp"

#include <set>

namespace skerry::detail {

struct dialect;

// What the first edge list of a graph passes on to the others.
struct first_table {
  std::string file;
  shared_layout layout;
  // Whether it had enough rows to speak for the files that follow it.
  bool is_proof = false;
  // Its only row, if that is plain words and so may be their header.
  name_list lone_row;
  // Set if a later file that starts in the same way may be read by it, and the name of such a file.
  std::shared_ptr<const dialect> form{};
  std::string extension{};
};

struct dialect {
  table_layout table;
  edge_ends ends;
  // Where each end's id is, with all its parts.
  std::array<id_place, 2> places;
  // Set if it is wanted.
  std::optional<weight_column> weight;
  // That of the first edge or a size line, if there is either.
  std::optional<std::int64_t> first_data_line;
  id_rules rules;
  // Whether most lines have an id that is text, and whether hardly any do.
  bool mostly_text = false;
  bool rarely_text = false;
  // Whether a row with more fields than the table has is a fault.
  bool has_fixed_width = false;
  // Whether the sample could be the start of an adjacency list. A later row of four
  // numbers would show that, where three may be an edge and its weight.
  bool may_list_neighbours = false;
  // Whether the columns name two kinds of thing, whose numbers the sample has not shown to overlap.
  bool may_overlap = false;
  stated_counts stated;

  [[nodiscard]] bool has_scopes() const { return rules.scoped || places[0].sole_scope; }
  // Those of the ids and the weight.
  [[nodiscard]] std::vector<std::size_t> columns_in_use() const;
  // Whether a line with two plain numbers in the columns of the ids can be read without the rules.
  [[nodiscard]] bool has_plain_ids() const {
    return !rules.text_ids && !mostly_text && !has_scopes();
  }
  [[nodiscard]] bool has_plain_lines() const {
    return has_plain_ids() && ends.columns == column_pair{0, 1} && !weight;
  }
  // Throws the question whether the two columns are one set of ids.
  [[noreturn]] void ask_for_sides(const input& content) const;
};

// Leaves `lines` before the first line that may be an edge.
dialect infer_dialect(line_reader& lines, const graph_read_options& options);

// A later file whose first rows have the shape of the first file's needs no inference of its own.
struct lent_dialect {
  const dialect* form = nullptr;
  // Whether its first line is the header again.
  bool has_header = false;
};

// It reads nothing past.
lent_dialect find_lent_dialect(line_reader& lines, const graph_read_options& options);

inline constexpr const char* header_choices =
    "Pass --header if line 1 names the columns, or --no-header if it is an edge";

// Takes in the values that the first part of the ids has in a file's head. That part is left out
// for as long as it has had one value in the whole input.
void note_scopes(std::set<std::string> seen, graph_file_set& files, const input& content);

}  // namespace skerry::detail
