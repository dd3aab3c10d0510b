// The threads of the `cpu` back end, and the limits that it reads.
#include "backend/cpu_loops.hpp"
#include "backend/machine_limits.hpp"
#include "support/files.hpp"
#if SKERRY_HAS_CUDA
#include "backend/gpu_state.hpp"
#endif

#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <thread>

namespace skerry::test {
namespace {

TEST(thread_team, runs_each_task_once_for_several_callers_and_inside_tasks) {
  std::vector<std::jthread> callers;
  for (const int threads : {2, 3, 17}) {
    callers.emplace_back([threads] {
      for (int tasks = 0; tasks < 300; ++tasks) {
        std::vector<int> runs(2 * tasks);
        detail::for_each_task(cpu(threads), tasks, [&](std::int64_t task) {
          detail::for_each_task(cpu(2), 2, [&](std::int64_t half) { ++runs[2 * task + half]; });
        });
        EXPECT_EQ(runs, std::vector(2 * tasks, 1));
      }
    });
  }
}

TEST(thread_team, wakes_helpers_that_have_gone_to_sleep) {
  for (int round = 0; round < 3; ++round) {
    std::latch all_started(4);
    std::atomic<int> finished = 0;
    detail::for_each_task(cpu(4), 4, [&](std::int64_t /*task*/) {
      all_started.arrive_and_wait();
      ++finished;
    });
    EXPECT_EQ(finished, 4);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

TEST(thread_team, throws_once_every_task_has_run) {
  std::atomic<int> runs = 0;
  const auto fail_at_5 = [&](std::int64_t task) {
    ++runs;
    if (task == 5) throw std::range_error("five");
  };
  EXPECT_THROW(detail::for_each_task(cpu(3), 100, fail_at_5), std::range_error);
  EXPECT_EQ(runs, 100);
  EXPECT_NO_THROW(detail::for_each_task(cpu(3), 5, fail_at_5));
}

detail::cgroup_limits limits_of(const std::map<std::string, std::string>& files) {
  const scratch_folder root;
  for (const auto& [name, text] : files) {
    create_directories((root.path() / name).parent_path());
    std::ignore = root.write(name, text);
  }
  return detail::read_cgroup_limits(root.path());
}

TEST(cgroup_limits, are_the_tightest_of_a_group_and_its_ancestors) {
  const auto [cores, memory] = limits_of({{"proc/self/cgroup", "0::/job/step\n"},
                                          {"sys/fs/cgroup/job/cpu.max", "250000 100000\n"},
                                          {"sys/fs/cgroup/job/memory.max", "9000\n"},
                                          {"sys/fs/cgroup/job/step/cpu.max", "max 100000\n"},
                                          {"sys/fs/cgroup/job/step/memory.max", "4000\n"}});
  EXPECT_EQ(cores, 3);
  EXPECT_EQ(memory, 4000U);
}

TEST(cgroup_limits, of_version_1_are_found_at_the_top_of_a_containers_mount) {
  const auto [cores, memory] =
      limits_of({{"proc/self/cgroup", "5:cpu,cpuacct:/docker/1f\n4:memory:/docker/1f\n"},
                 {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n"},
                 {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"},
                 {"sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n"}});
  EXPECT_EQ(cores, 1);
  EXPECT_EQ(memory, 7000U);
}

TEST(cgroup_limits, that_are_not_set_are_none) {
  const auto [cores, memory] = limits_of({{"proc/self/cgroup", "1:cpu:/\n0::/\n"},
                                          {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
                                          {"sys/fs/cgroup/memory.max", "max\n"}});
  EXPECT_FALSE(cores);
  EXPECT_FALSE(memory);
}

#if SKERRY_HAS_CUDA
TEST(device_code, that_the_driver_cannot_compile_is_lacking) {
  for (const int status : {209, 221, 222, 223})
    EXPECT_TRUE(detail::lacks_code(cudaError_t(status)));
  EXPECT_FALSE(detail::lacks_code(cudaErrorMemoryAllocation));
}
#endif

}  // namespace
}  // namespace skerry::test
