#include <skerry/detail/timing.hpp>

#if SKERRY_HAS_CUDA
#include "backend/gpu_state.hpp"
#endif

#include <algorithm>
#include <chrono>

namespace skerry::detail {

std::vector<double> time_runs(const cpu& /*host*/, int runs, const std::function<void()>& work) {
  using clock = std::chrono::steady_clock;
  std::vector<double> times;
  for (int run = 0; run < runs; ++run) {
    const auto start = clock::now();
    work();
    times.push_back(std::chrono::duration<double, std::milli>(clock::now() - start).count());
  }
  return times;
}

#if SKERRY_HAS_CUDA

std::vector<double> time_runs(const gpu& device, int runs, const std::function<void()>& work) {
  // The host queues this many runs ahead of the device before it reads their times.
  constexpr int runs_per_batch = 256;
  constexpr const char* doing = "timing";
  const device_scope scope(device);

  std::vector<std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>> marks;
  for (int i = 0; i <= std::min(runs, runs_per_batch); ++i) {
    cudaEvent_t mark = nullptr;
    check(cudaEventCreate(&mark), doing);
    marks.emplace_back(mark, &cudaEventDestroy);
  }

  std::vector<double> times;
  for (int left = runs; left > 0; left -= runs_per_batch) {
    const int batch = std::min(left, runs_per_batch);
    check(cudaEventRecord(marks[0].get(), device.stream()), doing);
    for (int run = 1; run <= batch; ++run) {
      work();
      check(cudaEventRecord(marks[run].get(), device.stream()), doing);
    }
    device.synchronize();
    for (int run = 1; run <= batch; ++run) {
      float milliseconds = 0;
      check(cudaEventElapsedTime(&milliseconds, marks[run - 1].get(), marks[run].get()), doing);
      times.push_back(milliseconds);
    }
  }
  return times;
}

#endif

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace skerry::detail
