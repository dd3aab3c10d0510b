// The four textbook strategies, from the plainest up.
#include "histogram/methods.cuh"

namespace skerry::detail {
namespace {

constexpr int blocks_per_multiprocessor = 8;
constexpr int least_share = 16 * default_block_size;
// Slots that do not fit in this much go straight to the totals.
constexpr int private_bytes = 24 << 10;

// Each thread walks a contiguous part, so a warp's loads are far apart.
template <sample T, class Tally>
__global__ void add_by_block_partition(batch<T, Tally> work) {
  const std::int64_t share = divide_up(work.size, threads_in_grid());
  const std::int64_t first = thread_in_grid() * share;
  for (std::int64_t i = first; i < min(first + share, work.size); ++i) {
    work.tally.add(work.finder(work.values[i]), work.tally.of(i));
  }
}

// Neighbouring threads take neighbouring values, so a warp's loads are coalesced.
template <sample T, class Tally>
__global__ void add_interleaved(batch<T, Tally> work) {
  for (std::int64_t i = thread_in_grid(); i < work.size; i += threads_in_grid()) {
    work.tally.add(work.finder(work.values[i]), work.tally.of(i));
  }
}

// Calls `walk(add)`, where `add(slot, amount)` goes to the block's own copy of the slots.
template <class Tally, class Walk>
__device__ void with_private_slots(int slots, const Tally& tally, const Walk& walk) {
  using amount = Tally::amount;
  constexpr int capacity = private_bytes / sizeof(amount);
  __shared__ amount own[capacity];
  const int held = min(slots, capacity);
  for (int slot = threadIdx.x; slot < held; slot += default_block_size) own[slot] = 0;
  __syncthreads();
  walk([&](int slot, amount sum) {
    if (slot < held) {
      atomicAdd(own + slot, sum);
    } else {
      tally.add(slot, sum);
    }
  });
  __syncthreads();
  for (int slot = threadIdx.x; slot < held; slot += default_block_size) {
    if (own[slot] != 0) tally.add(slot, own[slot]);
  }
}

template <sample T, class Tally>
__global__ void add_privatized(batch<T, Tally> work) {
  with_private_slots(work.finder.slots(), work.tally, [&](const auto& add) {
    for (std::int64_t i = thread_in_grid(); i < work.size; i += threads_in_grid()) {
      add(work.finder(work.values[i]), work.tally.of(i));
    }
  });
}

template <sample T, class Tally>
__global__ void add_aggregated(batch<T, Tally> work) {
  with_private_slots(work.finder.slots(), work.tally,
                     [&](const auto& add) { add_runs(work, add); });
}

}  // namespace

template <sample T, class Tally>
void add_classically(const gpu& device, histogram_strategy strategy, const batch<T, Tally>& work) {
  using enum histogram_strategy;
  const auto kernel = strategy == block         ? add_by_block_partition<T, Tally>
                      : strategy == interleaved ? add_interleaved<T, Tally>
                      : strategy == privatized  ? add_privatized<T, Tally>
                                                : add_aggregated<T, Tally>;
  launch(device, kernel, {blocks_for(device, work.size, blocks_per_multiprocessor, least_share)},
         work);
}

#define SKERRY_INSTANTIATE(T)                                                               \
  template void add_classically(const gpu&, histogram_strategy, const batch<T, counting>&); \
  template void add_classically(const gpu&, histogram_strategy, const batch<T, weighing>&);
SKERRY_FOR_EACH_SAMPLE(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
