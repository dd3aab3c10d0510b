// One run of the workload's grid on each back end.
#pragma once

#include "device-deque/workload.hpp"

namespace skerry::device_deque {

// The pointers are to memory of the back end.
struct grid {
  workload work;
  storage kind;
  layout order;
  // For global storage: the slots of each block in turn.
  std::uint32_t* slots;
  thread_result* results;
};

// A core takes a block at a time, and runs its threads one after another.
void run_grid(const cpu& host, const grid& job);

#if SKERRY_HAS_CUDA
// Does not wait. Throws `out_of_memory` when a block's slots do not fit in its shared memory.
void run_grid(const gpu& device, const grid& job);
#endif

}  // namespace skerry::device_deque
