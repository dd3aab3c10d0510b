#include "streaming/id_slots.hpp"

#include "support/fibers.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <set>
#include <vector>

namespace skerry::detail {
namespace {

// A compare-and-swap that another thread can interrupt.
struct broken_atomics : test::yielding_atomics {
  template <class T>
  static T compare_exchange(T* word, T expected, T desired) {
    const T found = load(word);
    if (found == expected) store(word, desired);
    return found;
  }
};

// Ids that differ in as little as possible. The last three are texts with one hash.
std::vector<id_slot> lookalikes() {
  using enum id_side;
  using enum id_kind;
  constexpr std::uint64_t top = id_slot::top_bit;
  return {id_slot::make(plain, natural, 0),    id_slot::make(plain, natural, top),
          id_slot::make(plain, negative, top), id_slot::make(left, natural, 0),
          id_slot::make(right, natural, 0),    id_slot::make(plain, natural, 1),
          id_slot::make(plain, natural, ~0UL), id_slot::make(plain, negative, ~0UL),
          id_slot::make(plain, text, 0),       id_slot::make(plain, text, 0),
          id_slot::make(plain, text, 0)};
}

// Whether fibers that race to map the same ids agree on one payload for each, and use no more slots
// than there are ids.
template <class Atomics>
bool fibers_agree(std::uint64_t seed) {
  constexpr int fibers = 4;
  const std::vector<id_slot> ids = lookalikes();
  // Roomy enough that duplicates from the planted race cannot fill it.
  std::array<id_slot, 64> slots{};
  const id_slots<Atomics> table(slots);
  std::vector<std::set<std::uint64_t>> payloads(ids.size());

  test::run_fibers(fibers, seed, [&](int fiber) {
    for (std::size_t step = 0; step < ids.size(); ++step) {
      const std::size_t i = fiber % 2 == 0 ? step : ids.size() - 1 - step;
      const auto same = [&](id_slot slot) {
        return slot.kind() != id_kind::text || slot.payload() / fibers == i;
      };
      id_slot found = table.glance(ids[i]);
      if (found.empty() || !same(found)) found = table.find(ids[i], same);
      if (found.empty()) found = table.insert(ids[i].with_payload(i * fibers + fiber), same);
      payloads[i].insert(found.payload());
    }
  });

  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (payloads[i].size() != 1 || *payloads[i].begin() / fibers != i) return false;
  }
  return std::ranges::count(slots, false, &id_slot::empty) == std::ssize(ids);
}

constexpr int trials = 1000;

TEST(id_slots, racing_threads_give_each_id_one_slot) {
  for (int seed = 0; seed < trials; ++seed) {
    ASSERT_TRUE(fibers_agree<test::yielding_atomics>(seed)) << "seed " << seed;
  }
}

TEST(id_slots, the_race_test_catches_a_planted_race) {
  int caught = 0;
  for (int seed = 0; seed < trials; ++seed) caught += fibers_agree<broken_atomics>(seed) ? 0 : 1;
  EXPECT_GT(caught, trials / 10);
}

TEST(id_slots, ids_of_any_stride_spread_like_random_ones) {
  constexpr std::uint64_t count = 1 << 13;
  for (int shift = 0; shift <= 50; ++shift) {
    std::vector<id_slot> slots(2 * count);
    const id_slots table(slots);
    std::uint64_t displaced = 0;
    for (std::uint64_t i = 0; i < count; ++i) {
      const id_slot id = id_slot::make(id_side::plain, id_kind::natural, i << shift);
      table.insert(id, [](id_slot /*other*/) { return true; });
      displaced += table.glance(id).empty() ? 1 : 0;
    }
    // At this load, one random id in twenty overflows its cache line.
    EXPECT_LT(displaced, count / 10) << "multiples of 2^" << shift;
  }
}

}  // namespace
}  // namespace skerry::detail
