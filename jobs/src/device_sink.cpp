// A job whose edges stream on a GPU. Its lines are parsed there, and its forest, its second pass
// and its rows of labels stay there.
#include "device_forest.hpp"
#include "local_sink.hpp"

#include "offload/device_rows.hpp"

namespace skerry::detail {
namespace {

class device_sink final : public local_sink {
 public:
  device_sink(const components_request& request, const gpu& device, device_id_graph& graph,
              std::unique_ptr<id_graph> owner)
      : local_sink(request, device, std::move(owner)), device_(device), graph_(graph) {
    if (!needs_forest(request)) return;
    device_forest& forest = forest_.emplace(device, request, [&graph] { return graph.numbers(); });
    graph.watch([&forest](const device_id_batch& batch, view<const edge, gpu> edges) {
      if (!batch.only_vertices) forest.add(edges, batch.weights, batch.first_edge);
    });
  }

  using local_sink::add;
  void add(const device_id_batch& batch) override { graph_.add(batch, visitor_of({})); }
  void end_source() override {
    if (forest_) forest_->end_file();
  }
  [[nodiscard]] bool can_fall_back() const override { return !request_.backend; }

  [[nodiscard]] offload_source offload() override {
    const auto take = [this](const device_id_batch& batch, std::string_view /*lines*/) {
      add(batch);
    };
    std::shared_ptr<lane_pool> lanes = lanes_on(device_);
    if (request_.largest) first_lanes_ = lanes;
    return offload_to_device(std::move(lanes), take,
                             {.order = forest_.has_value(), .negated_weights = request_.at_most});
  }

 private:
  std::vector<placed_edge> finish_forest() override {
    graph_.watch(nullptr);
    std::vector<placed_edge> forest =
        forest_ ? std::move(*forest_).finish() : std::vector<placed_edge>();
    forest_.reset();
    return forest;
  }

  chunk_filter filter_of(vertex_t label) override {
    const auto copier = std::make_shared<chunk_copier>();
    const auto take = [this, label, copier](const device_id_batch& batch, std::string_view lines) {
      (*copier)(lines, batch.first_edge, std::ssize(batch.values) / 2,
                [&] { return graph_.members(batch, label); });
    };
    auto lanes = first_lanes_ ? std::move(first_lanes_) : lanes_on(device_);
    const device_needs needs{.order = true, .lines = true, .negated_weights = request_.at_most};
    return [copier,
            source = offload_to_device(std::move(lanes), take, needs)](const chunk_copier& copy) {
      *copier = copy;
      return source;
    };
  }

  void write_vertices(output which, table_writer& table, output_file& file) override {
    // Compression takes longer than formatting, and all the host's threads share it.
    const bool is_plain = !table.has_types() && !file.is_compressed() &&
                          partitions_of(request_) <= most_device_partitions;
    if (is_plain && !labels_) labels_ = graph_.labels_on_device();
    const bool is_written =
        is_plain && labels_ &&
        format_rows(
            device_, *labels_, table.separator(), which == output::duplicates,
            [&] { table.start(host_, file); }, [&](std::string_view block) { file.write(block); });
    if (is_written) return;
    labels_ = nullptr;
    local_sink::write_vertices(which, table, file);
  }

  gpu device_;
  device_id_graph& graph_;
  // Kept for the second pass.
  std::shared_ptr<lane_pool> first_lanes_;
  std::optional<device_forest> forest_;
  std::shared_ptr<const device_labels> labels_;
};

}  // namespace

std::unique_ptr<edge_sink> make_device_sink(const components_request& request, const gpu& device,
                                            const id_graph_options& settings) {
  std::unique_ptr<device_id_graph> graph = make_id_graph(device, host_of(request), settings);
  device_id_graph& borrowed = *graph;
  return std::make_unique<device_sink>(request, device, borrowed, std::move(graph));
}

}  // namespace skerry::detail
