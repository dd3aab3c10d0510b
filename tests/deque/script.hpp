// Plays a list of operations on a deque, on the host or in a kernel, and records what it sees.
#pragma once

#include <skerry/deque.hpp>

#include "backend/compiler.hpp"

struct CUstream_st;

namespace skerry::test {

// Twelve bytes, so that no stride in bytes is a power of two by luck.
struct item {
  std::uint32_t key;
  std::uint32_t padding[2];
};

enum class action : std::uint8_t {
  push_front,
  push_back,
  pop_front,
  pop_back,
  try_push_front,
  try_push_back,
  try_pop_front,
  try_pop_back,
  assign,
  clear,
};

struct step {
  action what;
  std::uint32_t key;
};

// What a step returned, and the state after it.
struct observation {
  bool succeeded = true;
  bool empty = false;
  bool full = false;
  std::uint32_t popped = 0;
  std::uint32_t size = 0;
  std::uint32_t front = 0;
  std::uint32_t back = 0;
  // Digests of every key in order: by index, by iterator, and by iterator from the back.
  std::uint32_t indexed = 0;
  std::uint32_t forward = 0;
  std::uint32_t backward = 0;

  bool operator==(const observation&) const = default;
};

inline constexpr std::uint32_t digest_base = 31;

enum class memory_kind : std::uint8_t { local, shared, global };
inline constexpr std::uint32_t local_slots = 128;

// Thread t plays the steps from `t * length` on, with its first slot `t * thread_distance` into its
// block's `block_slots` slots. Shared and local storage start as copies of `slots`, and are copied
// back; with local storage, each thread has `local_slots` there.
struct trial {
  memory_kind memory;
  std::uint32_t blocks;
  std::uint32_t block_size;
  std::uint32_t capacity;
  std::uint32_t stride;
  std::uint32_t thread_distance;
  std::uint32_t block_slots;
  std::uint32_t length;
  const step* steps = nullptr;
  observation* seen = nullptr;
  item* slots = nullptr;
};

// Queues the kernel.
void play_on_device(CUstream_st* stream, const trial& job);

inline namespace SKERRY_COMPILER {

SKERRY_PORTABLE inline observation apply(deque<item>& items, step next) {
  observation seen;
  const item given{next.key, {}};
  item popped{};
  // clang-format off
  switch (next.what) {
    case action::push_front: items.push_front(given); break;
    case action::push_back: items.push_back(given); break;
    case action::pop_front: popped = items.pop_front(); break;
    case action::pop_back: popped = items.pop_back(); break;
    case action::try_push_front: seen.succeeded = items.try_push_front(given); break;
    case action::try_push_back: seen.succeeded = items.try_push_back(given); break;
    case action::try_pop_front: seen.succeeded = items.try_pop_front(popped); break;
    case action::try_pop_back: seen.succeeded = items.try_pop_back(popped); break;
    case action::assign: items[next.key % items.size()] = given; break;
    case action::clear: items.clear(); break;
  }
  // clang-format on
  seen.popped = popped.key;
  return seen;
}

SKERRY_PORTABLE inline void observe(const deque<item>& items, observation& seen) {
  seen.empty = items.empty();
  seen.full = items.full();
  seen.size = items.size();
  if (!items.empty()) {
    seen.front = items.front().key;
    seen.back = items.back().key;
  }
  // NOLINTNEXTLINE(modernize-loop-convert): indexing is what is under test.
  for (std::uint32_t i = 0; i < items.size(); ++i) {
    seen.indexed = seen.indexed * digest_base + items[i].key;
  }
  for (const item& each : items) seen.forward = seen.forward * digest_base + each.key;
  for (auto at = items.end(); at > items.begin(); at = at - 1) {
    seen.backward = seen.backward * digest_base + at[-1].key;
  }
}

// `thread` counts across the blocks.
SKERRY_PORTABLE inline void play(const trial& job, std::uint32_t thread, item* first_slot) {
  deque<item> items(first_slot, job.capacity, job.stride);
  for (std::uint32_t i = thread * job.length; i < (thread + 1) * job.length; ++i) {
    observation seen = apply(items, job.steps[i]);
    observe(items, seen);
    job.seen[i] = seen;
  }
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::test
