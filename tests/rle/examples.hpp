// Items with runs of every shape, their runs by a plain loop, and memory that notices stray writes.
#pragma once

#include <skerry/rle.hpp>

#include "support/backends.hpp"

#include <algorithm>
#include <limits>
#include <random>
#include <vector>

namespace skerry::test {

template <class T, class Length>
struct plain_runs {
  std::vector<T> symbols;
  std::vector<Length> lengths;
};

template <class Length, class T>
plain_runs<T, Length> runs_by_loop(const std::vector<T>& items,
                                   std::uint64_t longest = std::numeric_limits<Length>::max()) {
  plain_runs<T, Length> found;
  for (const T item : items) {
    if (found.symbols.empty() || found.symbols.back() != item || found.lengths.back() == longest) {
      found.symbols.push_back(item);
      found.lengths.push_back(0);
    }
    ++found.lengths.back();
  }
  return found;
}

// Run lengths are from 1 to `longest`. Neighbouring runs differ in one bit, so that a comparison
// which overlooks any part of a symbol fails.
template <class T>
std::vector<T> random_items(std::size_t size, std::size_t longest, unsigned seed = 1) {
  std::minstd_rand random(seed);
  std::vector<T> items;
  items.reserve(size);
  for (T item = 0; items.size() < size;) {
    items.insert(items.end(), std::min(size - items.size(), 1 + random() % longest), item);
    item ^= static_cast<T>(T{1} << random() % std::numeric_limits<T>::digits);
  }
  return items;
}

// Stretches of single items, of short and of long runs, and runs that span several tiles.
template <class T>
std::vector<T> mixed_items() {
  constexpr std::size_t stretch = 70'001 / sizeof(T);
  std::vector<T> items;
  unsigned seed = 0;
  for (const std::size_t longest : {1, 3, 3000, 20, 1, 200, 2}) {
    const auto part = random_items<T>(stretch, longest, ++seed);
    items.insert(items.end(), part.begin(), part.end());
    if (seed % 4 == 0) items.insert(items.end(), 9 * stretch, T{7});
  }
  return items;
}

// Either side of the sizes, in items, at which a vector, a warp or a tile may end.
template <class T>
std::vector<std::size_t> border_sizes() {
  constexpr std::size_t kibibyte = 1024 / sizeof(T);
  std::vector<std::size_t> sizes;
  for (const std::size_t border :
       std::initializer_list<std::size_t>{1, 16, 32, 64, 1024, 4096, 32 * kibibyte, 64 * kibibyte,
                                          128 * kibibyte, 256 * kibibyte}) {
    sizes.insert(sizes.end(), {border - 1, border, border + 1});
  }
  return sizes;
}

// Calls `check(T{}, Length{})` for each width. The length types alternate, starting with `First`.
template <class First = std::uint32_t, class Check>
void for_each_width(const Check& check) {
  using second = std::conditional_t<sizeof(First) == 4, std::uint64_t, std::uint32_t>;
  check(std::uint8_t{}, First{});
  check(std::uint16_t{}, second{});
  check(std::uint32_t{}, First{});
  check(std::uint64_t{}, second{});
}

template <class Check>
void for_each_run_type(const Check& check) {
  for_each_width<std::uint32_t>(check);
  for_each_width<std::uint64_t>(check);
}

// Items on a back end, `shift` items past an aligned address, between copies of a guard.
template <class T, backend B>
class guarded {
 public:
  static constexpr T default_guard = static_cast<T>(0xa5a5a5a5a5a5a5a5);

  guarded(const B& on, const std::vector<T>& items, std::size_t shift, T guard = default_guard)
      : on_(on),
        first_(margin + shift),
        size_(items.size()),
        guard_(guard),
        memory_(to_backend(on, padded(items))) {}
  guarded(const B& on, std::size_t size, std::size_t shift)
      : guarded(on, std::vector<T>(size, default_guard), shift) {}

  view<T, B> borrow() { return memory_.borrow().subview(first_, size_); }

  // Whether it starts with `items` and all else is guards.
  [[nodiscard]] testing::AssertionResult holds(const std::vector<T>& items) const {
    const std::vector<T> found = to_host(on_, memory_);
    const std::vector<T> expected = padded(items);
    if (found == expected) return testing::AssertionSuccess();
    const auto [is, should_be] = std::ranges::mismatch(found, expected);
    return testing::AssertionFailure()
           << "item " << is - found.begin() - static_cast<std::ptrdiff_t>(first_) << " of " << size_
           << ", of " << sizeof(T) << " bytes, is " << +*is << " and not " << +*should_be;
  }

 private:
  static constexpr std::size_t margin = 256;

  [[nodiscard]] std::vector<T> padded(const std::vector<T>& items) const {
    std::vector<T> all(first_ + size_ + margin, guard_);
    std::ranges::copy(items, all.begin() + static_cast<std::ptrdiff_t>(first_));
    return all;
  }

  B on_;
  std::size_t first_;
  std::size_t size_;
  T guard_;
  array<T, B> memory_;
};

}  // namespace skerry::test
