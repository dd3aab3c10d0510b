// A job in one process. Edges stream through the vertex table into a union-find, and are kept only
// for what must read them again.
#pragma once

#include "component_tables.hpp"
#include "earlier.hpp"
#include "forest_builder.hpp"
#include "held_graph.hpp"

namespace skerry::detail {

class local_sink : public edge_sink {
 public:
  // With no `graph`, the edges are held, and may be solved on any back end.
  local_sink(const components_request& request, any_backend on, std::unique_ptr<id_graph> graph);

  void add(const id_batch& batch) override;
#if SKERRY_HAS_CUDA
  void add(const device_id_batch& /*batch*/) override {
    throw usage_error("pairs on a GPU need that GPU as the back end");
  }
#endif
  void add_labels(const id_batch& batch) override;
  void declare(const declared_ids& ids) override { graph_->declare(ids); }
  void end_source() override;
  void read_files(std::span<const std::string> paths, const graph_read_options& options,
                  const edge_files& files) override;
  void read_blocks(std::int64_t blocks,
                   const std::function<void(std::int64_t)>& add_block) override;
  void solve(const input_facts& input, components_result& result) override;
  void deliver(const input_facts& input, outputs& files, components_result& result) override;

 protected:
  // What watches a batch's edges go by, if anything does. It reads none of the batch's arrays.
  edge_visitor visitor_of(const id_batch& batch);

  // These are the steps that a GPU can take over.
  virtual std::vector<placed_edge> finish_forest();
  virtual chunk_filter filter_of(vertex_t /*label*/) { return {}; }
  virtual void write_vertices(output which, table_writer& table, output_file& file);

  const components_request& request_;
  cpu host_;

 private:
  held_graph& held() { return static_cast<held_graph&>(*graph_); }
  void solve_held(components_result& result);
  bow_tie bow_tie_in(std::size_t partition, std::span<const size_count> sizes);
  const id_labels& sorted();
  void keep_labels(components_result& result);

  any_backend backend_;
  std::unique_ptr<id_graph> graph_;

  // These watch the edges go by.
  edge_store store_;
  bool stores_ = holds_edges(request_) || request_.oracle;
  std::optional<forest_builder> forest_builder_;
  std::optional<edge_tallies> tallies_;
  earlier_components earlier_;

  std::vector<placed_edge> forest_;
  // A second pass over the files looks ids up in the table, which a sort would otherwise free.
  bool needs_table_ = request_.largest || request_.annotate;
  std::optional<id_labels> sorted_;
};

#if SKERRY_HAS_CUDA
// One whose edges stream on a GPU.
std::unique_ptr<edge_sink> make_device_sink(const components_request& request, const gpu& device,
                                            const id_graph_options& settings);
#endif

}  // namespace skerry::detail
