// Chooses how the device adds a batch.
#include "histogram/counting.hpp"
#include "histogram/methods.cuh"

namespace skerry::detail {
namespace {

// With fewer values, clearing and merging buckets costs more than atomics on the totals.
constexpr std::int64_t least_for_buckets = std::int64_t{1} << 22;

template <sample T, class Tally>
void add_batch(const gpu& device, histogram_strategy strategy, const batch<T, Tally>& work) {
  if (strategy != histogram_strategy::automatic) return add_classically(device, strategy, work);
  if (add_in_columns(device, work)) return;
  if constexpr (std::same_as<Tally, counting> && sizeof(T) > 1) {
    if (work.size >= least_for_buckets && count_in_buckets(device, work)) return;
  }
  add_through_cache(device, work);
}

template <sample T, class Tally>
void add_batches(const gpu& device, histogram_strategy strategy, const slot_finder<T>& finder,
                 view<const T, gpu> values, Tally tally) {
  for (std::int64_t first = 0; first < std::ssize(values); first += max_batch_values<T>) {
    const std::int64_t size = std::min(std::ssize(values) - first, max_batch_values<T>);
    add_batch(device, strategy, batch<T, Tally>{values.data() + first, size, finder, tally});
    if constexpr (std::same_as<Tally, weighing>) tally.weights += size;
  }
}

}  // namespace

template <sample T>
void count_values(const gpu& device, histogram_strategy strategy, const slot_finder<T>& finder,
                  view<const T, gpu> values, std::uint64_t* counts) {
  add_batches(device, strategy, finder, values, counting{reinterpret_cast<counter*>(counts)});
}

template <sample T>
void sum_weights(const gpu& device, histogram_strategy strategy, const slot_finder<T>& finder,
                 view<const T, gpu> values, const double* weights, double* sums) {
  add_batches(device, strategy, finder, values, weighing{sums, weights});
}

#define SKERRY_INSTANTIATE(T)                                                       \
  template void count_values(const gpu&, histogram_strategy, const slot_finder<T>&, \
                             view<const T, gpu>, std::uint64_t*);                   \
  template void sum_weights(const gpu&, histogram_strategy, const slot_finder<T>&,  \
                            view<const T, gpu>, const double*, double*);
SKERRY_FOR_EACH_SAMPLE(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
