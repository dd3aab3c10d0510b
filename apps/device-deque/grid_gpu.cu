#include "backend/gpu_loops.cuh"
#include "device-deque/grid.hpp"
#include "device-deque/rounds.hpp"

namespace skerry::device_deque {
namespace {

using detail::thread_in_grid;

// A kernel for each kind of storage, so that the compiler knows which memory it addresses.
__global__ void __launch_bounds__(most_block_size, 1) local_kernel(grid job) {
  job.results[thread_in_grid()] = run_in_own_slots(job.work, threadIdx.x);
}

__global__ void __launch_bounds__(most_block_size, 1) shared_kernel(grid job) {
  extern __shared__ std::uint32_t shared_slots[];
  job.results[thread_in_grid()] =
      run_in_block_slots(job.work, threadIdx.x, shared_slots, job.order);
}

__global__ void __launch_bounds__(most_block_size, 1) global_kernel(grid job) {
  std::uint32_t* const slots = job.slots + blockIdx.x * job.work.slots_per_block();
  job.results[thread_in_grid()] = run_in_block_slots(job.work, threadIdx.x, slots, job.order);
}

int shared_bytes(const gpu& device, const workload& work) {
  const std::size_t most_bytes = detail::state_of(device)->shared_bytes_per_block;
  const std::size_t most_capacity = most_bytes / sizeof(std::uint32_t) / work.block_size;
  if (work.capacity > most_capacity) {
    throw out_of_memory("shared storage holds a capacity of at most " +
                        std::to_string(most_capacity) + " on this GPU, with a block size of " +
                        std::to_string(work.block_size));
  }
  return static_cast<int>(work.slots_per_block() * sizeof(std::uint32_t));
}

}  // namespace

void run_grid(const gpu& device, const grid& job) {
  detail::geometry shape{job.work.blocks, static_cast<int>(job.work.block_size)};
  switch (job.kind) {
    case storage::local:
      return detail::launch(device, local_kernel, shape, job);
    case storage::shared:
      shape.shared_bytes = shared_bytes(device, job.work);
      return detail::launch(device, shared_kernel, shape, job);
    case storage::global:
      return detail::launch(device, global_kernel, shape, job);
  }
}

}  // namespace skerry::device_deque
