// Atomics on the totals, for slots too many for anything better. Atomics on one word queue up, so
// each block keeps the first slots that it meets in shared memory: any popular one is among them.
#include "histogram/methods.cuh"

namespace skerry::detail {
namespace {

constexpr int block_size = 1024;
constexpr int blocks_per_multiprocessor = 2;
constexpr int set_bits = 10;
// With two entries a set, a popular slot is seldom shut out by one that came first by chance.
constexpr int ways = 2;
constexpr int entries = ways << set_bits;
constexpr int vacant = -1;

__device__ int first_entry_for(int slot) {
  constexpr unsigned golden_ratio = 0x9e3779b9;
  return static_cast<int>((static_cast<unsigned>(slot) * golden_ratio) >> (32 - set_bits)) * ways;
}

template <sample T, class Tally>
__global__ void __launch_bounds__(block_size) add_cached(batch<T, Tally> work) {
  __shared__ int owners[entries];
  __shared__ typename Tally::amount sums[entries];
  for (int entry = threadIdx.x; entry < entries; entry += block_size) {
    owners[entry] = vacant;
    sums[entry] = 0;
  }
  __syncthreads();

  add_runs(work, [&](int slot, typename Tally::amount amount) {
    const int first = first_entry_for(slot);
    for (int entry = first; entry < first + ways; ++entry) {
      const int owner = atomicCAS(owners + entry, vacant, slot);
      if (owner != vacant && owner != slot) continue;
      atomicAdd(sums + entry, amount);
      return;
    }
    work.tally.add(slot, amount);
  });
  __syncthreads();

  for (int entry = threadIdx.x; entry < entries; entry += block_size) {
    if (owners[entry] != vacant) work.tally.add(owners[entry], sums[entry]);
  }
}

}  // namespace

template <sample T, class Tally>
void add_through_cache(const gpu& device, const batch<T, Tally>& work) {
  launch(device, add_cached<T, Tally>,
         {blocks_for(device, work.size, blocks_per_multiprocessor, 2 * entries), block_size}, work);
}

#define SKERRY_INSTANTIATE(T)                                             \
  template void add_through_cache(const gpu&, const batch<T, counting>&); \
  template void add_through_cache(const gpu&, const batch<T, weighing>&);
SKERRY_FOR_EACH_SAMPLE(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
