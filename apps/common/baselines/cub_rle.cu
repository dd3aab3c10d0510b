#include "cub_rle.hpp"

#include "backend/gpu_loops.cuh"

#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <cub/device/device_copy.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>

#include <memory>

namespace skerry::baselines {
namespace {

using run_offset = std::uint32_t;

// `algorithm(scratch, bytes)` is called now to size its scratch memory, and by the result to run.
template <class Algorithm>
std::function<void()> with_scratch(const gpu& on, const Algorithm& algorithm) {
  constexpr const char* doing = "running CUB";
  const detail::device_scope sizing_scope(on);
  std::size_t needed = 0;
  detail::check(algorithm(nullptr, needed), doing);
  const auto scratch = std::make_shared<array<std::byte, gpu>>(on, needed);
  return [=] {
    const detail::device_scope scope(on);
    std::size_t bytes = scratch->size();
    detail::check(algorithm(scratch->data(), bytes), doing);
  };
}

int checked_count(std::size_t items) {
  if (items > cub_rle_most_items) throw input_error("CUB takes at most 2^31 - 1 items");
  return static_cast<int>(items);
}

template <class T>
struct source_of_run {
  const T* symbols;
  __host__ __device__ thrust::constant_iterator<T> operator()(run_offset run) const {
    return thrust::constant_iterator<T>(symbols[run]);
  }
};

template <class T>
struct place_of_run {
  T* items;
  const run_offset* offsets;
  __host__ __device__ T* operator()(run_offset run) const { return items + offsets[run]; }
};

struct length_of_run {
  const run_offset* offsets;
  __host__ __device__ run_offset operator()(run_offset run) const {
    return offsets[run + 1] - offsets[run];
  }
};

template <class Function>
auto for_each_run(Function function) {
  return thrust::make_transform_iterator(thrust::counting_iterator<run_offset>(0), function);
}

}  // namespace

template <class T>
std::function<void()> prepare_cub_encode(const gpu& on, view<const T, gpu> items,
                                         view<T, gpu> symbols, view<std::uint32_t, gpu> lengths,
                                         view<int, gpu> count) {
  const int size = checked_count(items.size());
  detail::clear(on, count.data(), 1);
  return with_scratch(on, [=](void* scratch, std::size_t& bytes) {
    return cub::DeviceRunLengthEncode::Encode(scratch, bytes, items.data(), symbols.data(),
                                              lengths.data(), count.data(), size, on.stream());
  });
}

template <class T>
std::function<void()> prepare_cub_decode(const gpu& on, runs_view<T, gpu> encoded,
                                         view<T, gpu> items) {
  checked_count(items.size());
  const int count = checked_count(encoded.lengths.size());
  const auto offsets = std::make_shared<array<run_offset, gpu>>(on, encoded.lengths.size() + 1);
  detail::clear(on, offsets->data(), 1);
  with_scratch(on, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(scratch, bytes, encoded.lengths.data(),
                                         offsets->data() + 1, count, on.stream());
  })();
  return with_scratch(on, [=](void* scratch, std::size_t& bytes) {
    return cub::DeviceCopy::Batched(
        scratch, bytes, for_each_run(source_of_run<T>{encoded.symbols.data()}),
        for_each_run(place_of_run<T>{items.data(), offsets->data()}),
        for_each_run(length_of_run{offsets->data()}), count, on.stream());
  });
}

#define SKERRY_INSTANTIATE(T)                                                                     \
  template std::function<void()> prepare_cub_encode(const gpu&, view<const T, gpu>, view<T, gpu>, \
                                                    view<std::uint32_t, gpu>, view<int, gpu>);    \
  template std::function<void()> prepare_cub_decode(const gpu&, runs_view<T, gpu>, view<T, gpu>);
SKERRY_INSTANTIATE(std::uint8_t)
SKERRY_INSTANTIATE(std::uint32_t)

}  // namespace skerry::baselines
