#include "backend/primitives.hpp"

#include "backend/cpu_loops.hpp"

#include <vector>

namespace skerry::detail {

// A radix sort, from the least significant digit up. Each thread counts and deals its own share.
void sort_by_key(const cpu& on, array<std::uint64_t, cpu>& keys, array<std::int64_t, cpu>& payload,
                 int bits) {
  constexpr int widest_digit = 11;
  if (keys.empty() || bits == 0) return;
  const auto digit_bits = static_cast<int>(divide_up(bits, divide_up(bits, widest_digit)));
  const std::int64_t digits = std::int64_t{1} << digit_bits;
  const std::int64_t share = std::max(items_per_task, divide_up(std::ssize(keys), on.threads()));
  const std::int64_t shares = divide_up(std::ssize(keys), share);
  array<std::uint64_t, cpu> dealt_keys(on, keys.size());
  array<std::int64_t, cpu> dealt_payload(on, keys.size());

  for (int shift = 0; shift < bits; shift += digit_bits) {
    std::vector<std::int64_t> places(shares * digits);
    const auto for_each_key = [&](const auto& visit) {
      for_each_range(on, std::ssize(keys), share, [&](std::int64_t first, std::int64_t last) {
        std::int64_t* own = &places[first / share * digits];
        for (std::int64_t i = first; i < last; ++i) visit(i, own[keys[i] >> shift & (digits - 1)]);
      });
    };
    for_each_key([](std::int64_t /*i*/, std::int64_t& count) { ++count; });
    for (std::int64_t digit = 0, total = 0; digit < digits; ++digit) {
      for (std::int64_t i = digit; i < std::ssize(places); i += digits) {
        total += std::exchange(places[i], total);
      }
    }
    for_each_key([&](std::int64_t i, std::int64_t& place) {
      dealt_keys[place] = keys[i];
      dealt_payload[place++] = payload[i];
    });
    std::swap(keys, dealt_keys);
    std::swap(payload, dealt_payload);
  }
}

void exclusive_sum(const cpu& /*on*/, view<std::int64_t, cpu> items) {
  std::int64_t total = 0;
  for (std::int64_t& item : items) total += std::exchange(item, total);
}

}  // namespace skerry::detail
