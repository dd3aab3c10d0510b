#include <skerry/distributed/component_builder.hpp>
#include <skerry/distributed/detail/graph.hpp>

#include "distributed/host_of.hpp"
#include "streaming/id_pairs.hpp"

namespace skerry::distributed {

template <id_type Id, backend B>
struct component_builder<Id, B>::state {
  state(const communicator& given, const B& on, builder_options options)
      : ranks(given),
        thresholds(std::move(options.thresholds)),
        graph({ranks, detail::host_of(ranks, on)}, on, thresholds, options.batch_vertices) {}

  // `weights` may be empty.
  void add(std::span<const id_pair<Id>> pairs, std::span<const double> weights) {
    sorted.reset();
    const std::int64_t length = detail::divide_up(graph.batch_vertices(), 4);
    const std::int64_t most = detail::largest(ranks, std::ssize(pairs));
    for (std::int64_t done = 0; done < most; done += length) {
      const std::size_t count = std::min<std::size_t>(length, pairs.size());
      const std::size_t weighed = std::min(count, weights.size());
      detail::in_batches<B>(graph.all().host, pairs.first(count), weights.first(weighed),
                            [&](const detail::id_batch& batch) { graph.add(batch); });
      pairs = pairs.subspan(count);
      weights = weights.subspan(weighed);
      graph.pause();
    }
  }

  named_ids<Id> labels(std::size_t partition) {
    if (!sorted) sorted = graph.labels(detail::table_after_sort::kept);
    named_ids<Id> result;
    result.ids.resize(sorted->rows());
    result.components.resize(sorted->rows());
    detail::for_each_range(graph.all().host, sorted->rows(), detail::items_per_task,
                           [&](std::int64_t row, std::int64_t last) {
                             sorted->visit(row, last, [&](const auto& vertex, auto components) {
                               result.ids[row] = detail::as_id<Id>(vertex);
                               result.components[row++] = detail::as_id<Id>(components[partition]);
                             });
                           });
    return result;
  }

  template <class Work>
  auto together(const Work& work) {
    decltype(work()) result;
    ranks.together([&] { result = work(); });
    return result;
  }

  communicator ranks;
  std::vector<double> thresholds;
  detail::distributed_graph graph;
  // One sort serves every threshold, until the next pair.
  std::optional<detail::distributed_labels> sorted;
};

template <id_type Id, backend B>
component_builder<Id, B>::component_builder(const communicator& ranks, const B& on,
                                            builder_options options) {
  ranks.together([&] { state_ = std::make_unique<state>(ranks, on, std::move(options)); });
}

template <id_type Id, backend B>
component_builder<Id, B>::component_builder(component_builder&&) noexcept = default;
template <id_type Id, backend B>
component_builder<Id, B>& component_builder<Id, B>::operator=(component_builder&&) noexcept =
    default;
template <id_type Id, backend B>
component_builder<Id, B>::~component_builder() = default;

template <id_type Id, backend B>
void component_builder<Id, B>::add(view<const id_pair<Id>, cpu> pairs) {
  state_->ranks.together([&] { state_->add(pairs, {}); });
}

template <id_type Id, backend B>
void component_builder<Id, B>::add_weighted(view<const id_pair<Id>, cpu> pairs,
                                            view<const double, cpu> weights) {
  state_->ranks.together([&] {
    detail::check_one_each(weights.size(), "weights", pairs.size(), "pairs");
    state_->add(pairs, weights);
  });
}

template <id_type Id, backend B>
std::vector<size_count> component_builder<Id, B>::sizes() {
  return state_->together([&] { return state_->graph.sizes(0); });
}

template <id_type Id, backend B>
named_ids<Id> component_builder<Id, B>::labels() {
  return state_->together([&] { return state_->labels(0); });
}

template <id_type Id, backend B>
std::vector<size_count> component_builder<Id, B>::sizes_at(double threshold) {
  return state_->together(
      [&] { return state_->graph.sizes(detail::partition_at(state_->thresholds, threshold)); });
}

template <id_type Id, backend B>
named_ids<Id> component_builder<Id, B>::labels_at(double threshold) {
  return state_->together(
      [&] { return state_->labels(detail::partition_at(state_->thresholds, threshold)); });
}

#define SKERRY_INSTANTIATE(B)                         \
  template class component_builder<std::int64_t, B>;  \
  template class component_builder<std::uint64_t, B>; \
  template class component_builder<std::string_view, B>;
SKERRY_INSTANTIATE(cpu)
#if SKERRY_HAS_CUDA
SKERRY_INSTANTIATE(gpu)
#endif

}  // namespace skerry::distributed
