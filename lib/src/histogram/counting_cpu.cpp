// Histograms on the CPU. Threads take contiguous parts of a batch, unless interleaved, and add to:
//
//   the shared amounts, atomically     `block` and `interleaved`
//   a table each, merged at the end    `privatized`, `aggregated`, and mostly `automatic`
//   a small cache each                 `automatic`, when the tables would outweigh the batch
#include "backend/atomics.hpp"
#include "backend/cpu_loops.hpp"
#include "histogram/counting.hpp"
#include "histogram/slots_cpu.hpp"

#include <array>
#include <cstring>
#include <functional>
#include <numeric>
#include <utility>

namespace skerry::detail {
namespace {

// Slots are found for this many values at a time.
constexpr int block_values = 1024;
// What the threads' own tables may take in all.
constexpr std::int64_t table_budget_bytes = std::int64_t{256} << 20;
// How many additions ahead an amount that may have left the cache is fetched.
constexpr int prefetch_distance = 32;

// What value i adds to its slot.
struct ones {
  using type = std::uint64_t;
  type operator[](std::int64_t /*i*/) const { return 1; }
};
struct given_weights {
  using type = double;
  const double* weights;
  type operator[](std::int64_t i) const { return weights[i]; }
};

// A batch of values of any type.
struct batch {
  std::int64_t size = 0;
  int slots = 0;
  std::function<void(std::int64_t first, int count, int* slots)> find;
};

struct part {
  std::int64_t first = 0;
  std::int64_t last = 0;
};

part part_of(std::int64_t size, std::int64_t index, std::int64_t parts) {
  const std::int64_t length = (size + parts - 1) / parts;
  return {std::min(size, index * length), std::min(size, (index + 1) * length)};
}

std::int64_t useful_threads(const cpu& host, std::int64_t values) {
  return std::clamp<std::int64_t>(values / items_per_task, 1, host.threads());
}

// Calls `take(first, slots, count)` for each block of a part. For the sake of prefetches, valid
// slots follow for `prefetch_distance` more.
template <class Take>
void for_each_block(const batch& values, part own, const Take& take) {
  std::array<int, block_values + prefetch_distance> slots{};
  for (std::int64_t first = own.first; first < own.last; first += block_values) {
    const auto count = static_cast<int>(std::min<std::int64_t>(block_values, own.last - first));
    values.find(first, count, slots.data());
    take(first, slots.data(), count);
  }
}

template <class Amounts>
void add_each(const batch& values, part own, Amounts amounts, typename Amounts::type* table) {
  for_each_block(values, own, [&](std::int64_t first, const int* slots, int count) {
    for (int i = 0; i < count; ++i) {
      __builtin_prefetch(table + slots[i + prefetch_distance], 1);
      table[slots[i]] += amounts[first + i];
    }
  });
}

template <class Amounts>
void add_runs(const batch& values, part own, Amounts amounts, typename Amounts::type* table) {
  int held = 0;
  typename Amounts::type run = 0;
  for_each_block(values, own, [&](std::int64_t first, const int* slots, int count) {
    for (int i = 0; i < count; ++i) {
      if (slots[i] != held) table[std::exchange(held, slots[i])] += std::exchange(run, 0);
      run += amounts[first + i];
    }
  });
  table[held] += run;
}

// Neighbouring values add to different copies of a slot, so that a run is not one long chain of
// additions, each waiting for the last.
template <class Amounts>
void add_in_lanes(const batch& values, part own, Amounts amounts, typename Amounts::type* table) {
  constexpr int lanes = 4;
  std::vector<std::array<typename Amounts::type, lanes>> copies(values.slots);
  for_each_block(values, own, [&](std::int64_t first, const int* slots, int count) {
    // A block that is all one run is counted at once.
    if (std::same_as<Amounts, ones> && std::equal(slots + 1, slots + count, slots)) {
      copies[slots[0]][0] += count;
      return;
    }
    int i = 0;
    for (; i + lanes <= count; i += lanes) {
      for (int lane = 0; lane < lanes; ++lane) {
        copies[slots[i + lane]][lane] += amounts[first + i + lane];
      }
    }
    for (; i < count; ++i) copies[slots[i]][0] += amounts[first + i];
  });
  for (int slot = 0; slot < values.slots; ++slot) {
    for (const auto amount : copies[slot]) table[slot] += amount;
  }
}

// Sums on their way to the shared amounts.
template <class Amount, int Size>
struct entries {
  std::array<int, Size + prefetch_distance> slots{};
  std::array<Amount, Size> sums{};

