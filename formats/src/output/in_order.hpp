// Work that is taken in order, done on several threads, and delivered in order.
#pragma once

#include "backend/cpu_loops.hpp"

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>

namespace skerry::detail {

// Each thread has one `State`, and calls these of `steps` with it in turn:
//
//   take     one thread at a time; returns false when there is no more
//   work     on any number at once
//   deliver  one thread at a time, in the order of taking
//
// Of what they throw, the first in that order reaches the caller and nothing after it is delivered.
// `steps.abandon()` is then called, to release a `take` that may be waiting.
template <class State, class Steps>
void run_in_order(int threads, Steps& steps) {
  std::mutex taking;
  std::int64_t taken = 0;
  std::atomic<bool> ended = false;
  std::mutex delivering;
  std::condition_variable turn_passed;
  std::int64_t delivered = 0;
  std::exception_ptr first_failure;

  for_each_task(cpu(threads), threads, [&](std::int64_t /*thread*/) {
    State state;
    for (;;) {
      std::exception_ptr failure;
      const auto attempt = [&](const auto& step) {
        try {
          if (!failure) step();
        } catch (...) {
          failure = std::current_exception();
        }
      };
      std::unique_lock lock(taking);
      bool has_work = false;
      if (!ended) attempt([&] { has_work = steps.take(state); });
      if (!has_work) ended = true;
      if (!has_work && !failure) break;
      const std::int64_t turn = taken++;
      lock.unlock();

      attempt([&] { steps.work(state); });

      lock = std::unique_lock(delivering);
      turn_passed.wait(lock, [&] { return delivered == turn; });
      if (!first_failure) attempt([&] { steps.deliver(state); });
      if (failure && !first_failure) {
        first_failure = failure;
        ended = true;
        steps.abandon();
      }
      ++delivered;
      turn_passed.notify_all();
    }
  });
  if (first_failure) std::rethrow_exception(first_failure);
}

}  // namespace skerry::detail
