// What one thread of the workload does, on the host or the device.
#pragma once

#include <skerry/deque.hpp>

#include "backend/compiler.hpp"
#include "device-deque/workload.hpp"

// A few threads cannot hide the latency of a load behind each other, so each keeps many in flight.
#ifdef __CUDACC__
#define SKERRY_UNROLL_PAIRS _Pragma("unroll 8")
#else
#define SKERRY_UNROLL_PAIRS
#endif

namespace skerry::device_deque {
inline namespace SKERRY_COMPILER {

using queue = deque<std::uint32_t>;

SKERRY_PORTABLE inline void fill(queue& items, std::uint32_t thread) {
  SKERRY_UNROLL_PAIRS
  for (std::uint32_t m = 0; m < items.capacity() / 2; ++m) {
    items.push_front(thread + m);
    items.push_back(thread + m);
  }
}

SKERRY_PORTABLE inline std::uint32_t drain(queue& items) {
  std::uint32_t digest = 0;
  SKERRY_UNROLL_PAIRS
  for (std::uint32_t m = 0; m < items.capacity() / 2; ++m) {
    digest = digest * digest_multiplier + items.pop_front();
    digest = digest * digest_multiplier + items.pop_back();
  }
  return digest;
}

// `thread` is the index in the block.
SKERRY_PORTABLE inline thread_result run_rounds(queue items, std::uint32_t thread,
                                                std::uint32_t rounds) {
  std::uint64_t checksum = 0;
  for (std::uint32_t round = 0; round < rounds; ++round) {
    fill(items, thread);
    checksum += drain(items);
  }
  fill(items, thread);
  // An odd capacity has a slot left, which gives even a capacity of 1 a front.
  if (!items.full()) items.push_back(thread + items.capacity() / 2);
  return {checksum, items.front()};
}

SKERRY_PORTABLE inline thread_result run_in_own_slots(const workload& work, std::uint32_t thread) {
  std::uint32_t slots[most_local_capacity];
  return run_rounds(queue(slots, work.capacity), thread, work.rounds);
}

// The layouts run the same instructions, and differ only in the addresses.
SKERRY_PORTABLE inline thread_result run_in_block_slots(const workload& work, std::uint32_t thread,
                                                        std::uint32_t* slots, layout order) {
  const bool interleaved = order == layout::interleaved;
  const std::size_t first = interleaved ? thread : std::size_t{thread} * work.capacity;
  const std::uint32_t stride = interleaved ? work.block_size : 1;
  return run_rounds(queue(slots + first, work.capacity, stride), thread, work.rounds);
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::device_deque
