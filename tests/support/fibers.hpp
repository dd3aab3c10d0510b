// Runs lock-free code under a seeded scheduler that may switch threads before every atomic access.
// It finds in a few trials the races that real threads hit once in thousands, and a seed replays
// one.
#pragma once

#include <cstdint>
#include <functional>
#include <utility>

namespace skerry::test {

// Runs `body(0)` to `body(fibers - 1)` to their ends, interleaved as `seed` decides.
void run_fibers(int fibers, std::uint64_t seed, const std::function<void(int)>& body);

// Lets the scheduler switch fibers. Outside `run_fibers` it does nothing.
void yield_fiber();

// Stands in for `relaxed_atomics`.
struct yielding_atomics {
  template <class T>
  static T load(const T* word) {
    yield_fiber();
    return *word;
  }
  template <class T>
  static T load_fresh(const T* word) {
    return load(word);
  }
  template <class T>
  static void store(T* word, T value) {
    yield_fiber();
    *word = value;
  }
  template <class T>
  static T compare_exchange(T* word, T expected, T desired) {
    yield_fiber();
    const T found = *word;
    if (found == expected) *word = desired;
    return found;
  }
  template <class T>
  static T fetch_min(T* word, T value) {
    yield_fiber();
    const T found = *word;
    if (value < found) *word = value;
    return found;
  }
  template <class T>
  static T exchange(T* word, T value) {
    yield_fiber();
    return std::exchange(*word, value);
  }
  template <class T>
  static T fetch_or(T* word, T value) {
    yield_fiber();
    return std::exchange(*word, *word | value);
  }
  template <class T>
  static T fetch_add(T* word, T value) {
    yield_fiber();
    const T found = *word;
    *word = found + value;
    return found;
  }
};

// A race to plant: it swaps by a load and then a store.
struct torn_compare_exchange : yielding_atomics {
  template <class T>
  static T compare_exchange(T* word, T expected, T desired) {
    const T found = load(word);
    if (found == expected) store(word, desired);
    return found;
  }
};

}  // namespace skerry::test
