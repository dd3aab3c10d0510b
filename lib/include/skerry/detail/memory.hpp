// Untyped memory on each back end, beneath `array`.
#pragma once

#include <skerry/backend.hpp>

#include <cstddef>
#include <memory>

namespace skerry::detail {

template <backend B>
struct release;

template <backend B>
using memory = std::unique_ptr<void, release<B>>;

template <>
struct release<cpu> {
  void operator()(void* pointer) const noexcept;
};

memory<cpu> allocate(const cpu& host, std::size_t count, std::size_t item_bytes);
void copy_bytes(const cpu& host, const void* from, void* to, std::size_t bytes);

#if SKERRY_HAS_CUDA

template <>
struct release<gpu> {
  std::shared_ptr<gpu_state> state;
  void operator()(void* pointer) const noexcept;
};

memory<gpu> allocate(const gpu& device, std::size_t count, std::size_t item_bytes);
// Queues a copy; either side may be host memory.
void copy_bytes(const gpu& device, const void* from, void* to, std::size_t bytes);

#endif

}  // namespace skerry::detail
