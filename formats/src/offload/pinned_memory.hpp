// Host memory that the device reads and writes directly, at six times the rate of any other.
#pragma once

#include "backend/gpu_state.hpp"

#include <algorithm>
#include <memory_resource>

namespace skerry::detail {

// Pinning is slow, so it hands out one block of `usual_bytes` again and again, for any request that
// fits while the block is free.
class pinned_memory final : public std::pmr::memory_resource {
 public:
  pinned_memory(int device, std::size_t usual_bytes) : device_(device), usual_bytes_(usual_bytes) {}

 private:
  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    if (spare_ && bytes <= usual_bytes_) return spare_.release();
    const device_scope scope(device_);
    void* pointer = nullptr;
    check(cudaHostAlloc(&pointer, std::max(bytes, usual_bytes_), cudaHostAllocDefault),
          "pinning a buffer");
    return pointer;
  }
  void do_deallocate(void* pointer, std::size_t /*bytes*/, std::size_t /*alignment*/) override {
    const device_scope scope(device_);
    spare_.reset(pointer);
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }

  int device_;
  std::size_t usual_bytes_;
  std::unique_ptr<void, decltype(&cudaFreeHost)> spare_{nullptr, &cudaFreeHost};
};

}  // namespace skerry::detail
