#include <skerry/component_builder.hpp>
#include <skerry/detail/id_graph.hpp>

#include "backend/cpu_loops.hpp"
#if SKERRY_HAS_CUDA
#include "backend/gpu_state.hpp"
#endif

namespace skerry {
namespace detail {
namespace {

// A batch that owns what it borrows.
struct converted_pairs {
  std::vector<std::uint64_t> values;
  std::vector<id_kind> kinds;
  std::string text;

  template <std::integral Id>
  explicit converted_pairs(std::span<const id_pair<Id>> pairs) : values(2 * pairs.size()) {
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      values[2 * i] = pairs[i].first;
      values[2 * i + 1] = pairs[i].second;
    }
    const auto is_negative = [](std::uint64_t value) {
      return kind_of_signed(value) == id_kind::negative;
    };
    if (std::is_unsigned_v<Id> || std::ranges::none_of(values, is_negative)) return;
    kinds.resize(values.size());
    std::ranges::transform(values, kinds.begin(), kind_of_signed);
  }

  explicit converted_pairs(std::span<const id_pair<std::string_view>> pairs)
      : kinds(2 * pairs.size(), id_kind::text) {
    for (const auto& [first, second] : pairs) {
      for (const std::string_view id : {first, second}) {
        if (id.size() > max_id_bytes) {
          throw input_error("an id of " + std::to_string(id.size()) +
                            " bytes is longer than the limit of 64 KiB");
        }
        values.push_back(text_value(text.size(), id.size()));
        text += id;
      }
    }
  }

  [[nodiscard]] id_batch borrow() const { return {values, kinds, text}; }
};

// Where the host's work for a back end runs.
cpu host_of(const cpu& host) { return host; }
std::unique_ptr<id_graph> graph_on(const cpu& host) { return make_id_graph(host); }

#if SKERRY_HAS_CUDA
// Every thread queues work, and this handle would give each a stream of its own.
cpu host_of(const gpu& device) { return cpu(device.stream() == cudaStreamPerThread ? 1 : 0); }
std::unique_ptr<id_graph> graph_on(const gpu& device) {
  return make_id_graph(device, host_of(device));
}
#endif

}  // namespace
}  // namespace detail

template <id_type Id, backend B>
struct component_builder<Id, B>::state {
  cpu host;
  std::unique_ptr<detail::id_graph> graph;
};

template <id_type Id, backend B>
component_builder<Id, B>::component_builder(const B& on)
    : state_(std::make_unique<state>(state{detail::host_of(on), detail::graph_on(on)})) {}

template <id_type Id, backend B>
component_builder<Id, B>::component_builder(component_builder&&) noexcept = default;
template <id_type Id, backend B>
component_builder<Id, B>& component_builder<Id, B>::operator=(component_builder&&) noexcept =
    default;
template <id_type Id, backend B>
component_builder<Id, B>::~component_builder() = default;

template <id_type Id, backend B>
void component_builder<Id, B>::add(view<const id_pair<Id>, cpu> pairs) {
  // A piece for the device must be large enough to outweigh an upload and two launches.
  constexpr std::int64_t piece = std::same_as<B, cpu> ? detail::items_per_task : 1 << 17;
  detail::for_each_range(state_->host, std::ssize(pairs), piece,
                         [&](std::int64_t first, std::int64_t last) {
                           const detail::converted_pairs converted(
                               std::span(pairs.begin() + first, pairs.begin() + last));
                           state_->graph->add(converted.borrow());
                         });
}

#if SKERRY_HAS_CUDA
template <id_type Id, backend B>
void component_builder<Id, B>::add(view<const id_pair<Id>, gpu> pairs)
  requires std::integral<Id> && std::same_as<B, gpu>
{
  const view<const std::uint64_t, gpu> values(reinterpret_cast<const std::uint64_t*>(pairs.data()),
                                              2 * pairs.size());
  static_cast<detail::device_id_graph&>(*state_->graph)
      .add(detail::device_id_batch{.values = values, .is_signed = std::is_signed_v<Id>});
}
#endif

template <id_type Id, backend B>
std::vector<size_count> component_builder<Id, B>::sizes() {
  return state_->graph->sizes();
}

template <id_type Id, backend B>
labelled_ids<Id> component_builder<Id, B>::labels() {
  const detail::id_labels sorted = state_->graph->labels(detail::table_fate::kept);
  const auto places = sorted.component_places();
  labelled_ids<Id> result{{}, {places.begin(), places.end()}};
  result.ids.resize(places.size());
  detail::for_each_range(
      state_->host, sorted.rows(), detail::items_per_task,
      [&](std::int64_t first, std::int64_t last) {
        auto id = result.ids.begin() + first;
        sorted.visit(first, last,
                     [&](const detail::vertex_id& vertex, const detail::vertex_id& /*component*/) {
                       if constexpr (std::integral<Id>) {
                         *id++ = static_cast<Id>(vertex.value);
                       } else {
                         *id++ = vertex.text;
                       }
                     });
      });
  return result;
}

template class component_builder<std::int64_t, cpu>;
template class component_builder<std::uint64_t, cpu>;
template class component_builder<std::string_view, cpu>;
#if SKERRY_HAS_CUDA
template class component_builder<std::int64_t, gpu>;
template class component_builder<std::uint64_t, gpu>;
template class component_builder<std::string_view, gpu>;
#endif

}  // namespace skerry
