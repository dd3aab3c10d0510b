// A job in one process. Edges stream through the vertex table into a union-find, and are kept only
// for what must read them again.
#include "component_tables.hpp"
#include "earlier.hpp"
#include "held_edges.hpp"
#include "largest.hpp"
#include "links.hpp"
#include "many_files.hpp"

#include "backend/cpu_loops.hpp"

#include <skerry/detail/backend_costs.hpp>
#include <skerry/detail/timing.hpp>
#include <skerry/formats/detail/file_graphs.hpp>
#include <skerry/formats/detail/id_types.hpp>

#include <ranges>

namespace skerry::detail {
namespace {

class local_sink final : public edge_sink {
 public:
  local_sink(const components_request& request, bool gpu_is_full)
      : request_(request),
        host_(host_of(request)),
        backend_(request.backend.value_or(host_)),
        store_(request),
        earlier_(request) {
    if (holds_edges(request) || request.oracle)
      keep_ = [this](const numbered_edges& piece) { store_.add(piece); };
    if (holds_edges(request)) {
      graph_ = std::make_unique<held_graph>(request);
    } else {
      // For a forest the host parses every line, to keep their order. If the GPU's memory runs out,
      // the CPU must be able to read every input again.
      choose_backend(!request.backend && !gpu_is_full && !needs_forest(request) &&
                     total_bytes(inputs_of(request)) && request.link_by.empty() &&
                     gpu_pays_for_files(files_in(request.files), request.reading));
      graph_ = make_streaming_graph();
    }
    if (needs_forest(request)) forest_builder_.emplace(backend_, request);
    if (request.components && has_weights(request)) tallies_.emplace(request);
  }

  void add(const id_batch& batch) override {
    graph_->add(batch, batch.only_vertices ? keep_ : visitor_at(batch.first_edge));
  }
#if SKERRY_HAS_CUDA
  void add(const device_id_batch& batch) override {
    static_cast<device_id_graph&>(*graph_).add(batch, visitor_at(0));
  }
#endif
  void add_labels(const id_batch& batch) override {
    graph_->add(batch, [&](const numbered_edges& piece) {
      if (keep_) keep_(piece);
      earlier_.add(piece);
    });
  }
  void declare(const declared_ids& ids) override { graph_->declare(ids); }
  void end_source() override {
    if (forest_builder_) forest_builder_->end_file();
  }
  [[nodiscard]] any_backend parser() const override {
    return holds_edges(request_) || forest_builder_ ? host_ : backend_;
  }
  [[nodiscard]] bool can_fall_back() const override {
    return chose_gpu() && !holds_edges(request_);
  }
  void read_files(std::span<const std::string> paths, const graph_read_options& options,
                  const edge_files& files) override {
    if (!forest_builder_) return stream_together(paths, options, files);
    for (std::size_t i = 0; i < paths.size(); ++i) files.summarise(i, files.stream(i, options));
  }
  void read_blocks(std::int64_t blocks,
                   const std::function<void(std::int64_t)>& add_block) override {
    for_each_task(host_, blocks, add_block);
  }

  void solve(const input_facts& input, components_result& result) override {
    earlier_.check_rows(input.label_rows);
    if (holds_edges(request_)) solve_held(result);
    const auto partitions = std::views::iota(std::size_t{0}, partitions_of(request_));
    for (const std::size_t i : partitions) result.sizes.push_back(graph_->sizes(i));
    if (request_.oracle) {
      result.verified = std::ranges::all_of(partitions, [&](std::size_t i) {
        return graph_->labels_of_numbers(i) == request_.oracle(store_.edges_in(i));
      });
    }
    if (forest_builder_) forest_ = std::move(*forest_builder_).finish();
    forest_builder_.reset();
    result.backend = backend_;
  }

