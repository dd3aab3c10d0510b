// What follows from a request.
#pragma once

#include <skerry/formats/detail/folders.hpp>
#include <skerry/formats/detail/label_file.hpp>
#include <skerry/jobs.hpp>

#include <algorithm>
#include <array>

namespace skerry::detail {

inline cpu host_of(const components_request& request) { return cpu(request.reading.threads); }

// One for each threshold, or one of all edges.
inline std::size_t partitions_of(const components_request& request) {
  return std::max<std::size_t>(1, request.thresholds.size());
}

inline bool holds_edges(const components_request& request) {
  return request.strong || request.bridges || request.repeat > 0 ||
         request.algorithm == components_algorithm::hook_jump ||
         std::holds_alternative<edge_list_view<cpu>>(request.arrays);
}

inline bool needs_forest(const components_request& request) {
  return request.forest || request.why || request.keep_forest;
}

inline constexpr const char* no_way_back =
    "every edge leads from one set of ids to the other, and none leads back";

bool has_weights(const components_request& request);

// A sink takes heavier edges for stronger ones, so distances reach it negated. This turns a weight
// into its strength, and back.
inline double strength_of(const components_request& request, double weight) {
  return request.at_most ? -weight : weight;
}

// The thresholds as strengths.
std::vector<double> cuts_of(const components_request& request);

// Every file that is read, with those of `previous` last.
std::vector<std::string> inputs_of(const components_request& request);

// Whether an output is a folder, with a part from each process.
inline bool names_parts(const std::string& path) { return path.ends_with('/') || is_folder(path); }

// The name of a part there, whose extension is the folder's, as in `labels.parquet/`.
std::string part_in(const std::string& folder, int process);

// In the order in which they are opened.
enum class output : std::uint8_t {
  labels,
  components,
  duplicates,
  annotate,
  sizes,
  plot,
  largest,
  forest,
  merges,
  bridges,
  condensation
};

struct output_kind {
  output which;
  const char* flag;
  std::optional<std::string> components_request::* path;
  // For `check_output_name` and `check_replaceable`.
  std::string_view extensions;
  const char* header;

  [[nodiscard]] bool takes_parts() const {
    return which == output::labels || which == output::duplicates;
  }
};

inline constexpr std::array output_kinds{
    output_kind{output::labels, "--labels", &components_request::labels, table_extensions,
                label_header_pattern},
    output_kind{output::components, "--components", &components_request::components,
                table_extensions, "component,size(,edges,weakest,strongest)?"},
    output_kind{output::duplicates, "--duplicates", &components_request::duplicates,
                table_extensions, "vertex,survivor"},
    output_kind{output::annotate, "--annotate", &components_request::annotate, table_extensions,
                ".*,component(_[-+.e0-9]+)?,component_size(_[-+.e0-9]+)?"},
    output_kind{output::sizes, "--sizes", &components_request::sizes, table_extensions,
                "size,count(,threshold)?"},
    output_kind{output::plot, "--plot", &components_request::plot, ".svg", svg_header},
    output_kind{output::largest, "--largest", &components_request::largest,
                ".csv .tsv .parquet .arrow .jsonl .mtx .npy .graph .metis .mgraph .chaco .gr "
                ".dimacs .sif .adjlist .pq .feather .ndjson",
                nullptr},
    output_kind{output::forest, "--forest", &components_request::forest, table_extensions,
                "source,target(,weight)?"},
    output_kind{output::merges, "--merges", &components_request::merges, table_extensions,
                "old,new(,threshold)?"},
    output_kind{output::bridges, "--bridges", &components_request::bridges, table_extensions,
                "source,target,source_side,target_side(,weight)?"},
    output_kind{output::condensation, "--condensation", &components_request::condensation,
                table_extensions, "source,target"},
};

}  // namespace skerry::detail
