// A job on many ranks, each of which contracts its share of the edges.
#include <skerry/distributed/jobs.hpp>

#include "distributed/graph_files.hpp"
#include "distributed/label_tables.hpp"
#include "distributed/ordered_text.hpp"
#include "request.hpp"

#include "backend/cpu_loops.hpp"

#include <skerry/detail/backend_costs.hpp>
#include <skerry/formats/detail/id_types.hpp>

#include <chrono>

namespace skerry {
namespace detail {
namespace {

any_backend backend_for([[maybe_unused]] const communicator& ranks,
                        const components_request& request) {
  if (request.backend) return *request.backend;
#if SKERRY_HAS_CUDA
  if (largest(ranks, ranks.rank() == 0 && gpu_pays_for(request, ranks.size()) ? 1 : 0) > 0) {
    return gpu_or_else([&] { return ranks.local_gpu(request.device); }, request.reading);
  }
#endif
  return host_of(request);
}

// What one process finds, which is held to the oracle in turn. Nothing if that disagrees.
std::optional<components_result> find_alone(components_request request) {
  for (const output_kind& each : output_kinds) (request.*each.path).reset();
  request.backend = host_of(request);
  request.keep_labels = true;
  request.reading.on_warning = nullptr;
  request.on_read = nullptr;
  bool differs = false;
  request.on_found = [&](const components_result& result) { differs = result.verified == false; };
  try {
    return find_components(request);
  } catch (const error&) {
    if (differs) return std::nullopt;
    throw;
  }
}

// Each id and the names of its components, with a zero byte after each.
std::string listed(const components_result& result) {
  text_block text;
  std::visit(
      [&](const auto& ids) {
        for (std::size_t row = 0; row < ids.size(); ++row) {
          text.append(ids[row], '\0');
          for (const auto& labels : result.labels) text.append(ids[labels[row]], '\0');
        }
      },
      result.ids);
  return std::string(text.text());
}

class rank_sink final : public edge_sink {
 public:
  rank_sink(const communicator& ranks, const components_request& request)
      : request_(request),
        all_{ranks, host_of(request)},
        graph_(all_, backend_for(ranks, request), cuts_of(request), request.batch_vertices) {}

  void add(const id_batch& batch) override { graph_.add(batch); }
#if SKERRY_HAS_CUDA
  void add(const device_id_batch& batch) override { graph_.add(batch); }
#endif
  void declare(const declared_ids& ids) override { graph_.declare(ids); }
#if SKERRY_HAS_CUDA
  [[nodiscard]] offload_source offload() override {
    const gpu* const device = std::get_if<gpu>(&graph_.backend());
    if (device == nullptr) return {};
    return offload_to_device(
        lanes_on(*device),
        [this](const device_id_batch& batch, std::string_view /*lines*/) { add(batch); },
        {.negated_weights = request_.at_most});
  }
#endif

  void read_files(std::span<const std::string> paths, const graph_read_options& options,
                  const edge_files& files) override {
    stream_graphs(graph_, paths, options, files);
  }

  // Each rank takes a run of the blocks, and pauses after about a batch of vertices.
  void read_blocks(std::int64_t blocks,
                   const std::function<void(std::int64_t)>& add_block) override {
    constexpr std::int64_t vertices_per_block = 1 << 16;
    const std::int64_t share = divide_up(blocks, all_.ranks.size());
    const std::int64_t start = share * all_.ranks.rank();
    const std::int64_t end = std::min(blocks, start + share);
    const std::int64_t step = divide_up(graph_.batch_vertices(), vertices_per_block);
    for (std::int64_t first = start; first < start + share; first += step) {
      for_each_task(all_.host, std::min(step, end - first),
                    [&](std::int64_t i) { add_block(first + i); });
      graph_.pause();
    }
  }

  std::string read_on_first(const std::function<std::string(const file_share&)>& read) override {
    std::string text;
    stream_on_first_rank(graph_, [&](const file_share& share) { text = read(share); });
    return broadcast(all_.ranks, 0, text);
  }

  std::int64_t total(std::int64_t own) override { return detail::total(all_.ranks, own); }
  void together(const std::function<void()>& work) override { all_.ranks.together(work); }

  void solve(const input_facts& /*input*/, components_result& result) override {
    const auto started = std::chrono::steady_clock::now();
    for (std::size_t i = 0; i < partitions_of(request_); ++i)
      result.sizes.push_back(graph_.sizes(i));
    result.compute_ms =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - started)
            .count();
    result.rounds = graph_.rounds();
    result.backend = graph_.backend();
  }

  void deliver(const input_facts& input, outputs& files, components_result& result) override {
    if (!request_.labels && !request_.duplicates && !request_.oracle) return;
    const distributed_labels labels = graph_.labels(table_after_sort::freed);
    column_type id_type;
    if (writes_typed_ids(request_)) {
      id_type = type_for_ids(all_.host, labels.rows(), ids_of(labels), input.rules.type,
                             [&](bool holds) { return total(holds ? 0 : 1) == 0; });
    }
    for (const output which : vertex_outputs)
      write_on_ranks(all_, request_, which, labels, id_type, files[which]);
    if (request_.oracle)
      result.verified =
          total(agrees_with_oracle(labels, result) || all_.ranks.rank() > 0 ? 0 : 1) == 0;
  }

 private:
  // Only rank 0's answer counts.
  [[nodiscard]] bool agrees_with_oracle(const distributed_labels& labels,
                                        const components_result& result) const {
    const auto expected = all_.ranks.rank() == 0 ? find_alone(request_) : std::nullopt;
    const std::string rows = expected ? listed(*expected) : "";
    std::string_view rest = rows;
    bool agrees = expected && expected->sizes == result.sizes;
    const auto format = [&](std::int64_t first, std::int64_t last, text_block& text) {
      labels.visit(first, last, [&](const vertex_id& id, std::span<const vertex_id> components) {
        text.append(text_of(id), '\0');
        for (const vertex_id& name : components) text.append(text_of(name), '\0');
      });
    };
    gather_text(all_, labels.rows(), format, [&](std::string_view piece) {
      agrees = agrees && rest.starts_with(piece);
      if (agrees) rest.remove_prefix(piece.size());
    });
    return agrees && rest.empty();
  }

  const components_request& request_;
  team all_;
  distributed_graph graph_;
};

}  // namespace
}  // namespace detail

components_result distributed::find_components(const communicator& ranks,
                                               const components_request& request) {
  components_request own = request;
  own.keep_labels = false;
  if (own.reading.threads == 0 && !(own.backend && std::holds_alternative<cpu>(*own.backend)))
    own.reading.threads = ranks.local_cpu().threads();
  components_result result;
  ranks.together([&] {
    if (own.previous || own.largest || own.components || own.annotate || !own.link_by.empty() ||
        own.gpu_memory || detail::needs_forest(own) || detail::holds_edges(own)) {
      throw usage_error(
          "on many ranks there is no --previous, --largest, --components, --annotate, --link-by, "
          "--forest, --why, --gpu-memory, --strong, --bridges, --repeat or hook-jump");
    }
    result = detail::run_job(own, {ranks.rank(), ranks.size()},
                             [&](const components_request& settled, bool /*gpu_is_full*/) {
                               return std::make_unique<detail::rank_sink>(ranks, settled);
                             });
  });
  return result;
}

}  // namespace skerry
