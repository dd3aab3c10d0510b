// Unordered atomic access to plain memory, for the host or for the device's global memory.
//
// Lock-free code takes this type as a template parameter, so that tests can put in its place one
// that switches threads before each access.
#pragma once

#include "backend/compiler.hpp"

#include <atomic>
#include <cstdint>

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

// The 64-bit integer that CUDA's atomic functions are declared for.
using counter = unsigned long long;

// Each read-modify-write returns the value that it found, which is never stale.
struct relaxed_atomics {
#ifdef __CUDACC__
  // Served from the multiprocessor's L1, so it may return any value that the word has held during
  // this kernel. Going to L2 instead would queue the whole device behind each popular word.
  template <class T>
  __device__ static T load(const T* word) {
    return __ldca(word);
  }
  // Served from L2, so it sees what other multiprocessors have written.
  template <class T>
  __device__ static T load_fresh(const T* word) {
    return __ldcg(word);
  }
  template <class T>
  __device__ static void store(T* word, T value) {
    __stwb(word, value);
  }
  template <class T>
  __device__ static T compare_exchange(T* word, T expected, T desired) {
    if constexpr (sizeof(T) == sizeof(counter)) {
      return atomicCAS(reinterpret_cast<counter*>(word), expected, desired);
    } else {
      return atomicCAS(word, expected, desired);
    }
  }
  template <class T>
  __device__ static T exchange(T* word, T value) {
    return atomicExch(word, value);
  }
  template <class T>
  __device__ static T fetch_add(T* word, T value) {
    return atomicAdd(word, value);
  }
  template <class T>
  __device__ static T fetch_or(T* word, T value) {
    return atomicOr(word, value);
  }
  template <class T>
  __device__ static T fetch_min(T* word, T value) {
    return atomicMin(word, value);
  }
#else
  template <class T>
  static T load(const T* word) {
    return std::atomic_ref(*const_cast<T*>(word)).load(std::memory_order_relaxed);
  }
  template <class T>
  static T load_fresh(const T* word) {
    return load(word);
  }
  template <class T>
  static void store(T* word, T value) {
    std::atomic_ref(*word).store(value, std::memory_order_relaxed);
  }
  template <class T>
  static T compare_exchange(T* word, T expected, T desired) {
    std::atomic_ref(*word).compare_exchange_strong(expected, desired, std::memory_order_relaxed);
    return expected;
  }
  template <class T>
  static T exchange(T* word, T value) {
    return std::atomic_ref(*word).exchange(value, std::memory_order_relaxed);
  }
  template <class T>
  static T fetch_add(T* word, T value) {
    return std::atomic_ref(*word).fetch_add(value, std::memory_order_relaxed);
  }
  template <class T>
  static T fetch_or(T* word, T value) {
    return std::atomic_ref(*word).fetch_or(value, std::memory_order_relaxed);
  }
  template <class T>
  static T fetch_min(T* word, T value) {
    T found = load(word);
    while (value < found &&
           !std::atomic_ref(*word).compare_exchange_weak(found, value, std::memory_order_relaxed)) {
    }
    return found;
  }
#endif
};

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
