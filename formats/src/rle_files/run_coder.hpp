// Turns a block's bytes into the payload of a `runs` block and back, on any back end.
#pragma once

#include <skerry/array.hpp>

#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>

namespace skerry::detail {

// Memory that is reused from block to block, aligned for any symbol.
class block_buffer {
 public:
  // What was there before may be lost.
  template <class T = char>
  std::span<T> room_for(std::size_t count) {
    if (bytes_.size() < count * sizeof(T)) bytes_ = array<char, cpu>(cpu(1), count * sizeof(T));
    return {reinterpret_cast<T*>(bytes_.data()), count};
  }

 private:
  array<char, cpu> bytes_;
};

struct run_scratch {
  block_buffer symbols;
  block_buffer lengths;
};

// Any number of threads may use one, each with scratch of its own. An original is aligned for its
// symbols and at most `rle_block_bytes` long. Only `count_runs` takes one with part of a symbol.
class run_coder {
 public:
  run_coder(const any_backend& on, int width);

  struct packed {
    std::size_t runs = 0;
    // Empty when the payload would be no shorter than the original.
    std::optional<std::size_t> payload_bytes;
  };

  // `payload` has room for as many bytes as the original.
  packed pack(std::string_view original, char* payload, run_scratch& scratch) const;
  // Throws `rle_fault` unless the payload is well formed and fills the original exactly.
  void unpack(std::string_view payload, std::span<char> original, run_scratch& scratch) const;
  [[nodiscard]] std::size_t count_runs(std::string_view original) const;

 private:
  template <class Action>
  auto dispatch(const Action& action) const;

  any_backend on_;
  int width_;
  mutable std::mutex device_in_use_;
};

}  // namespace skerry::detail
