// Encodes a slice in one pass over memory. A thread marks where runs end in a tile, learns from the
// tile before how many came earlier, and writes its runs while the tile is still in its cache.
#include "backend/cpu_loops.hpp"
#include "rle/cpu_vectors.hpp"
#include "rle/steps.hpp"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <array>
#include <atomic>
#include <thread>

namespace skerry::detail {
namespace {

constexpr int tile_bytes = 128 << 10;

// Bit i is set when a run ends at the i-th of 64 items.
using end_marks = std::uint64_t;
constexpr int word_items = std::numeric_limits<end_marks>::digits;

template <class Bits>
end_marks mark_some(const Bits* items, int count) {
  end_marks marks = 0;
  for (int i = 0; i < count; ++i) {
    marks |= end_marks{load_bits(items + i) != load_bits(items + i + 1)} << i;
  }
  return marks;
}

template <class Bits>
end_marks mark_word(const Bits* items) {
#ifdef __SSE2__
  // The compiler vectorises the comparisons at any width, but does not find the gathering of bits.
  alignas(word_items) std::array<std::int8_t, word_items> same;
  for (int i = 0; i < word_items; ++i) {
    same[i] = load_bits(items + i) == load_bits(items + i + 1) ? -1 : 0;
  }
  end_marks continued = 0;
  for (std::size_t i = 0; i < word_items; i += sizeof(__m128i)) {
    const __m128i part = _mm_load_si128(reinterpret_cast<const __m128i*>(&same[i]));
    continued |= static_cast<end_marks>(_mm_movemask_epi8(part)) << i;
  }
  return ~continued;
#else
  return mark_some(items, word_items);
#endif
}

template <class Bits, class Length>
class tile {
 public:
  static constexpr int most_items = tile_bytes / sizeof(Bits);

  tile(const encoding_slice<Bits, Length>& slice, int number)
      : slice_(slice),
        first_(number * most_items),
        size_(std::min(most_items, slice.size - first_)) {}

  run_ends mark() {
    const Bits* items = slice_.items + first_;
    const bool closed = slice_.closed && first_ + size_ == slice_.size;
    const int compared = closed ? size_ - 1 : size_;
    const int whole_words = compared / word_items;
    int count = 0;
    for (int word = 0; word < whole_words; ++word) {
      marks_[word] = mark_word(items + word * word_items);
      count += std::popcount(marks_[word]);
    }
    if (whole_words < words()) {
      const int rest = compared % word_items;
      marks_[whole_words] = mark_some(items + whole_words * word_items, rest) | end_marks{closed}
                                                                                    << rest;
      count += std::popcount(marks_[whole_words]);
    }
    if (count == 0) return {};
    int last = words() - 1;
    while (marks_[last] == 0) --last;
    return {count, first_ + (last + 1) * word_items - std::countl_zero(marks_[last])};
  }

  void write(run_ends before) const {
    // Local, since a store of a byte could otherwise change any of them.
    const auto [items, size, closed, carried, symbols, lengths, room] = slice_;
    const int word_count = words();
    int run = before.count;
    // Where the open run starts. Before the slice it is negative, and the wrapping cancels out.
    Length start = run == 0 ? 0 - carried : static_cast<Length>(before.reach);
    for (int word = 0, base = first_; word < word_count && run < room; ++word, base += word_items) {
      end_marks marks = marks_[word];
      if (~marks == 0 && room - run >= word_items) {
        std::memcpy(symbols + run, items + base, word_items * sizeof(Bits));
        std::fill_n(lengths + run, word_items, 1);
        lengths[run] = static_cast<Length>(base + 1) - start;
        start = base + word_items;
        run += word_items;
        continue;
      }
      for (const int stop = std::min(room, run + std::popcount(marks)); run < stop; ++run) {
        const int last = base + std::countr_zero(marks);
        store_bits(symbols + run, load_bits(items + last));
        lengths[run] = static_cast<Length>(last + 1) - start;
        start = last + 1;
        marks &= marks - 1;
      }
    }
  }

 private:
  [[nodiscard]] int words() const { return (size_ + word_items - 1) / word_items; }

  const encoding_slice<Bits, Length>& slice_;
  int first_;
  int size_;
  std::array<end_marks, most_items / word_items> marks_;
};

// Sums the tiles in order. They are also taken in order, so one that is waited for is under way.
class running_sum {
 public:
  int take_tile() { return taken_++; }

  // Returns the sum of the tiles before.
  run_ends add(int tile_number, run_ends ends) {
    while (added_.load(std::memory_order_acquire) != tile_number) std::this_thread::yield();
    const run_ends before = sum_;
    sum_ = before + ends;
    added_.store(tile_number + 1, std::memory_order_release);
    return before;
  }

  [[nodiscard]] run_ends total() const { return sum_; }

 private:
  std::atomic<int> taken_ = 0;
  std::atomic<int> added_ = 0;
  run_ends sum_;
};

}  // namespace

template <class Bits, class Length>
run_ends encode_slice(const cpu& host, const encoding_slice<Bits, Length>& slice) {
  running_sum sum;
  for_each_task(host, (slice.size - 1) / tile<Bits, Length>::most_items + 1, [&](std::int64_t) {
    vectorised([&] {
      const int number = sum.take_tile();
      tile<Bits, Length> mine(slice, number);
      const run_ends ends = mine.mark();
      const run_ends before = sum.add(number, ends);
      if (ends.count > 0) mine.write(before);
    });
  });
  return sum.total();
}

#define SKERRY_INSTANTIATE(Bits, Length) \
  template run_ends encode_slice(const cpu&, const encoding_slice<Bits, Length>&);
SKERRY_FOR_EACH_RUN_TYPE(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
