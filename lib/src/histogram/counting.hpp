// What each back end supplies to histograms. Each adds to an amount for every slot of the finder,
// whose thresholds are in the back end's memory, and does not wait.
#pragma once

#include "histogram/slots.hpp"

namespace skerry::detail {

template <sample T>
void count_values(const cpu& host, histogram_strategy strategy, const slot_finder<T>& finder,
                  view<const T, cpu> values, std::uint64_t* counts);
template <sample T>
void sum_weights(const cpu& host, histogram_strategy strategy, const slot_finder<T>& finder,
                 view<const T, cpu> values, const double* weights, double* sums);

#if SKERRY_HAS_CUDA
template <sample T>
void count_values(const gpu& device, histogram_strategy strategy, const slot_finder<T>& finder,
                  view<const T, gpu> values, std::uint64_t* counts);
template <sample T>
void sum_weights(const gpu& device, histogram_strategy strategy, const slot_finder<T>& finder,
                 view<const T, gpu> values, const double* weights, double* sums);
#endif

}  // namespace skerry::detail
