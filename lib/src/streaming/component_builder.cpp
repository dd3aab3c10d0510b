#include <skerry/component_builder.hpp>
#include <skerry/detail/id_graph.hpp>

#include "streaming/id_pairs.hpp"
#if SKERRY_HAS_CUDA
#include "backend/gpu_state.hpp"
#endif

namespace skerry {
namespace detail {
namespace {

template <id_type Id>
void check_labels(const labelled_ids<Id>& result) {
  check_one_each(result.labels.size(), "labels", result.ids.size(), "ids");
  for (const vertex_t label : result.labels) {
    if (label >= 0 && label < std::ssize(result.ids)) continue;
    throw input_error("the label " + std::to_string(label) + " is not the place of an id");
  }
}

// Where the host's work for a back end runs.
cpu host_of(const cpu& host) { return host; }
std::unique_ptr<id_graph> graph_on(const cpu& host, const std::vector<double>& thresholds) {
  return make_id_graph(host, {.thresholds = thresholds});
}

#if SKERRY_HAS_CUDA
// Every thread queues work, and this handle would give each a stream of its own.
cpu host_of(const gpu& device) { return cpu(device.stream() == cudaStreamPerThread ? 1 : 0); }
std::unique_ptr<id_graph> graph_on(const gpu& device, const std::vector<double>& thresholds) {
  return make_id_graph(device, host_of(device), {.thresholds = thresholds});
}
#endif

}  // namespace
}  // namespace detail

template <id_type Id>
std::vector<renaming> renamed_components(const labelled_ids<Id>& earlier,
                                         const labelled_ids<Id>& later) {
  detail::check_labels(earlier);
  detail::check_labels(later);
  std::vector<renaming> result;
  vertex_t place = 0;
  for (vertex_t old = 0; old < std::ssize(earlier.ids); ++old) {
    if (earlier.labels[old] != old) continue;
    while (place < std::ssize(later.ids) && later.ids[place] != earlier.ids[old]) ++place;
    if (place == std::ssize(later.ids)) throw input_error("the later labels lack an earlier id");
    if (later.labels[place] != place) result.push_back({place, later.labels[place]});
  }
  return result;
}

template <id_type Id, backend B>
struct component_builder<Id, B>::state {
  state(const B& on, std::vector<double> given)
      : host(detail::host_of(on)),
        thresholds(std::move(given)),
        graph(detail::graph_on(on, thresholds)) {}

  // `weights` may be empty.
  void add(std::span<const id_pair<Id>> pairs, std::span<const double> weights) {
    sorted.reset();
    detail::in_batches<B>(host, pairs, weights,
                          [&](const detail::id_batch& batch) { graph->add(batch, {}); });
  }

#if SKERRY_HAS_CUDA
  void add(view<const id_pair<Id>, gpu> pairs, view<const double, gpu> weights) {
    const view<const std::uint64_t, gpu> values(
        reinterpret_cast<const std::uint64_t*>(pairs.data()), 2 * pairs.size());
    sorted.reset();
    static_cast<detail::device_id_graph&>(*graph).add(
        detail::device_id_batch{
            .values = values, .is_signed = std::is_signed_v<Id>, .weights = weights},
        {});
  }
#endif

  const detail::id_labels& labels() {
    if (!sorted) sorted = graph->labels(detail::table_after_sort::kept);
    return *sorted;
  }

