// Times work on a back end by that back end's own clock.
#pragma once

#include <skerry/backend.hpp>

#include <functional>
#include <vector>

namespace skerry::detail {

// Calls `work` `runs` times, back to back, and returns the milliseconds that each took. Waits.
std::vector<double> time_runs(const cpu& host, int runs, const std::function<void()>& work);
#if SKERRY_HAS_CUDA
std::vector<double> time_runs(const gpu& device, int runs, const std::function<void()>& work);
#endif

// The middle of a non-empty list, or the mean of the middle two.
double median(std::vector<double> values);

}  // namespace skerry::detail
