// Seeded matrices and vectors of any scalar type.
#pragma once

#include <skerry/matrix.hpp>

#include <cstdint>
#include <random>
#include <vector>

namespace skerry::test {

template <scalar T>
std::vector<T> random_values(std::size_t count, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<T> values(count);
  for (T& value : values) {
    if constexpr (std::floating_point<T>) {
      value = std::uniform_real_distribution<T>(-1, 1)(random);
    } else {
      std::uniform_real_distribution<typename T::value_type> part(-1, 1);
      value = {part(random), part(random)};
    }
  }
  return values;
}

// A matrix with rows of the given lengths, none more than `columns`. A row's columns are distinct,
// but not sorted.
template <scalar T, offset Offset = std::int32_t>
csr_matrix<T, cpu, Offset> random_csr(const std::vector<int>& lengths, index_t columns,
                                      std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<Offset> offsets{0};
  std::vector<index_t> indices;
  for (const int length : lengths) {
    for (std::uint64_t i = 0, start = random() >> 1; i < static_cast<std::uint64_t>(length); ++i) {
      indices.push_back(static_cast<index_t>((start + i * (columns / length)) % columns));
    }
    offsets.push_back(static_cast<Offset>(indices.size()));
  }
  const cpu host(1);
  return {static_cast<index_t>(lengths.size()), columns, to_backend(host, offsets),
          to_backend(host, indices), to_backend(host, random_values<T>(indices.size(), seed + 1))};
}

}  // namespace skerry::test