  void deliver(const input_facts& input, outputs& files, components_result& result) override {
    column_type id_type;
    if (writes_typed_ids(request_))
      id_type = type_for_ids(host_, sorted().rows(), ids_of(sorted()), input.rules.type);
    if (needs_forest(request_)) {
      const links forest(request_, sorted(), std::move(forest_));
      // An unknown id is an error, so this comes before anything goes out.
      if (request_.why) result.path = forest.path_between(*request_.why, input.rules);
      if (auto* file = files[output::forest]) forest.write(id_type, *file);
      if (request_.keep_forest) forest.keep_in(result);
    }
    if (auto* file = files[output::annotate])
      write_annotated(request_, input, *graph_, sorted(), id_type, *file);
    if (auto* file = files[output::largest]) {
      result.largest_edges = write_largest(
          request_, input, *graph_, result.sizes.front(), [&]() -> const auto& { return sorted(); },
          *file);
    }
    needs_table_ = false;
    if (auto* file = files[output::merges])
      result.merges = earlier_.write_merges(sorted(), id_type, *file);
    if (auto* file = files[output::components])
      write_components(request_, sorted(), id_type, tallies_ ? &*tallies_ : nullptr, *file);
    for (const output which : vertex_outputs) {
      if (auto* file = files[which])
        vertex_table_for(request_, which, id_type)
            .write(host_, *file, sorted().rows(), rows_of(sorted(), which));
    }
    if (request_.keep_labels) keep_labels(sorted(), result);
  }

 private:
  [[nodiscard]] bool chose_gpu() const {
    return !request_.backend && !std::holds_alternative<cpu>(backend_);
  }

  void choose_backend(bool gpu_would_pay) {
    if (!request_.backend && gpu_would_pay)
      backend_ = gpu_or_else([&] { return start_gpu(request_.device); }, request_.reading);
  }

  [[nodiscard]] std::unique_ptr<id_graph> make_streaming_graph() const {
    id_graph_options settings{.thresholds = cuts_of(request_)};
    if (request_.gpu_memory) settings.most_device_bytes = *request_.gpu_memory;
#if SKERRY_HAS_CUDA
    if (const auto* device = std::get_if<gpu>(&backend_))
      return make_id_graph(*device, host_, settings);
#endif
    return make_id_graph(host_, settings);
  }

  // For the edges of a batch that starts at a position.
  edge_visitor visitor_at(std::int64_t first_edge) {
    if (!forest_builder_ && !tallies_) return keep_;
    return [this, first_edge](const numbered_edges& piece) {
      if (keep_) keep_(piece);
      if (tallies_) tallies_->add(piece);
      if (forest_builder_) forest_builder_->add(piece, first_edge);
    };
  }

  void solve_held(components_result& result) {
    auto& held = static_cast<held_graph&>(*graph_);
    choose_backend(
        gpu_pays_for_edges(store_.all(), request_.repeat + 1, request_.algorithm, host_));
    std::vector<double> run_ms;
    try {
      run_ms = held.solve(backend_, store_);
    } catch (const out_of_memory& failure) {
      if (!chose_gpu()) throw;
      warn_of_full_gpu(request_.reading, failure);
      run_ms = held.solve(backend_ = host_, store_);
    }
    if (!run_ms.empty()) result.compute_ms = median(run_ms);
  }

  const id_labels& sorted() {
    if (!sorted_)
      sorted_ = graph_->labels(needs_table_ ? table_after_sort::kept : table_after_sort::freed);
    return *sorted_;
  }

  void keep_labels(const id_labels& ids, components_result& result) const {
    result.ids = list_of(host_, ids, result.id_type);
    for (std::size_t i = 0; i < partitions_of(request_); ++i)
      result.labels.push_back(labels_by_row(host_, ids, i));
    if (!request_.previous) return;
    result.renamings = earlier_.renamings(ids);
    for (auto& renamed : result.renamings) {
      for (renaming& each : renamed)
        each = {static_cast<vertex_t>(ids.row_of(each.from)),
                static_cast<vertex_t>(ids.row_of(each.to))};
    }
  }

  const components_request& request_;
  cpu host_;
  any_backend backend_;
  std::unique_ptr<id_graph> graph_;

  // These watch the edges go by.
  edge_store store_;
  edge_visitor keep_;
  std::optional<forest_builder> forest_builder_;
  std::optional<edge_tallies> tallies_;
  earlier_components earlier_;

  std::vector<placed_edge> forest_;
  // A second pass over the files looks ids up in the table, which a sort would otherwise free.
  bool needs_table_ = request_.largest || request_.annotate;
  std::optional<id_labels> sorted_;
};

}  // namespace

std::unique_ptr<edge_sink> make_local_sink(const components_request& request, bool gpu_is_full) {
  return std::make_unique<local_sink>(request, gpu_is_full);
}

}  // namespace skerry::detail