  void add_to(Amount* shared, int count) const {
    for (int i = 0; i < count; ++i) {
      __builtin_prefetch(shared + slots[i + prefetch_distance], 1);
      if (sums[i] != 0) relaxed_atomics::fetch_add(shared + slots[i], sums[i]);
    }
  }
};

// A slot reaches the shared amounts only when another takes its place in the thread's cache, so
// threads seldom meet at a popular one.
template <class Amounts>
void add_through_cache(const batch& values, part own, std::int64_t thread, Amounts amounts,
                       typename Amounts::type* shared) {
  using amount = Amounts::type;
  constexpr int place_bits = 10;
  // Two popular slots that share a place in one thread's cache seldom do in another's.
  const auto scatter = static_cast<std::uint32_t>(0x9E3779B1U + 0x3C6EF372U * thread);
  entries<amount, 1 << place_bits> cache;
  entries<amount, block_values> evicted;
  for_each_block(values, own, [&](std::int64_t first, const int* slots, int count) {
    int leaving = 0;
    // Hits cannot be foreseen, so nothing here branches on them.
    for (int i = 0; i < count; ++i) {
      const std::uint32_t place = (slots[i] * scatter) >> (32 - place_bits);
      const int slot = std::exchange(cache.slots[place], slots[i]);
      const amount sum = cache.sums[place];
      const std::uint64_t kept_bits = -std::uint64_t{slot == slots[i]};
      cache.sums[place] =
          std::bit_cast<amount>(std::bit_cast<std::uint64_t>(sum) & kept_bits) + amounts[first + i];
      evicted.slots[leaving] = slot;
      evicted.sums[leaving] = sum;
      leaving += int{slot != slots[i]};
    }
    evicted.add_to(shared, leaving);
  });
  cache.add_to(shared, 1 << place_bits);
}

// How many tables, `shared` among them, fit the budget and repay their clearing and merging.
std::int64_t affordable_tables(const batch& values) {
  const std::int64_t table_bytes = values.slots * std::int64_t{sizeof(std::uint64_t)};
  return 1 +
         std::min(values.size / (2 * std::int64_t{values.slots}), table_budget_bytes / table_bytes);
}

// Calls `fill(part, table)` on `threads` threads. The first has `shared` for its table.
template <class Amount, class Fill>
void privatize(const cpu& host, const batch& values, std::int64_t threads, Amount* shared,
               const Fill& fill) {
  std::vector<array<Amount, cpu>> tables(threads - 1);
  for_each_task(host, threads, [&](std::int64_t thread) {
    if (thread > 0) {
      tables[thread - 1] = array<Amount, cpu>(host, values.slots);
      std::ranges::fill(tables[thread - 1], Amount{});
    }
    fill(part_of(values.size, thread, threads), thread > 0 ? tables[thread - 1].data() : shared);
  });
  if (tables.empty()) return;
  for_each_range(host, values.slots, items_per_task, [&](std::int64_t first, std::int64_t last) {
    for (const auto& table : tables) {
      for (std::int64_t slot = first; slot < last; ++slot) shared[slot] += table[slot];
    }
  });
}

template <class Amounts>
void add_privately(const cpu& host, histogram_strategy strategy, const batch& values,
                   Amounts amounts, typename Amounts::type* shared) {
  // A thread with a table does the work of about this many with a cache.
  constexpr std::int64_t caches_per_table = 3;
  constexpr int most_slots_in_lanes = 8192;
  const std::int64_t threads = useful_threads(host, values.size);
  const std::int64_t tables = std::min(threads, affordable_tables(values));
  const bool automatic = strategy == histogram_strategy::automatic;
  if (automatic && threads > caches_per_table * tables) {
    return for_each_task(host, threads, [&](std::int64_t thread) {
      add_through_cache(values, part_of(values.size, thread, threads), thread, amounts, shared);
    });
  }
  const bool in_lanes = automatic && values.slots <= most_slots_in_lanes &&
                        values.size / tables >= 8 * std::int64_t{values.slots};
  const auto fill = strategy == histogram_strategy::aggregated ? add_runs<Amounts>
                    : in_lanes                                 ? add_in_lanes<Amounts>
                                                               : add_each<Amounts>;
  privatize(host, values, tables, shared,
            [&](part own, Amounts::type* table) { fill(values, own, amounts, table); });
}

template <sample T, class Amounts>
void add_values(const cpu& host, histogram_strategy strategy, const slot_finder<T>& finder,
                view<const T, cpu> values, Amounts amounts, typename Amounts::type* shared) {
  const std::int64_t size = std::ssize(values);
  const bool in_turn = strategy == histogram_strategy::interleaved;
  if (!in_turn && strategy != histogram_strategy::block) {
    const auto find = [&](std::int64_t first, int count, int* slots) {
      find_slots(finder, values.data() + first, count, slots);
    };
    return add_privately(host, strategy, {size, finder.slots(), std::cref(find)}, amounts, shared);
  }
  const std::int64_t threads = useful_threads(host, size);
  for_each_task(host, threads, [&](std::int64_t thread) {
    const auto [first, last] = in_turn ? part{thread, size} : part_of(size, thread, threads);
    for (std::int64_t i = first; i < last; i += in_turn ? threads : 1) {
      relaxed_atomics::fetch_add(shared + finder(values[i]), amounts[i]);
    }
  });
}

// Counts each of the 256 bytes, in a lane for each byte of a word, and only then finds their slots.
void count_bytes(const cpu& host, const slot_finder<std::uint8_t>& finder,
                 view<const std::uint8_t, cpu> bytes, std::uint64_t* counts) {
  constexpr int lanes = sizeof(std::uint64_t);
  // Short enough for 32-bit counts.
  constexpr std::int64_t longest_task = std::int64_t{4} << 20;
  const std::int64_t size = std::ssize(bytes);
  const std::int64_t task = std::clamp(size / host.threads() + 1, 8 * items_per_task, longest_task);
  for_each_range(host, size, task, [&](std::int64_t first, std::int64_t last) {
    std::array<std::array<std::uint32_t, lanes>, 256> seen{};
    for (; first + lanes <= last; first += lanes) {
      std::uint64_t word = 0;
      std::memcpy(&word, &bytes[first], lanes);
      for (int lane = 0; lane < lanes; ++lane) ++seen[(word >> (8 * lane)) & 0xFF][lane];
    }
    for (; first < last; ++first) ++seen[bytes[first]][0];
    for (std::size_t byte = 0; byte < seen.size(); ++byte) {
      const std::uint64_t sum = std::reduce(seen[byte].begin(), seen[byte].end());
      if (sum > 0) relaxed_atomics::fetch_add(counts + finder(std::uint8_t(byte)), sum);
    }
  });
}

}  // namespace

template <sample T>
void count_values(const cpu& host, histogram_strategy strategy, const slot_finder<T>& finder,
                  view<const T, cpu> values, std::uint64_t* counts) {
  if constexpr (std::same_as<T, std::uint8_t>) {
    if (strategy == histogram_strategy::automatic && values.size() > block_values) {
      return count_bytes(host, finder, values, counts);
    }
  }
  add_values(host, strategy, finder, values, ones{}, counts);
}

template <sample T>
void sum_weights(const cpu& host, histogram_strategy strategy, const slot_finder<T>& finder,
                 view<const T, cpu> values, const double* weights, double* sums) {
  add_values(host, strategy, finder, values, given_weights{weights}, sums);
}

#define SKERRY_INSTANTIATE(T)                                                       \
  template void count_values(const cpu&, histogram_strategy, const slot_finder<T>&, \
                             view<const T, cpu>, std::uint64_t*);                   \
  template void sum_weights(const cpu&, histogram_strategy, const slot_finder<T>&,  \
                            view<const T, cpu>, const double*, double*);
SKERRY_FOR_EACH_SAMPLE(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
