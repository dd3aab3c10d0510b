// Reads and writes graph files, and finds their components without holding their edges.
#pragma once

#include <skerry/formats/read_options.hpp>
#include <skerry/formats/write_options.hpp>
#include <skerry/graph.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace skerry {

enum class graph_format : std::uint8_t {
  edge_list,
  matrix_market,
  metis,
  dimacs,
  npy,
  sif,
  adjacency_list,
  /// These three are edge lists whose columns have types. They are known by their content.
  parquet,
  arrow,
  json_lines
};

/// What is left unset is inferred from the head of the file.
struct graph_options : read_options {
  std::optional<graph_format> format;
  /// Between an edge list's fields. A space stands for any run of spaces and tabs.
  std::optional<char> separator;
  /// Whether an edge list's first line, comments aside, holds the names of its columns.
  std::optional<bool> header;
  /// Lines to pass before anything is inferred.
  std::int64_t skip = 0;
  /// The columns of an edge's two ends, each a name or a number counted from 1. An id of several
  /// columns has them joined by `+`, as in `dataset_l+id_l`.
  std::optional<std::array<std::string, 2>> columns;
  /// Whether every id of an edge list is its bytes, even one that spells a number.
  bool text_ids = false;
  /// The column of the edges' weights, by name or number.
  std::optional<std::string> weight;
  /// Whether the first and the second ids are separate sets, spelled `left:1` and `right:1`.
  std::optional<bool> bipartite;
  missing_ids missing = missing_ids::refuse;
  /// Whether to read a file that has fewer edges than it states.
  bool ignore_counts = false;
};

/// How the first file of a graph was read. The rest is set only for a table.
struct graph_reading {
  graph_format format = graph_format::edge_list;
  /// A space stands for any run of spaces and tabs. It is empty if the columns have types.
  std::string separator;
  bool header = false;
  /// As `graph_options::columns` would give them.
  std::array<std::string, 2> columns;
};

/// Every vertex's id, in id order: numbers where all fit one type, the signed one if both do, and
/// otherwise each as text (`left:1`, `5`, `ash`).
using id_list =
    std::variant<std::vector<std::int64_t>, std::vector<std::uint64_t>, std::vector<std::string>>;

struct file_graph {
  id_list ids;
  /// Its vertices are places in `ids`, and its edges keep the file's order.
  edge_list<cpu> graph;
  /// One for each edge if the options name a weight. A missing one is NaN.
  std::vector<double> weights;
};

struct file_components {
  id_list ids;
  /// The files' data lines or stored entries, whatever they weigh.
  std::int64_t edges = 0;
  /// For each threshold in its order, or once: for each vertex, the place in `ids` of its
  /// component's smallest id.
  std::vector<std::vector<vertex_t>> labels;
};

// A path may be `-`, for standard input or output, and an input may be compressed. The vertices
// that a header declares count even if no edge names them. All of these wait, and the readers throw
// `input_error`.

file_graph read_edges(const std::string& path, const graph_options& options = {});

/// Takes the files as one graph, in memory that grows with its vertices alone. At a threshold, the
/// edges that weigh as much or more count. Thresholds without `options.weight`, or one that is NaN
/// or is given twice, are an `input_error`; vertices that outgrow a GPU are `out_of_memory`. With
/// no `options.threads`, a `cpu` back end's own count holds.
file_components components_of_files(const any_backend& on, const std::vector<std::string>& paths,
                                    const graph_options& options = {},
                                    const std::vector<double>& thresholds = {});

/// What `ccomp --backend auto` would take for these files: GPU `device` if it can be used and
/// should finish first, its start included, and otherwise the CPU. It reads no pipe, and little of
/// a file.
any_backend fastest_backend_for(const std::vector<std::string>& paths,
                                const graph_options& options = {}, int device = 0);

/// Fills in an Arrow stream with the columns "vertex" and `component`, from the ids and one list of
/// labels of a result. They have `id_type` if that holds every id. The caller releases the stream.
void export_labels(const cpu& host, const id_list& ids, view<const vertex_t, cpu> labels,
                   const column_type& id_type, ArrowArrayStream* out,
                   const std::string& component = "component");

/// Writes a table that reads back, in the format that its name asks for or else as CSV, with the
/// columns `source`, `target` and, if there are weights, `weight`. In CSV and TSV, text that spells
/// a number, or would be refused as one, reads back as text only under `text_ids`. A vertex that no
/// edge names is left out. The file appears whole or not at all. Throws `error` when it cannot be
/// written, and `input_error` for an empty id, the name of another format, or arguments that do not
/// fit each other.
void write_edges(const cpu& host, const std::string& path, const id_list& ids,
                 edge_list_view<cpu> graph, view<const double, cpu> weights = {},
                 formula_ids formulas = formula_ids::refuse);

}  // namespace skerry
