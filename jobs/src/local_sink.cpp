#include "local_sink.hpp"

#include "edge_tables.hpp"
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

local_sink::local_sink(const components_request& request, any_backend on,
                       std::unique_ptr<id_graph> graph)
    : request_(request),
      host_(host_of(request)),
      backend_(std::move(on)),
      graph_(graph ? std::move(graph) : std::make_unique<held_graph>(request)),
      store_(request),
      earlier_(request) {
  if (needs_forest(request) && (holds_edges(request) || std::holds_alternative<cpu>(backend_)))
    forest_builder_.emplace(request);
  if (request.components && has_weights(request)) tallies_.emplace(request);
}

void local_sink::add(const id_batch& batch) { graph_->add(batch, visitor_of(batch)); }

void local_sink::add_labels(const id_batch& batch) {
  graph_->add(batch, [&](const numbered_edges& piece) {
    if (stores_) store_.add(piece, batch);
    earlier_.add(piece);
  });
}

void local_sink::end_source() {
  if (forest_builder_) forest_builder_->end_file();
}

void local_sink::read_files(std::span<const std::string> paths, const graph_read_options& options,
                            const edge_files& files) {
  // The forest needs the order of the files.
  if (!needs_forest(request_)) return stream_together(paths, options, files);
  for (std::size_t i = 0; i < paths.size(); ++i) files.summarise(i, files.stream(i, options));
}

void local_sink::read_blocks(std::int64_t blocks,
                             const std::function<void(std::int64_t)>& add_block) {
  for_each_task(host_, blocks, add_block);
}

edge_visitor local_sink::visitor_of(const id_batch& batch) {
  // Under `strong`, only the labels tell which edges lie inside a component.
  const bool tallies = tallies_ && !request_.strong && !batch.only_vertices;
  const bool spans = forest_builder_ && !batch.only_vertices;
  if (!stores_ && !tallies && !spans) return nullptr;
  return [=, this](const numbered_edges& piece) {
    if (stores_) store_.add(piece, batch);
    if (tallies) tallies_->add(piece);
    if (spans) forest_builder_->add(piece, batch.first_edge);
  };
}

void local_sink::solve(const input_facts& input, components_result& result) {
  earlier_.check_rows(input.label_rows);
  if (holds_edges(request_)) solve_held(result);
  const auto partitions = std::views::iota(std::size_t{0}, partitions_of(request_));
  for (const std::size_t i : partitions) result.sizes.push_back(graph_->sizes(i));
  if (request_.oracle) {
    result.verified = std::ranges::all_of(partitions, [&](std::size_t i) {
      return graph_->labels_of_numbers(i) == request_.oracle(store_.edges_in(i).graph);
    });
  }
  if (request_.strong) {
    for (const std::size_t i : partitions)
      result.bow_ties.push_back(bow_tie_in(i, result.sizes[i]));
    if (tallies_) tallies_->add(store_.all(), graph_->labels_of_numbers(0));
  }
  if (needs_forest(request_)) forest_ = finish_forest();
  result.backend = backend_;
}

bow_tie local_sink::bow_tie_in(std::size_t partition, std::span<const size_count> sizes) {
  const std::vector<vertex_t> labels = graph_->labels_of_numbers(partition);
  const auto core = held().is_numbered()
                        ? largest_component(host_, labels)
                        : label_of_largest(host_, sizes, partition, labels,
                                           [&]() -> const auto& { return sorted(); });
  bow_tie result = core ? find_bow_tie(host_, store_.edges_in(partition).graph, labels, *core)
                        : bow_tie{.core = sizes.empty() ? 0 : 1};
  // Some numbers are vacant, and a vertex that no edge names may have none.
  result.other = vertices_in(sizes) - result.core - result.in - result.out;
  return result;
}

void local_sink::solve_held(components_result& result) {
  if (!request_.backend && gpu_pays_for_edges(store_.all().graph, request_))
    backend_ = gpu_or_else([&] { return start_gpu(request_.device); }, request_.reading);
  std::vector<double> run_ms;
  try {
    run_ms = held().solve(backend_, store_);
  } catch (const out_of_memory& failure) {
    if (request_.backend || std::holds_alternative<cpu>(backend_)) throw;
    warn_of_full_gpu(request_.reading, failure);
    run_ms = held().solve(backend_ = host_, store_);
  }
  if (!run_ms.empty()) result.compute_ms = median(run_ms);
}

std::vector<placed_edge> local_sink::finish_forest() {
  std::vector<placed_edge> forest =
      forest_builder_ ? std::move(*forest_builder_).finish() : std::vector<placed_edge>();
  forest_builder_.reset();
  return forest;
}

void local_sink::deliver(const input_facts& input, outputs& files, components_result& result) {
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
  if (request_.bridges || request_.condensation) {
    const edge_tables tables{request_, held(), store_.edges_in(0), sorted(), id_type};
    if (auto* file = files[output::bridges]) result.bridges = tables.write_bridges(*file);
    if (auto* file = files[output::condensation])
      result.condensation_edges = tables.write_condensation(*file);
  }
  if (auto* file = files[output::annotate])
    write_annotated(request_, input, *graph_, sorted(), id_type, *file);
  if (auto* file = files[output::largest]) {
    result.largest_edges = write_largest(
        request_, input, *graph_, result.sizes.front(), [&]() -> const auto& { return sorted(); },
        [&](vertex_t label) { return filter_of(label); }, *file);
  }
  needs_table_ = false;
  if (auto* file = files[output::merges])
    result.merges = earlier_.write_merges(sorted(), id_type, *file);
  if (auto* file = files[output::components])
    write_components(request_, sorted(), id_type, tallies_ ? &*tallies_ : nullptr, *file);
  for (const output which : vertex_outputs) {
    if (files[which] == nullptr) continue;
    table_writer table = vertex_table_for(request_, which, id_type);
    write_vertices(which, table, *files[which]);
  }
  if (request_.keep_labels) keep_labels(result);
}

void local_sink::write_vertices(output which, table_writer& table, output_file& file) {
  table.write(host_, file, sorted().rows(), rows_of(sorted(), which));
}

const id_labels& local_sink::sorted() {
  if (!sorted_)
    sorted_ = graph_->labels(needs_table_ ? table_after_sort::kept : table_after_sort::freed);
  return *sorted_;
}

void local_sink::keep_labels(components_result& result) {
  const id_labels& ids = sorted();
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

std::unique_ptr<edge_sink> make_local_sink(const components_request& request, bool gpu_is_full) {
  const cpu host = host_of(request);
  any_backend on = request.backend.value_or(host);
  if (request.strong || request.bridges) check_edges_can_be_held(request);
  if (holds_edges(request)) return std::make_unique<local_sink>(request, on, nullptr);
  id_graph_options settings{.thresholds = cuts_of(request)};
  if (request.gpu_memory) settings.most_device_bytes = *request.gpu_memory;
  if (!request.backend && !gpu_is_full && gpu_pays_for(request))
    on = gpu_or_else([&] { return start_gpu(request.device); }, request.reading);
#if SKERRY_HAS_CUDA
  if (const auto* device = std::get_if<gpu>(&on))
    return make_device_sink(request, *device, settings);
#endif
  return std::make_unique<local_sink>(request, on, make_id_graph(host, settings));
}

}  // namespace skerry::detail
