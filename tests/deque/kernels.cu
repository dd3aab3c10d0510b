#include "deque/script.hpp"

namespace skerry::test {
namespace {

__device__ std::uint32_t thread_in_grid() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ void copy_as_block(const item* from, std::uint32_t count, item* to) {
  __syncthreads();
  for (std::uint32_t i = threadIdx.x; i < count; i += blockDim.x) to[i] = from[i];
  __syncthreads();
}

__global__ void play_in_local(trial job) {
  item* const image = job.slots + thread_in_grid() * local_slots;
  item slots[local_slots];
  for (std::uint32_t i = 0; i < local_slots; ++i) slots[i] = image[i];
  play(job, thread_in_grid(), slots);
  for (std::uint32_t i = 0; i < local_slots; ++i) image[i] = slots[i];
}

__global__ void play_in_shared(trial job) {
  extern __shared__ item shared_slots[];
  item* const image = job.slots + blockIdx.x * job.block_slots;
  copy_as_block(image, job.block_slots, shared_slots);
  play(job, thread_in_grid(), shared_slots + threadIdx.x * job.thread_distance);
  copy_as_block(shared_slots, job.block_slots, image);
}

__global__ void play_in_global(trial job) {
  play(job, thread_in_grid(),
       job.slots + blockIdx.x * job.block_slots + threadIdx.x * job.thread_distance);
}

}  // namespace

void play_on_device(CUstream_st* stream, const trial& job) {
  if (job.memory == memory_kind::local) {
    play_in_local<<<job.blocks, job.block_size, 0, stream>>>(job);
  } else if (job.memory == memory_kind::shared) {
    play_in_shared<<<job.blocks, job.block_size, job.block_slots * sizeof(item), stream>>>(job);
  } else {
    play_in_global<<<job.blocks, job.block_size, 0, stream>>>(job);
  }
}

}  // namespace skerry::test
