// Seeded random operations, held to std::deque, for many threads whose slots lie among each
// other's.
#include <skerry/array.hpp>

#include "deque/script.hpp"
#include "support/backends.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <numeric>
#include <random>

namespace skerry::test {
namespace {

using model = std::deque<std::uint32_t>;

// Keys are odd, so none is this.
constexpr std::uint32_t untouched = 0xabcdef00;

// The walk leans toward full and toward empty in turn, so that it dwells at both.
action choose(std::mt19937& random, bool growing, const model& keys, std::uint32_t capacity) {
  using enum action;
  if (random() % (8 * capacity + 16) == 0) return clear;
  if (!keys.empty() && random() % 8 == 0) return assign;
  const bool at_front = random() % 2 == 0;
  const bool checked = random() % 2 == 0;
  if (growing == (random() % 5 != 0)) {
    if (checked || keys.size() == capacity) return at_front ? try_push_front : try_push_back;
    return at_front ? push_front : push_back;
  }
  if (checked || keys.empty()) return at_front ? try_pop_front : try_pop_back;
  return at_front ? pop_front : pop_back;
}

observation apply_to_model(model& keys, std::uint32_t capacity, step next) {
  using enum action;
  observation seen;
  switch (next.what) {
    case push_front:
    case try_push_front:
      seen.succeeded = keys.size() < capacity;
      if (seen.succeeded) keys.push_front(next.key);
      break;
    case push_back:
    case try_push_back:
      seen.succeeded = keys.size() < capacity;
      if (seen.succeeded) keys.push_back(next.key);
      break;
    case pop_front:
    case try_pop_front:
      if (keys.empty()) return {.succeeded = false};
      seen.popped = keys.front();
      keys.pop_front();
      break;
    case pop_back:
    case try_pop_back:
      if (keys.empty()) return {.succeeded = false};
      seen.popped = keys.back();
      keys.pop_back();
      break;
    case assign:
      keys[next.key % keys.size()] = next.key;
      break;
    case clear:
      keys.clear();
  }
  return seen;
}

void observe_model(const model& keys, std::uint32_t capacity, observation& seen) {
  const auto fold = [](std::uint32_t sum, std::uint32_t key) { return sum * digest_base + key; };
  seen.empty = keys.empty();
  seen.full = keys.size() == capacity;
  seen.size = static_cast<std::uint32_t>(keys.size());
  seen.front = keys.empty() ? 0 : keys.front();
  seen.back = keys.empty() ? 0 : keys.back();
  seen.indexed = seen.forward = std::accumulate(keys.begin(), keys.end(), 0U, fold);
  seen.backward = std::accumulate(keys.rbegin(), keys.rend(), 0U, fold);
}

struct script {
  std::vector<step> steps;
  std::vector<observation> expected;
};

script random_script(const trial& job) {
  std::mt19937 random(job.capacity + 1000 * job.stride);
  const std::uint32_t phase = 3 * job.capacity + 4;
  script result;
  for (std::uint32_t thread = 0; thread < job.blocks * job.block_size; ++thread) {
    model keys;
    for (std::uint32_t i = 0; i < job.length; ++i) {
      const step next{choose(random, i / phase % 2 == 0, keys, job.capacity),
                      static_cast<std::uint32_t>(random()) | 1};
      observation seen = apply_to_model(keys, job.capacity, next);
      observe_model(keys, job.capacity, seen);
      result.steps.push_back(next);
      result.expected.push_back(seen);
    }
  }
  return result;
}

std::uint32_t first_slot(const trial& job, std::uint32_t thread) {
  return thread / job.block_size * job.block_slots + thread % job.block_size * job.thread_distance;
}

void play_all(const cpu& /*host*/, const trial& job) {
  for (std::uint32_t thread = 0; thread < job.blocks * job.block_size; ++thread) {
    play(job, thread, job.slots + first_slot(job, thread));
  }
}

#if SKERRY_HAS_CUDA
void play_all(const gpu& device, const trial& job) { play_on_device(device.stream(), job); }
#endif

void expect_gaps_untouched(const trial& job, std::vector<item> slots) {
  for (std::uint32_t thread = 0; thread < job.blocks * job.block_size; ++thread) {
    for (std::uint32_t i = 0; i < job.capacity; ++i) {
      slots[first_slot(job, thread) + i * job.stride].key = untouched;
    }
  }
  EXPECT_EQ(std::ranges::count(slots, untouched, &item::key), std::ssize(slots));
}

template <backend B>
void expect_like_std_deque(const B& on, trial job) {
  SCOPED_TRACE(testing::Message() << "capacity " << job.capacity << ", stride " << job.stride);
  const script given = random_script(job);
  ASSERT_TRUE(std::ranges::any_of(given.expected, &observation::full));
  const auto steps = to_backend(on, given.steps);
  auto seen = to_backend(on, std::vector<observation>(steps.size()));
  auto slots = to_backend(on, std::vector(job.blocks * job.block_slots, item{untouched, {}}));
  job.steps = steps.data();
  job.seen = seen.data();
  job.slots = slots.data();
  play_all(on, job);

  const auto found = to_host(on, seen);
  const auto agreeing = std::ranges::mismatch(found, given.expected).in1 - found.begin();
  EXPECT_EQ(agreeing, std::ssize(found))
      << "thread " << agreeing / job.length << " differs at step " << agreeing % job.length;
  expect_gaps_untouched(job, to_host(on, slots));
}

template <class B>
class random_operations_test : public backend_test<B> {
 protected:
  // A warp and part of another, twice.
  static constexpr std::uint32_t blocks = 2;
  static constexpr std::uint32_t block_size = 37;
  static constexpr std::array capacities{0U, 1U, 2U, 3U, 8U, 33U};

