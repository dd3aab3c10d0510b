// The outputs that need the size of each vertex's component: `--components` and `--annotate`.
#pragma once

#include "edge_sink.hpp"

#include <skerry/detail/id_graph.hpp>

#include <limits>
#include <mutex>

namespace skerry::detail {

// The edges that pass the threshold, summed up by vertex so that memory follows the vertices.
class edge_tallies {
 public:
  struct tally {
    std::int64_t edges = 0;
    // Strengths, which are NaN while no edge has a weight.
    double weakest = std::numeric_limits<double>::quiet_NaN();
    double strongest = weakest;

    void add(const tally& more);
  };

  explicit edge_tallies(const components_request& request) : cuts_(cuts_of(request)) {}

  // Threads may call it at once. With `labels`, an edge between two components counts for neither.
  void add(const numbered_edges& piece, std::span<const vertex_t> labels = {});
  // For each place that names a component, the tally of that component.
  [[nodiscard]] std::vector<tally> by_component(const id_labels& ids) const;

 private:
  std::vector<double> cuts_;
  std::mutex mutex_;
  std::vector<tally> by_source_;
};

// For each row, that of its component's name. A declared vertex that no edge names has a row but no
// place, and is its own component.
std::vector<vertex_t> labels_by_row(const cpu& host, const id_labels& ids, std::size_t partition);

// Neither commits its file. `tallies` is null if there are no weights.
void write_components(const components_request& request, const id_labels& ids,
                      const column_type& id_type, const edge_tallies* tallies, output_file& file);
// `graph` must still have its table.
void write_annotated(const components_request& request, const input_facts& input, id_graph& graph,
                     const id_labels& ids, const column_type& id_type, output_file& file);

// The copy that `annotate` makes, less what only the components can tell.
table_copy annotated_copy(const components_request& request, const input_facts& input,
                          const column_type& id_type);

}  // namespace skerry::detail