  cpu host;
  std::vector<double> thresholds;
  std::unique_ptr<detail::id_graph> graph;
  // One sort serves every threshold, until the next pair.
  std::optional<detail::id_labels> sorted;
};

template <id_type Id, backend B>
component_builder<Id, B>::component_builder(const B& on)
    : state_(std::make_unique<state>(on, std::vector<double>())) {}

template <id_type Id, backend B>
component_builder<Id, B>::component_builder(const B& on, std::vector<double> thresholds)
    : state_(std::make_unique<state>(on, std::move(thresholds))) {}

template <id_type Id, backend B>
component_builder<Id, B>::component_builder(component_builder&&) noexcept = default;
template <id_type Id, backend B>
component_builder<Id, B>& component_builder<Id, B>::operator=(component_builder&&) noexcept =
    default;
template <id_type Id, backend B>
component_builder<Id, B>::~component_builder() = default;

template <id_type Id, backend B>
void component_builder<Id, B>::add(view<const id_pair<Id>, cpu> pairs) {
  state_->add(pairs, {});
}

template <id_type Id, backend B>
void component_builder<Id, B>::add_weighted(view<const id_pair<Id>, cpu> pairs,
                                            view<const double, cpu> weights) {
  detail::check_one_each(weights.size(), "weights", pairs.size(), "pairs");
  state_->add(pairs, weights);
}

#if SKERRY_HAS_CUDA
template <id_type Id, backend B>
void component_builder<Id, B>::add(view<const id_pair<Id>, gpu> pairs)
  requires std::integral<Id> && std::same_as<B, gpu>
{
  state_->add(pairs, {});
}

template <id_type Id, backend B>
void component_builder<Id, B>::add_weighted(view<const id_pair<Id>, gpu> pairs,
                                            view<const double, gpu> weights)
  requires std::integral<Id> && std::same_as<B, gpu>
{
  detail::check_one_each(weights.size(), "weights", pairs.size(), "pairs");
  state_->add(pairs, weights);
}
#endif

template <id_type Id, backend B>
void component_builder<Id, B>::resume(const labelled_ids<Id>& earlier, double threshold) {
  detail::check_labels(earlier);
  std::vector<id_pair<Id>> pairs(earlier.ids.size());
  detail::for_each(state_->host, std::ssize(pairs), [&](std::int64_t i) {
    pairs[i] = {earlier.ids[i], earlier.ids[earlier.labels[i]]};
  });
  state_->add(pairs, std::vector(pairs.size(), threshold));
}

template <id_type Id, backend B>
std::vector<size_count> component_builder<Id, B>::sizes() {
  return state_->graph->sizes(0);
}

template <id_type Id, backend B>
std::vector<size_count> component_builder<Id, B>::sizes_at(double threshold) {
  return state_->graph->sizes(detail::partition_at(state_->thresholds, threshold));
}

template <id_type Id, backend B>
labelled_ids<Id> component_builder<Id, B>::labels() {
  const detail::id_labels& sorted = state_->labels();
  labelled_ids<Id> result{{}, sorted.components(0)};
  result.ids.resize(result.labels.size());
  detail::for_each_range(state_->host, sorted.rows(), detail::items_per_task,
                         [&](std::int64_t first, std::int64_t last) {
                           auto id = result.ids.begin() + first;
                           sorted.visit(first, last,
                                        [&](const detail::vertex_id& vertex, auto /*components*/) {
                                          *id++ = detail::as_id<Id>(vertex);
                                        });
                         });
  if (state_->thresholds.size() < 2) state_->sorted.reset();
  return result;
}

template <id_type Id, backend B>
std::vector<vertex_t> component_builder<Id, B>::labels_at(double threshold) {
  const std::size_t partition = detail::partition_at(state_->thresholds, threshold);
  return state_->labels().components(partition);
}

template std::vector<renaming> renamed_components(const labelled_ids<std::int64_t>&,
                                                  const labelled_ids<std::int64_t>&);
template std::vector<renaming> renamed_components(const labelled_ids<std::uint64_t>&,
                                                  const labelled_ids<std::uint64_t>&);
template std::vector<renaming> renamed_components(const labelled_ids<std::string_view>&,
                                                  const labelled_ids<std::string_view>&);

template class component_builder<std::int64_t, cpu>;
template class component_builder<std::uint64_t, cpu>;
template class component_builder<std::string_view, cpu>;
#if SKERRY_HAS_CUDA
template class component_builder<std::int64_t, gpu>;
template class component_builder<std::uint64_t, gpu>;
template class component_builder<std::string_view, gpu>;
#endif

}  // namespace skerry
