// The components of files, and all that is asked about them.
#pragma once

#include "ccomp/earlier.hpp"
#include "ccomp/forest_builder.hpp"
#include "ccomp/held_edges.hpp"
#include "ccomp/input.hpp"
#include "ccomp/outputs.hpp"

namespace skerry::ccomp {

// Until `write`, nothing has gone out, so another job may start again.
class file_job {
 public:
  // Reads the files. They stream into a forest on `on`, unless `chosen` holds its edges.
  file_job(const options& chosen, const any_backend& on);

  // Empty unless they are kept.
  [[nodiscard]] edge_list_view<cpu> edges() const { return store_.all(); }

  // Finds what is left to find. Held edges are taken to `on`.
  void solve(const any_backend& on);

  // These follow `solve`.
  [[nodiscard]] const partition_sizes& sizes() const { return sizes_; }
  // It needs `--verify`.
  [[nodiscard]] bool agrees_with_boost();
  const detail::id_labels& sorted(detail::table_after_sort afterwards);
  void write(const any_backend& on, outputs& files);

 private:
  [[nodiscard]] graph_sink make_graph(const any_backend& on);
  [[nodiscard]] app::report report_on(const any_backend& on);

  const options& chosen_;
  graph_input input_;
  input_summary summary_;
  std::unique_ptr<detail::id_graph> graph_;
  // The same, if the edges are held.
  held_graph* held_ = nullptr;

  // What watches the edges go by.
  edge_store store_;
  std::optional<forest_builder> forest_builder_;
  earlier_components earlier_;

  std::vector<double> run_ms_;
  partition_sizes sizes_;
  std::vector<ranked_edge> forest_;
  std::optional<detail::id_labels> sorted_;
};

}  // namespace skerry::ccomp
