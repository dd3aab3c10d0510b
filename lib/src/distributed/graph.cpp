#include <skerry/detail/distribution.hpp>
#include <skerry/distributed/detail/graph.hpp>

#include "distributed/forest.hpp"
#include "distributed/id_owners.hpp"
#include "distributed/labels.hpp"
#include "distributed/loose_edges.hpp"

#include <optional>
#include <ranges>

namespace skerry::detail {
namespace {

std::int64_t agree_on_batch_vertices(const team& all, std::int64_t wanted) {
  // A larger batch contracts more of a dense graph, and takes about 80 bytes a vertex.
  constexpr std::int64_t per_thread = std::int64_t{3} << 20;
  constexpr int most_threads = 32;
  // A batch may end past its size, and must not reach the limit of one process.
  constexpr std::int64_t most = max_dimension / 2;
  if (wanted <= 0) wanted = per_thread * std::min(all.host.threads(), most_threads);
  return -largest(all.ranks, -std::min(wanted, most));
}

// An edge from each vertex of a batch to the lowest address in its component, where few of them
// will compete for a hook.
array<link, cpu> stars_of(const cpu& host, const array<address, cpu>& addresses,
                          const std::vector<vertex_t>& labels) {
  array<address, cpu> centres = to_backend(host, addresses);
  for_each(host, std::ssize(labels),
           [&](std::int64_t i) { relaxed_atomics::fetch_min(&centres[labels[i]], addresses[i]); });
  array<link, cpu> edges(host, labels.size());
  std::size_t count = 0;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    edges[count] = {addresses[i], centres[labels[i]]};
    count += edges[count].high != edges[count].low ? 1 : 0;
  }
  edges.truncate(count);
  return edges;
}

}  // namespace

class distributed_graph::state {
 public:
  state(const team& given, any_backend on, std::vector<double> thresholds, std::int64_t batch_size)
      : all(given),
        backend(std::move(on)),
        batch_vertices(agree_on_batch_vertices(all, batch_size)),
        settings_{.thresholds = std::move(thresholds)},
        owned_(all.host) {
    start_batch();
    do forests.emplace_back(all);
    while (forests.size() < settings_.thresholds.size());
  }

  // Passes on the batches if any has so many vertices.
  void end_batch_at(std::int64_t vertices) {
    const bool looks_full = any_batch_has(vertices);
    contract_if_it_pays(looks_full);
    // Contracting may have made room.
    if (!looks_full || !any_batch_has(vertices)) return;
    if (loose) {
      pass_on_loose(*loose);
    } else {
      pass_on_contracted();
    }
    for (distributed_forest& forest : forests) forest.limit_waiting();
  }

  std::vector<size_count> sizes(std::size_t partition) {
    end_batch_at(1);
    std::vector<size_count> own = owned_.sizes(own_sizes(forests[partition].roots()));
    distribution counts;
    for (const auto [size, count] : pool<size_count>(all.ranks, own)) counts[size] += count;
    std::vector<size_count> sizes;
    for (const auto& [size, count] : counts | std::views::reverse) sizes.push_back({size, count});
    return with_singletons(std::move(sizes), declared.unnamed([&](const declared_range& range) {
      return total(all.ranks, owned_.named_in(range));
    }));
  }

  distributed_labels labels(table_after_sort afterwards) {
    end_batch_at(1);
    std::vector<std::span<const address>> roots(forests.size());
    std::ranges::transform(forests, roots.begin(), &distributed_forest::roots);
    id_inventory ids = owned_.inventory(afterwards);
    ids.declared = declared;
    return label(all, std::move(ids), roots);
  }

  team all;
  any_backend backend;
  std::int64_t batch_vertices;
  std::unique_ptr<streaming_graph> batch;
  // While there is one, `batch` gets only the edges that it refuses.
  std::optional<loose_edges> loose;
  std::int64_t loose_batches = 0;
  declared_vertices declared;
  // One for each partition.
  std::vector<distributed_forest> forests;

 private:
  void start_batch() {
    batch.reset();
#if SKERRY_HAS_CUDA
    if (const auto* device = std::get_if<gpu>(&backend)) {
      batch = make_id_graph(*device, all.host, settings_);
      return;
    }
#endif
    batch = make_id_graph(all.host, settings_);
    // So that loose edges take about as much memory as a full batch, at most.
    constexpr std::int64_t text_per_vertex = 64;
    loose.emplace(all.host, text_per_vertex * batch_vertices);
    judged_ends_ = 0;
  }

