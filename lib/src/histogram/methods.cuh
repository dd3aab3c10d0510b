// The ways in which the device adds a batch of values to their slots.
#pragma once

#include "backend/atomics.hpp"
#include "backend/gpu_packets.cuh"
#include "histogram/slots.hpp"

namespace skerry::detail {

// A block can count a batch in 32 bits, and buckets hold one in about half a GB.
template <sample T>
inline constexpr std::int64_t max_batch_values = std::int64_t{1} << (sizeof(T) == 1 ? 31 : 28);

// What a value adds, in the type that a block sums it in, and the totals that those sums go to.
struct counting {
  using amount = unsigned;
  counter* totals;

  __device__ static amount of(std::int64_t /*value*/) { return 1; }
  __device__ void add(int slot, amount sum) const { atomicAdd(totals + slot, counter{sum}); }
};

struct weighing {
  using amount = double;
  double* totals;
  const double* weights;

  [[nodiscard]] __device__ amount of(std::int64_t value) const { return __ldg(weights + value); }
  __device__ void add(int slot, amount sum) const { atomicAdd(totals + slot, sum); }
};

template <sample T, class Tally>
struct batch {
  const T* values;
  std::int64_t size;
  slot_finder<T> finder;
  Tally tally;
};

// Threads take values in turn. Each sums a run of its values that share a slot, and calls
// `add(slot, sum)` when the run ends.
template <sample T, class Tally, class Add>
__device__ void add_runs(const batch<T, Tally>& work, const Add& add) {
  int run_slot = 0;
  typename Tally::amount run = 0;
  for (std::int64_t i = thread_in_grid(); i < work.size; i += threads_in_grid()) {
    const int slot = work.finder(work.values[i]);
    if (slot != run_slot) {
      if (run != 0) add(run_slot, run);
      run_slot = slot;
      run = 0;
    }
    run += work.tally.of(i);
  }
  if (run != 0) add(run_slot, run);
}

// As many blocks as stay resident, or fewer if they would take less than `least_share` each.
inline std::int64_t blocks_for(const gpu& device, std::int64_t values, int per_multiprocessor,
                               std::int64_t least_share) {
  return std::min<std::int64_t>(divide_up(values, least_share),
                                state_of(device)->multiprocessors * per_multiprocessor);
}

// One of the four strategies that are asked for by name.
template <sample T, class Tally>
void add_classically(const gpu& device, histogram_strategy strategy, const batch<T, Tally>& work);

// For slots that fit in shared memory. Returns false, having done nothing, if they do not.
template <sample T, class Tally>
bool add_in_columns(const gpu& device, const batch<T, Tally>& work);

// For up to millions of slots. Returns false, having done nothing, for more.
template <sample T>
bool count_in_buckets(const gpu& device, const batch<T, counting>& work);

// For any batch.
template <sample T, class Tally>
void add_through_cache(const gpu& device, const batch<T, Tally>& work);

}  // namespace skerry::detail
