// A grid of threads that each fill and drain a deque, over and over, and what they must find.
#pragma once

#include <skerry/array.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace skerry::device_deque {

enum class storage : std::uint8_t { local, shared, global };

// Whether a thread's slots are side by side, or alternate with those of the rest of its block.
enum class layout : std::uint8_t { contiguous, interleaved };

// Local storage is an array on the thread's stack, whose size is fixed when it is compiled.
inline constexpr std::uint32_t most_local_capacity = 1024;
inline constexpr int most_block_size = 1024;

// A round's digest starts at 0, and is multiplied by this before each popped value is added.
inline constexpr std::uint32_t digest_multiplier = 1'664'525;

struct workload {
  std::uint32_t blocks = 256;
  std::uint32_t block_size = 64;
  std::uint32_t capacity = 64;
  std::uint32_t rounds = 0;

  [[nodiscard]] std::size_t threads() const { return std::size_t{blocks} * block_size; }
  [[nodiscard]] constexpr std::size_t slots_per_block() const {
    return std::size_t{block_size} * capacity;
  }
  // The pushes and pops of all rounds.
  [[nodiscard]] double operations() const {
    const std::uint32_t per_round = 4 * (capacity / 2);
    return static_cast<double>(threads()) * rounds * per_round;
  }
};

struct thread_result {
  // The sum of the rounds' digests.
  std::uint64_t checksum;
  std::uint32_t front;
};

struct measurement {
  std::vector<thread_result> threads;
  double ms = 0;
};

std::string_view name_of(storage kind);
std::string_view name_of(layout order);

// Times the workload, as the median of `runs`. Local storage ignores `order`. Throws
// `out_of_memory` when the storage cannot hold the capacity.
template <backend B>
measurement measure(const B& on, const workload& work, storage kind, layout order, int runs = 1);

// Describes the first thread whose results are not those that `std::deque` gives.
std::optional<std::string> find_difference(const workload& work,
                                           std::span<const thread_result> threads);

}  // namespace skerry::device_deque
