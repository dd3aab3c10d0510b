// What lets one definition be compiled for the host by the C++ compiler and for the device by nvcc.
#pragma once

#include <cstdint>

// SKERRY_PORTABLE marks a function or lambda that runs wherever the file is compiled for. Such
// definitions differ between the compilers, so they live in `inline namespace SKERRY_COMPILER`.
#ifdef __CUDACC__
#define SKERRY_PORTABLE __device__
#define SKERRY_COMPILER for_device
#else
#define SKERRY_PORTABLE
#define SKERRY_COMPILER for_host
#endif

namespace skerry::detail {

// The bits in a word of a bitmap.
inline constexpr int word_bits = 32;

// How many items a thread of a GPU takes when one would take less time to run than it does to
// start.
inline constexpr int light_items = 4;

constexpr std::int64_t divide_up(std::int64_t count, std::int64_t divisor) {
  return (count + divisor - 1) / divisor;
}

}  // namespace skerry::detail
