#include <datasets/runs.hpp>

#include "backend/cpu_loops.hpp"
#include "random.hpp"

#include <cmath>
#include <numeric>

namespace skerry::datasets {
namespace {

constexpr std::int64_t piece_items = 1 << 16;
// One draw makes an item: these bits of it pick the step, and the others whether to take it.
constexpr int step_bits = 24;

// A walk from `Lowest` round a circle of `Values` values, in steps of 0 or from 1 to `LongestStep`.
// Each piece walks from 0, and is then turned by the sum of those before it.
template <class T, T Lowest, std::uint64_t Values, std::uint64_t LongestStep>
array<T, cpu> walk(const cpu& host, std::size_t count, double probability, std::uint64_t seed) {
  if (std::isnan(probability) || probability < 0 || probability > 1) {
    throw input_error("a probability must be from 0 to 1");
  }
  const auto repeat_below = static_cast<std::uint64_t>(probability * (1ULL << (64 - step_bits)));
  const random_stream random(seed, purpose::runs);
  array<T, cpu> result(host, count);
  std::vector<std::uint64_t> sums((count + piece_items - 1) / piece_items);
  const auto for_each_piece = [&](const auto& body) {
    detail::for_each_range(
        host, std::ssize(result), piece_items, [&](std::int64_t first, std::int64_t last) {
          body(std::span(result.data() + first, last - first), first, sums[first / piece_items]);
        });
  };
  for_each_piece([=](std::span<T> items, std::int64_t position, std::uint64_t& total) {
    const random_stream draws = random;
    const std::uint64_t threshold = repeat_below;
    std::uint32_t sum = 0;
    for (T& item : items) {
      const std::uint64_t bits = draws.bits(position++);
      const std::uint64_t step = 1 + (bits % (1 << step_bits) * LongestStep >> step_bits);
      sum += static_cast<std::uint32_t>(step) * (bits >> step_bits >= threshold);
      item = static_cast<T>(sum % Values);
    }
    total = sum;
  });
  std::exclusive_scan(sums.begin(), sums.end(), sums.begin(), std::uint64_t{0});
  for_each_piece([](std::span<T> items, std::int64_t /*position*/, std::uint64_t before) {
    const auto turn = static_cast<T>(before % Values);
    for (T& item : items) item = static_cast<T>(Lowest + static_cast<T>(item + turn) % Values);
  });
  return result;
}

}  // namespace

array<std::uint8_t, cpu> repeating_letters(const cpu& host, std::size_t count, double probability,
                                           std::uint64_t seed) {
  constexpr int letters = 'z' - 'a' + 1;
  return walk<std::uint8_t, 'a', letters, letters - 1>(host, count, probability, seed);
}

array<std::uint32_t, cpu> repeating_keys(const cpu& host, std::size_t count, double probability,
                                         std::uint64_t seed) {
  return walk<std::uint32_t, 0, std::uint64_t{1} << 32, 1>(host, count, probability, seed);
}

}  // namespace skerry::datasets
