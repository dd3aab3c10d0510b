#include "device-deque/workload.hpp"

#include <skerry/detail/timing.hpp>

#include "device-deque/grid.hpp"

#include <fmt/core.h>

#include <deque>

namespace skerry::device_deque {
namespace {

// Every round starts empty and pops the same values, so one round stands for all.
thread_result expected_result(const workload& work, std::uint32_t thread) {
  std::deque<std::uint32_t> items;
  for (std::uint32_t value = thread; items.size() + 2 <= work.capacity; ++value) {
    items.push_front(value);
    items.push_back(value);
  }
  const std::uint32_t front = items.empty() ? thread : items.front();
  std::uint32_t digest = 0;
  for (bool from_front = true; !items.empty(); from_front = !from_front) {
    digest = digest * digest_multiplier + (from_front ? items.front() : items.back());
    from_front ? items.pop_front() : items.pop_back();
  }
  return {std::uint64_t{digest} * work.rounds, front};
}

}  // namespace

std::string_view name_of(storage kind) {
  if (kind == storage::local) return "local";
  return kind == storage::shared ? "shared" : "global";
}

std::string_view name_of(layout order) {
  return order == layout::contiguous ? "contiguous" : "interleaved";
}

template <backend B>
measurement measure(const B& on, const workload& work, storage kind, layout order, int runs) {
  if (kind == storage::local && work.capacity > most_local_capacity) {
    throw out_of_memory(
        fmt::format("local storage holds a capacity of at most {}", most_local_capacity));
  }
  array<std::uint32_t, B> slots;
  if (kind == storage::global) slots = {on, work.threads() * work.capacity};
  array<thread_result, B> results(on, work.threads());
  const grid job{work, kind, order, slots.data(), results.data()};

  // A run of no rounds loads the kernel and touches the memory.
  grid warm_up = job;
  warm_up.work.rounds = 0;
  run_grid(on, warm_up);
  const double ms = detail::median(detail::time_runs(on, runs, [&] { run_grid(on, job); }));
  return {to_host(on, results), ms};
}

template measurement measure(const cpu&, const workload&, storage, layout, int);
#if SKERRY_HAS_CUDA
template measurement measure(const gpu&, const workload&, storage, layout, int);
#endif

std::optional<std::string> find_difference(const workload& work,
                                           std::span<const thread_result> threads) {
  std::vector<thread_result> block;
  block.reserve(work.block_size);
  for (std::uint32_t thread = 0; thread < work.block_size; ++thread) {
    block.push_back(expected_result(work, thread));
  }
  for (std::size_t i = 0; i < threads.size(); ++i) {
    const thread_result& found = threads[i];
    const thread_result& expected = block[i % block.size()];
    if (found.checksum == expected.checksum && found.front == expected.front) continue;
    return fmt::format("thread {} of block {} has checksum {} and front {}, not {} and {}",
                       i % block.size(), i / block.size(), found.checksum, found.front,
                       expected.checksum, expected.front);
  }
  return std::nullopt;
}

}  // namespace skerry::device_deque
