#include "histogram/slots_cpu.hpp"

#include "backend/cpu_vectors.hpp"

namespace skerry::detail {
namespace {

// The first loop has no branch and reads no threshold. It leaves the few values in doubt, and NaN,
// to the second.
template <sample T, class Real>
void estimate_slots(const slot_finder<T>& finder, const bin_estimate<Real>& estimate,
                    const T* values, int count, int* __restrict slots) {
  constexpr int unknown = -1;
  int all_bits = 0;
  for (int i = 0; i < count; ++i) {
    const T value = values[i];
    const T above_least = value >= finder.least ? value : finder.least;
    const T clamped = above_least <= finder.greatest ? above_least : finder.greatest;
    const Real place = estimate(clamped);
    const auto lowest = static_cast<int>(place - estimate.doubt);
    const auto highest = static_cast<int>(place + estimate.doubt);
    int slot = lowest == highest ? lowest + 1 : unknown;
    slot = value == clamped ? slot : unknown;
    slot = value < clamped ? 0 : slot;
    slot = value > clamped ? finder.bins + 1 : slot;
    slots[i] = slot;
    all_bits |= slot;
  }
  if (all_bits != unknown) return;
  for (int i = 0; i < count; ++i) {
    if (slots[i] == unknown) slots[i] = finder.by_scale(estimate, values[i]);
  }
}

// Each step of the search is taken for every value before the next, so that their reads overlap.
template <sample T>
void search_slots(const slot_finder<T>& finder, const T* values, int count, int* __restrict slots) {
  std::fill_n(slots, count, 0);
  for (int left = finder.threshold_count; left > 0; left /= 2) {
    const int step = (left + 1) / 2;
    const T* probes = finder.thresholds + (step - 1);
    for (int i = 0; i < count; ++i) slots[i] += step * int{values[i] >= probes[slots[i]]};
  }
  if constexpr (std::floating_point<T>) {
    for (int i = 0; i < count; ++i) slots[i] = std::isnan(values[i]) ? finder.bins + 2 : slots[i];
  }
}

template <sample T>
void find_by_method(const slot_finder<T> finder, const T* values, int count,
                    int* __restrict slots) {
  if (finder.method == slot_method::search) return search_slots(finder, values, count, slots);
  if (finder.method == slot_method::scale) {
    return estimate_slots(finder, finder.wide, values, count, slots);
  }
  if constexpr (std::integral<T>) {
    for (int i = 0; i < count; ++i) slots[i] = finder.by_shift(values[i]);
  } else if constexpr (std::same_as<T, float>) {
    estimate_slots(finder, finder.narrow, values, count, slots);
  }
}

}  // namespace

template <sample T>
void find_slots(const slot_finder<T>& finder, const T* values, int count, int* slots) {
  vectorised([&] { find_by_method(finder, values, count, slots); });
}

#define SKERRY_INSTANTIATE(T) template void find_slots(const slot_finder<T>&, const T*, int, int*);
SKERRY_FOR_EACH_SAMPLE(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
