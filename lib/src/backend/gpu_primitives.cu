#include "backend/primitives.hpp"

#include "backend/gpu_state.hpp"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

namespace skerry::detail {
namespace {

// A CUB algorithm is called twice: to learn how much scratch memory it needs, and to run.
template <class Algorithm>
void run_with_scratch(const gpu& on, const char* doing, const Algorithm& algorithm) {
  const device_scope scope(on);
  std::size_t bytes = 0;
  check(algorithm(nullptr, bytes), doing);
  array<std::byte, gpu> scratch(on, bytes);
  check(algorithm(scratch.data(), bytes), doing);
}

}  // namespace

void sort_by_key(const gpu& on, array<std::uint64_t, gpu>& keys, array<std::int64_t, gpu>& payload,
                 int bits) {
  if (keys.empty() || bits == 0) return;
  array<std::uint64_t, gpu> other_keys(on, keys.size());
  array<std::int64_t, gpu> other_payload(on, payload.size());
  cub::DoubleBuffer key_buffers(keys.data(), other_keys.data());
  cub::DoubleBuffer payload_buffers(payload.data(), other_payload.data());
  run_with_scratch(on, "sorting", [&](void* scratch, std::size_t& bytes) {
    return payload.empty()
               ? cub::DeviceRadixSort::SortKeys(scratch, bytes, key_buffers, keys.size(), 0, bits,
                                                on.stream())
               : cub::DeviceRadixSort::SortPairs(scratch, bytes, key_buffers, payload_buffers,
                                                 keys.size(), 0, bits, on.stream());
  });
  if (key_buffers.Current() != keys.data()) keys = std::move(other_keys);
  if (payload_buffers.Current() != payload.data()) payload = std::move(other_payload);
}

void exclusive_sum(const gpu& on, view<std::int64_t, gpu> items) {
  if (items.empty()) return;
  run_with_scratch(on, "summing", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, items.data(), items.size(), on.stream());
  });
}

}  // namespace skerry::detail
