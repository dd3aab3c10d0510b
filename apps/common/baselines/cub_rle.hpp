// CUB's run-length encoding and decoding, of bytes or 32-bit keys, to time beside Skerry's.
#pragma once

#include <skerry/rle.hpp>

#include <functional>
#include <limits>

namespace skerry::baselines {

// CUB's encoder counts in an `int`.
inline constexpr std::size_t cub_rle_most_items = std::numeric_limits<int>::max();

#if SKERRY_HAS_CUDA

// Each allocates what CUB needs, and returns a function that queues the work and nothing else.

// `cub::DeviceRunLengthEncode::Encode`. The outputs must have room for every run, and `count` for
// one item.
template <class T>
std::function<void()> prepare_cub_encode(const gpu& on, view<const T, gpu> items,
                                         view<T, gpu> symbols, view<std::uint32_t, gpu> lengths,
                                         view<int, gpu> count);

// `cub::DeviceCopy::Batched`, from offsets that are summed here. The runs must fill `items`.
template <class T>
std::function<void()> prepare_cub_decode(const gpu& on, runs_view<T, gpu> encoded,
                                         view<T, gpu> items);

#endif

}  // namespace skerry::baselines
