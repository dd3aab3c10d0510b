#include <skerry/histogram.hpp>

#include "backend/portable.hpp"
#include "histogram/counting.hpp"
#include "histogram/edges.hpp"

namespace skerry {
namespace detail {
namespace {

// The least and the greatest of some finite values. With none, they are the wrong way round.
template <sample T>
struct extent {
  T least = std::numeric_limits<T>::max();
  T greatest = std::numeric_limits<T>::lowest();

  constexpr void include(T value) {
    bool finite = true;
    if constexpr (std::floating_point<T>) finite = std::abs(value) <= std::numeric_limits<T>::max();
    least = finite && value < least ? value : least;
    greatest = finite && value > greatest ? value : greatest;
  }
};

// Each tile of the values goes to a CPU thread, or to a warp, whose lanes take them in turn.
template <sample T>
extent<T> extent_of(const this_backend& on, view<const T, this_backend> values) {
  constexpr std::int64_t lanes = std::same_as<this_backend, cpu> ? 1 : 32;
  constexpr std::int64_t most_tiles = 4096;
  constexpr std::int64_t shortest_tile = 1 << 14;
  const std::int64_t count = std::ssize(values);
  const std::int64_t tile = std::max(shortest_tile, (count / (most_tiles * lanes) + 1) * lanes);
  array<extent<T>, this_backend> parts(on, (count + tile - 1) / tile * lanes);
  extent<T>* found = parts.data();
  const T* value = values.data();
  for_each_range(on, std::ssize(parts), 1, [=] SKERRY_PORTABLE(std::int64_t part, std::int64_t) {
    const std::int64_t first = part / lanes * tile;
    const std::int64_t last = std::min(count, first + tile);
    extent<T> own;
    for (std::int64_t i = first + part % lanes; i < last; i += lanes) own.include(value[i]);
    found[part] = own;
  });
  extent<T> whole;
  for (const extent<T>& part : to_host(on, parts)) {
    whole = {std::min(whole.least, part.least), std::max(whole.greatest, part.greatest)};
  }
  return whole;
}

template <class Amount>
binned<Amount> to_binned(std::vector<Amount> slots) {
  binned<Amount> result{{}, slots.front(), slots.end()[-2], slots.back()};
  slots.resize(slots.size() - 2);
  slots.erase(slots.begin());
  result.bins = std::move(slots);
  return result;
}

}  // namespace

template <backend B, sample T>
std::vector<double> edges_around(const B& on, view<const T, B> values, std::int64_t bins) {
  const auto [least, greatest] = extent_of(on, values);
  return least > greatest ? even_edges<T>(bins, 0, 1) : edges_between(bins, least, greatest);
}

}  // namespace detail

template <sample T, backend B>
struct histogram<T, B>::state {
  B on;
  std::vector<double> edges;
  histogram_strategy strategy;
  detail::slot_finder<T> finder;
  array<T, B> thresholds;
  // An item for each slot. There are no weights until some are given.
  array<std::uint64_t, B> counts;
  array<double, B> weights;
};

template <sample T, backend B>
histogram<T, B>::histogram(B on, std::vector<double> edges, histogram_options options) {
  detail::check_edges(edges);
  const std::vector<T> on_host = detail::thresholds_of<T>(edges);
  auto finder = detail::choose_finder(static_cast<int>(edges.size() - 1), on_host);
  auto thresholds = to_backend(on, on_host);
  finder.thresholds = thresholds.data();
  auto counts = detail::zeros<std::uint64_t>(on, finder.slots());
  state_ = std::make_unique<state>(state{std::move(on),
                                         std::move(edges),
                                         options.strategy,
                                         finder,
                                         std::move(thresholds),
                                         std::move(counts),
                                         {}});
}

template <sample T, backend B>
histogram<T, B>::histogram(histogram&&) noexcept = default;
template <sample T, backend B>
histogram<T, B>& histogram<T, B>::operator=(histogram&&) noexcept = default;
template <sample T, backend B>
histogram<T, B>::~histogram() = default;

template <sample T, backend B>
void histogram<T, B>::add(view<const T, B> values) {
  if (values.empty()) return;
  detail::count_values(state_->on, state_->strategy, state_->finder, values, state_->counts.data());
}

template <sample T, backend B>
void histogram<T, B>::add(view<const T, B> values, view<const double, B> weights) {
  if (weights.size() != values.size()) {
    throw input_error("there are " + std::to_string(values.size()) + " values but " +
                      std::to_string(weights.size()) + " weights");
  }
  if (values.empty()) return;
  state& own = *state_;
  if (own.weights.empty()) own.weights = detail::zeros<double>(own.on, own.counts.size());
  add(values);
  detail::sum_weights(own.on, own.strategy, own.finder, values, weights.data(), own.weights.data());
}

template <sample T, backend B>
void histogram<T, B>::clear() {
  detail::clear(state_->on, state_->counts.data(), state_->counts.size());
  detail::clear(state_->on, state_->weights.data(), state_->weights.size());
}

template <sample T, backend B>
const std::vector<double>& histogram<T, B>::edges() const noexcept {
  return state_->edges;
}

template <sample T, backend B>
binned<std::uint64_t> histogram<T, B>::counts() const {
  return detail::to_binned(to_host(state_->on, state_->counts));
}

template <sample T, backend B>
binned<double> histogram<T, B>::weights() const {
  return detail::to_binned(state_->weights.empty() ? std::vector<double>(state_->counts.size())
                                                   : to_host(state_->on, state_->weights));
}

#define SKERRY_INSTANTIATE(T)                        \
  template class histogram<T, detail::this_backend>; \
  template std::vector<double> detail::edges_around( \
      const detail::this_backend&, view<const T, detail::this_backend>, std::int64_t);
SKERRY_FOR_EACH_SAMPLE(SKERRY_INSTANTIATE)

}  // namespace skerry