  [[nodiscard]] bool any_batch_has(std::int64_t vertices) const {
    return largest(all.ranks, batch->numbers() + (loose ? loose->ends() : 0)) >= vertices;
  }

  // On every rank or none, so that they all have the same work.
  void contract_if_it_pays(bool last_chance) {
    bool pays = !loose || loose->has_refused();
    // Pauses may be only a few edges apart.
    if (loose && !pays && (last_chance || loose->ends() >= 2 * judged_ends_)) {
      judged_ends_ = loose->ends();
      pays = loose->would_shrink_in(batch_vertices);
    }
    if (largest(all.ranks, pays ? 1 : 0) == 0 || !loose) return;
    loose->pour_into(*batch);
    loose.reset();
  }

  void pass_on_contracted() {
    const vertex_t numbers = batch->numbers();
    std::vector<std::vector<vertex_t>> labels(forests.size());
    for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = batch->labels_of_numbers(i);
    const auto addresses =
        enter_ids(all, owned_, batch->inventory(table_after_sort::freed), numbers);
    start_batch();
    for (std::size_t i = 0; i < labels.size(); ++i) {
      forests[i].grow(owned_.numbers());
      forests[i].add(stars_of(all.host, addresses, labels[i]));
    }
  }

  // A step's ends are hooked while they are in the cache. Steps are even, so they split no edge.
  void pass_on_loose(const loose_edges& edges) {
    for (distributed_forest& forest : forests) forest.reserve(owned_.numbers() + edges.ends());
    in_steps(all, edges.ends(), [&](std::int64_t first, std::int64_t length) {
      const auto addresses = enter_ids(all, owned_, edges.ids(first, length));
      array<link, cpu> links(all.host, length / 2);
      for (std::size_t partition = 0; partition < forests.size(); ++partition) {
        std::size_t count = 0;
        edges.visit_partition(first / 2, length / 2, settings_, partition, [&](std::int64_t i) {
          links[count] = link::between(addresses[2 * i], addresses[2 * i + 1]);
          count += links[count].high != links[count].low ? 1 : 0;
        });
        forests[partition].grow(owned_.numbers());
        forests[partition].add({links.data(), count});
      }
    });
    ++loose_batches;
    start_batch();
  }

  // Of the components whose roots are here, largest first.
  [[nodiscard]] std::vector<size_count> own_sizes(std::span<const address> roots) const {
    array<std::int64_t, cpu> members(all.host, roots.size());
    clear(all.host, members.data(), members.size());
    combine_at(
        all, members.data(), std::ssize(roots), [&](std::int64_t i) { return roots[i]; },
        [](std::int64_t /*i*/) { return 1; },
        [](std::int64_t* sum, std::int64_t more) { relaxed_atomics::fetch_add(sum, more); });
    const distribution counts = distribution_of<std::int64_t>(all.host, members);
    std::vector<size_count> sizes;
    for (const auto& [size, count] : counts | std::views::reverse) sizes.push_back({size, count});
    return sizes;
  }

  id_graph_options settings_;
  vertex_table owned_;
  // How many `loose` had when it was last sampled.
  std::int64_t judged_ends_ = 0;
};

distributed_graph::distributed_graph(const team& all, const any_backend& on,
                                     std::vector<double> thresholds, std::int64_t batch_vertices)
    : state_(std::make_unique<state>(all, on, std::move(thresholds), batch_vertices)) {}

distributed_graph::~distributed_graph() = default;

const team& distributed_graph::all() const { return state_->all; }
const any_backend& distributed_graph::backend() const { return state_->backend; }
std::int64_t distributed_graph::batch_vertices() const { return state_->batch_vertices; }
std::int64_t distributed_graph::loose_batches() const { return state_->loose_batches; }

int distributed_graph::rounds() const {
  return std::ranges::max(state_->forests | std::views::transform(&distributed_forest::rounds));
}

void distributed_graph::add(const id_batch& batch) {
  if (!state_->loose || !state_->loose->try_add(batch)) state_->batch->add(batch, {});
}

#if SKERRY_HAS_CUDA
void distributed_graph::add(const device_id_batch& batch) {
  static_cast<device_id_graph&>(*state_->batch).add(batch, {});
}
#endif

void distributed_graph::declare(const declared_ids& ids) {
  state_->declared.add(ids, max_dimension);
}

void distributed_graph::pause() { state_->end_batch_at(state_->batch_vertices); }

std::vector<size_count> distributed_graph::sizes(std::size_t partition) {
  return state_->sizes(partition);
}

distributed_labels distributed_graph::labels(table_after_sort afterwards) {
  return state_->labels(afterwards);
}

}  // namespace skerry::detail
