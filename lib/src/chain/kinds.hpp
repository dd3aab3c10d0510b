// Finds the few distinct things among many: the values of a matrix, its rows, a block's columns.
#pragma once

#include "backend/collectives.hpp"

#include <array>

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

struct claimed_slot {
  std::uint32_t slot;
  bool is_new;
};

// Finds or adds `item`, which is not 0, in a hash set of `count` slots that has room for it.
// A slot changes once, from 0, so a stale read can only lead to an exchange that tells the truth.
template <class Same, class Atomics = relaxed_atomics>
SKERRY_PORTABLE claimed_slot claim_slot(std::uint32_t* slots, std::uint32_t count,
                                        std::uint64_t hash, std::uint32_t item, const Same& is_same,
                                        Atomics /*atomics*/ = {}) {
  for (auto slot = static_cast<std::uint32_t>((hash >> 32) * count >> 32);;
       slot = slot + 1 == count ? 0 : slot + 1) {
    std::uint32_t found = Atomics::load(slots + slot);
    if (found == 0) found = Atomics::compare_exchange(slots + slot, 0U, item);
    if (found == 0 || is_same(found)) return {slot, found == 0};
  }
}

// The same for items that are their own keys.
SKERRY_PORTABLE inline claimed_slot claim_slot(std::uint32_t* slots, std::uint32_t count,
                                               std::uint32_t item) {
  return claim_slot(slots, count, hash_with(hash_with(1, item), 0), item,
                    [=](std::uint32_t found) { return found == item; });
}

// Waits.
inline std::int64_t count_claimed(const this_backend& on, const local_array<std::uint32_t>& set) {
  const std::uint32_t* slots = set.data();
  return sum_of(on, std::ssize(set), [=] SKERRY_PORTABLE(std::int64_t i) { return slots[i] != 0; });
}

// A number's bits, by which a dictionary tells values apart.
template <class Number>
struct bits_of {
  SKERRY_PORTABLE explicit bits_of(Number value)
      : words(std::bit_cast<decltype(words)>(std::array{value})) {}

  [[nodiscard]] SKERRY_PORTABLE std::uint64_t hashed(std::uint64_t hash) const {
    for (const auto word : words) hash = hash_with(hash_with(hash, word), 0);
    return hash;
  }
  SKERRY_PORTABLE bool operator==(const bits_of& other) const {
    bool equal = true;
    for (std::size_t i = 0; i < words.size(); ++i) equal &= words[i] == other.words[i];
    return equal;
  }

  using word_type = std::conditional_t<sizeof(Number) == 4, std::uint32_t, std::uint64_t>;
  std::array<word_type, sizeof(Number) / sizeof(word_type)> words;
};

using kind_t = std::uint16_t;
inline constexpr std::int64_t most_kinds = 1 << 14;

// The numbering may differ from run to run, which changes no product.
struct item_kinds {
  local_array<kind_t> of_item;
  // An item of each kind.
  local_array<std::uint32_t> examples;
};

struct kind_slots {
  static constexpr std::uint32_t count = 1 << 16;
  // An item's number and 1, or 0. Last comes how many are taken.
  local_array<std::uint32_t> slots;
  local_array<kind_t> of_item;
};

// Puts `count` items, `stride` apart, into a hash set, unless more than `most` are distinct. Waits.
template <class Items>
std::optional<kind_slots> fill_kind_slots(const this_backend& on, const Items& items,
                                          std::int64_t count, std::int64_t stride,
                                          std::uint32_t most) {
  kind_slots result{zeros<std::uint32_t>(on, kind_slots::count + 1), {on, std::size_t(count)}};
  std::uint32_t* slots = result.slots.data();
  std::uint32_t* taken = slots + kind_slots::count;
  kind_t* of_item = result.of_item.data();
  for_each_light(on, count, [=] SKERRY_PORTABLE(std::int64_t i) {
    if (relaxed_atomics::load(taken) > most) return;
    const std::int64_t item = i * stride;
    // Threads that all began in time can fill the set, so the search also ends when it is too full.
    const auto ends_search = [&](std::uint32_t found) {
      return items.equal(found - 1, item) || relaxed_atomics::load_fresh(taken) > most;
    };
    const claimed_slot own = claim_slot(slots, kind_slots::count, items.hash(item),
                                        static_cast<std::uint32_t>(item + 1), ends_search);
    if (own.is_new) relaxed_atomics::fetch_add(taken, 1U);
    of_item[i] = static_cast<kind_t>(own.slot);
  });
  if (read_item(on, taken) > most) return std::nullopt;
  return result;
}

// Sorts the items below `count` into at most `most` kinds, by `items.hash(i)` and
// `items.equal(i, j)`, or returns nothing. A sample spares most inputs the pass over all. Waits.
template <class Items>
std::optional<item_kinds> find_kinds(const this_backend& on, const Items& items, std::int64_t count,
                                     std::int64_t most) {
  constexpr std::int64_t samples = 1 << 13;
  const auto limit = static_cast<std::uint32_t>(std::min(most, most_kinds));
  // An odd stride does not stay in step with a grid's lines.
  const std::int64_t stride = (count / samples - 1) | 1;
  if (count > 4 * most_kinds &&
      !fill_kind_slots(on, items, samples, stride, std::min<std::uint32_t>(limit, samples / 2))) {
    return std::nullopt;
  }
  auto found = fill_kind_slots(on, items, count, 1, limit);
  if (!found) return std::nullopt;

  std::uint32_t* slots = found->slots.data();
  auto example_array = indices_where<std::uint32_t>(
      on, kind_slots::count, [=] SKERRY_PORTABLE(std::int64_t i) { return slots[i] != 0; });
  std::uint32_t* examples = example_array.data();
  for_each(on, std::ssize(example_array), [=] SKERRY_PORTABLE(std::int64_t kind) {
    const std::uint32_t slot = examples[kind];
    examples[kind] = slots[slot] - 1;
    slots[slot] = static_cast<std::uint32_t>(kind);
  });
  kind_t* of_item = found->of_item.data();
  for_each_light(on, count, [=] SKERRY_PORTABLE(std::int64_t i) {
    of_item[i] = static_cast<kind_t>(slots[of_item[i]]);
  });
  return item_kinds{std::move(found->of_item), std::move(example_array)};
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
