#include "backend/cpu_loops.hpp"
#include "device-deque/grid.hpp"
#include "device-deque/rounds.hpp"

namespace skerry::device_deque {

void run_grid(const cpu& host, const grid& job) {
  const workload& work = job.work;
  detail::for_each_task(host, work.blocks, [&](std::int64_t block) {
    array<std::uint32_t, cpu> shared;
    if (job.kind == storage::shared) shared = {host, work.slots_per_block()};
    std::uint32_t* const slots =
        job.kind == storage::global ? job.slots + block * work.slots_per_block() : shared.data();
    for (std::uint32_t thread = 0; thread < work.block_size; ++thread) {
      job.results[block * work.block_size + thread] =
          job.kind == storage::local ? run_in_own_slots(work, thread)
                                     : run_in_block_slots(work, thread, slots, job.order);
    }
  });
}

}  // namespace skerry::device_deque