  static void expect(memory_kind memory, std::uint32_t capacity, std::uint32_t stride,
                     std::uint32_t thread_distance, std::uint32_t block_slots) {
    expect_like_std_deque(backend_test<B>::on(), {memory, blocks, block_size, capacity, stride,
                                                  thread_distance, block_slots, 6 * capacity + 60});
  }

  // A spare slot follows each thread's.
  static void expect_contiguous(memory_kind memory) {
    for (const std::uint32_t capacity : capacities) {
      expect(memory, capacity, 1, capacity + 1, block_size * (capacity + 1));
    }
  }

  // There is a spare column, and a spare row.
  static void expect_interleaved(memory_kind memory) {
    for (const std::uint32_t capacity : capacities) {
      expect(memory, capacity, block_size + 1, 1, (block_size + 1) * (capacity + 1));
    }
  }
};
TYPED_TEST_SUITE(random_operations_test, backends, backend_names);

TYPED_TEST(random_operations_test, agree_with_std_deque_in_local_memory) {
  for (const std::uint32_t capacity : this->capacities) {
    for (const std::uint32_t stride : {1U, 3U}) {
      this->expect(memory_kind::local, capacity, stride, local_slots,
                   this->block_size * local_slots);
    }
  }
}

TYPED_TEST(random_operations_test, agree_with_std_deque_in_contiguous_slots) {
  this->expect_contiguous(memory_kind::shared);
  this->expect_contiguous(memory_kind::global);
}

TYPED_TEST(random_operations_test, agree_with_std_deque_in_interleaved_slots) {
  this->expect_interleaved(memory_kind::shared);
  this->expect_interleaved(memory_kind::global);
}

TEST(long_walk_test, agrees_with_std_deque_at_every_small_capacity) {
  for (std::uint32_t capacity = 0; capacity <= 70; ++capacity) {
    expect_like_std_deque(cpu(1), {memory_kind::global, 1, 1, capacity, 1, 0, capacity + 1, 5000});
  }
}

}  // namespace
}  // namespace skerry::test
