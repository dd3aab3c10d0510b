// From files or arrays to components, and all that is asked about them. This is the whole of
// `ccomp` but its flags and its report. Messages name those flags, for which a request has fields.
#pragma once

#include <skerry/component_builder.hpp>
#include <skerry/formats/graphs.hpp>
#include <skerry/strong_components.hpp>

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace skerry {

/// Pairs of ids that are made, or copied from arrays, a block at a time. Text is read as a file's
/// ids are, unless `graph_options::text_ids` is set.
template <id_type Id>
struct pair_blocks {
  std::int64_t blocks = 0;
  /// Appends a block's pairs, and with `weighted` a weight for each. Several threads call it at
  /// once.
  std::function<void(std::int64_t block, std::vector<id_pair<Id>>& pairs,
                     std::vector<double>& weights)>
      fill;
  bool weighted = false;
};

#if SKERRY_HAS_CUDA
/// Pairs of ids on the GPU that the request names. `weights` may be empty.
template <std::integral Id>
struct device_pairs {
  view<const id_pair<Id>, gpu> pairs;
  view<const double, gpu> weights;
};
#endif

/// Edges that are in no file. An edge list is the whole graph, and its ids are its vertex numbers.
using edge_arrays = std::variant<std::monostate, edge_list_view<cpu>, pair_blocks<std::int64_t>,
                                 pair_blocks<std::uint64_t>,
#if SKERRY_HAS_CUDA
                                 device_pairs<std::int64_t>, device_pairs<std::uint64_t>,
#endif
                                 pair_blocks<std::string_view>>;

/// The chain of edges in the spanning forest between two ids.
struct id_path {
  std::string from;
  std::string to;
  /// From the one to the other, or empty if they are not linked.
  std::vector<std::string> ids;
  /// One for each edge, if the graph has weights. A missing one is NaN.
  std::vector<double> weights;
};

/// A value of a `link_by` column, and how many records have it.
struct shared_value {
  std::string column;
  std::string value;
  std::int64_t records = 0;
};

/// `ids` and `labels` are filled only under `keep_labels`.
struct components_result : file_components {
  /// For each threshold in its order, or once: the sizes of the components, largest first.
  std::vector<std::vector<size_count>> sizes;
  /// Likewise under `strong`, around the largest component, or the first of those that tie.
  std::vector<bow_tie> bow_ties;
  /// Likewise, the components of `previous` that have a new name. It needs `keep_labels`.
  std::vector<std::vector<renaming>> renamings;
  /// Under `keep_forest`, in the input's order. Its ends are places in `ids`.
  std::vector<edge> forest;
  std::vector<double> forest_weights;
  /// The answer to `why`.
  std::optional<id_path> path;

  /// The type of the input's ids, for `export_labels`. It is unknown unless their columns had one.
  column_type id_type;
  /// Under `link_by`: the most shared values of each column, and how many values link nothing
  /// because of `max_group`.
  std::vector<shared_value> shared_values;
  std::int64_t ignored_values = 0;

  /// How the files were read, if any had a row.
  std::optional<graph_reading> reading;
  bool bipartite = false;
  /// Under `strong`, whether a file says that its edges go both ways.
  bool both_ways = false;
  /// The first file that has weights with decimal commas.
  std::optional<std::string> file_with_decimal_commas;
  /// The files' edges whose weight is missing or NaN, and their rows that were left out for a
  /// missing id.
  std::int64_t missing_weights = 0;
  std::int64_t skipped_rows = 0;

  /// The rows of the `largest`, `merges`, `bridges` and `condensation` files.
  std::int64_t largest_edges = 0;
  std::int64_t merges = 0;
  std::int64_t bridges = 0;
  std::int64_t condensation_edges = 0;
  /// The outputs that went to standard output, by the paths that were given for them.
  std::vector<std::string> on_standard_output;

  any_backend backend = cpu();
  /// The median of the runs of `repeat`, or on many ranks the time to settle the components.
  std::optional<double> compute_ms;
  /// On many ranks, how often they exchanged labels.
  int rounds = 0;
  /// Whether the `oracle` agreed.
  std::optional<bool> verified;
};

/// A path may be `-`, for standard input or output. One that is read may also be a folder, or the
/// name of one of `reading.tables`.
struct components_request {
  // The graph.

  /// They are read as one graph, and so are `arrays`.
  std::vector<std::string> files;
  edge_arrays arrays;
  /// With no `threads`, a `cpu` back end's own count holds.
  graph_options reading;
  /// Whether an edge leads from its first id to its second, and the components are the strong ones.
  /// This and `bridges` hold the edges in memory.
  bool strong = false;
  /// At each, the edges that weigh as much or more count. With none, all do.
  std::vector<double> thresholds;
  /// Whether weights are distances. An edge then counts if it weighs as much as a threshold or
  /// less, and lighter edges are preferred.
  bool at_most = false;
  /// With `link_by`, each row of the files is a record and not an edge, with its id in the column
  /// `id`. Records that share a value in one of those columns are linked, unless more than
  /// `max_group` do. Without it, `id` may name the column of ids in `nodes`.
  std::optional<std::string> id;
  std::vector<std::string> link_by;
  std::optional<std::int64_t> max_group;
  /// A table of ids, and a list of them, that are vertices even with no edge.
  std::optional<std::string> nodes;
  id_list node_ids;
  /// An earlier `labels` file to continue from, which `labels` may replace.
  std::optional<std::string> previous;
  /// The vertices are 1 to N, or 0 to N - 1 if `zero_based`, and any other id is an error. N is
  /// given, or is in a file of two numbers: edges, then vertices.
  std::optional<vertex_t> vertices;
  std::optional<std::string> parameters;
  bool zero_based = false;

  // What to give.

  bool keep_labels = true;
  /// The spanning forest prefers heavier edges, and then earlier ones. It needs `keep_labels`.
  bool keep_forest = false;
  std::optional<std::pair<std::string, std::string>> why;
  /// Files to write, each in the format that its name asks for. All of them are put in place, or
  /// none is. `labels` and `duplicates` may be a folder, which gets a part from each process.
  std::optional<std::string> labels;
  std::optional<std::string> components;
  std::optional<std::string> duplicates;
  std::optional<std::string> annotate;
  std::optional<std::string> sizes;
  std::optional<std::string> plot;
  std::optional<std::string> largest;
  std::optional<std::string> forest;
  std::optional<std::string> merges;
  std::optional<std::string> bridges;
  std::optional<std::string> condensation;
  formula_ids formulas = formula_ids::refuse;
  /// Whether an output may replace a file that holds something else.
  bool force = false;

  // How to work. None of these changes a result.

  /// Unset, it is GPU `device` if that should finish first and has the memory, and otherwise the
  /// CPU.
  std::optional<any_backend> backend;
  int device = 0;
  /// The most bytes that the ids may take on a GPU.
  std::optional<std::size_t> gpu_memory;
  /// Hook-jump and `repeat`, which times that many runs after a warm-up, hold the edges in memory.
  components_algorithm algorithm = components_algorithm::automatic;
  int repeat = 0;
  /// On many ranks, the vertices that a rank gathers before it passes them on; 0 lets it choose.
  std::int64_t batch_vertices = 0;
  /// An independent check, which gives the smallest vertex of each vertex's component. If it
  /// disagrees, the job fails. The edges are held in memory for it.
  std::function<std::vector<vertex_t>(edge_list_view<cpu>)> oracle;
  /// Shown the result as it stands once the input has been read, and once it is whole but no file
  /// has been replaced. If either throws, none is.
  std::function<void(const components_result&)> on_read;
  std::function<void(const components_result&)> on_found;
};

/// Throws `usage_error` for fields that do not fit each other, and for an output that would replace
/// an input or has the name of a format that it cannot take.
void check_request(const components_request& request);

/// Checks the request and runs it. Unless the edges are held, memory grows with the vertices alone.
/// Throws `input_error` for a bad input, and `error` for an output that cannot be written. Waits.
components_result find_components(const components_request& request);

}  // namespace skerry
