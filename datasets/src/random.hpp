// Counter-based randomness: the i-th draw is a function of i, so threads need share no state.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace skerry::datasets {

// What a stream is drawn for. Streams of one seed and different purposes are unrelated.
enum class purpose : std::uint8_t {
  edges,
  vertex_order,
  edge_order,
  orientation,
  groups,
  values,
  vector,
  spheres,
  ids,
  runs,
  hubs,
  joints,
  joint_values,
};

// SplitMix64 (Steele, Lea and Flood, 2014), read at any position.
class random_stream {
 public:
  random_stream(std::uint64_t seed, purpose use)
      : start_(mix(mix(seed) + static_cast<std::uint64_t>(use))) {}

  // Different positions give different bits.
  [[nodiscard]] std::uint64_t bits(std::uint64_t position) const {
    return mix(start_ + position * 0x9e3779b97f4a7c15);
  }
  // From 0 up to a `limit` of at most 2^32.
  [[nodiscard]] std::int64_t below(std::uint64_t position, std::uint64_t limit) const {
    return static_cast<std::int64_t>(((bits(position) >> 32) * limit) >> 32);
  }
  [[nodiscard]] double between(std::uint64_t position, double low, double high) const {
    const auto top_bits = static_cast<std::int64_t>(bits(position) >> 11);
    return low + (high - low) * (static_cast<double>(top_bits) * 0x1p-53);
  }
  [[nodiscard]] bool chance(std::uint64_t position, double probability) const {
    return between(position, 0, 1) < probability;
  }

 private:
  static std::uint64_t mix(std::uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
  }

  std::uint64_t start_;
};

// A keyed bijection of the numbers from 0 up to `size`, in constant memory.
class permutation {
 public:
  permutation(std::uint64_t size, const random_stream& keys)
      : size_(size),
        mask_(std::bit_ceil(size) - 1),
        shift_(std::popcount(mask_) / 2 + 1),
        keys_{keys.bits(0), keys.bits(1), keys.bits(2), keys.bits(3)} {}

  // Every step of a round is a bijection below the next power of two. Walking on until the result
  // is below `size` again keeps it one (Black and Rogaway, 2002).
  std::int64_t operator()(std::uint64_t x) const {
    do {
      for (const std::uint64_t key : keys_) {
        x = ((x + key) * 0xd1342543de82ef95) & mask_;
        x ^= x >> shift_;
      }
    } while (x >= size_);
    return static_cast<std::int64_t>(x);
  }

 private:
  std::uint64_t size_;
  std::uint64_t mask_;
  int shift_;
  std::array<std::uint64_t, 4> keys_;
};

}  // namespace skerry::datasets
