#include "backend/thread_team.hpp"

#include "backend/machine_limits.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <optional>
#include <system_error>
#include <thread>
#include <utility>

namespace skerry::detail {
namespace {

constexpr std::size_t cache_line = 64;

// Where one thread waits for a condition on atomics. Whoever makes it true then calls `wake`.
class waiting_place {
 public:
  // A solver's products follow each other sooner than a sleeping thread wakes, so it may poll
  // first.
  void wait(bool polls, const auto& condition) {
    using clock = std::chrono::steady_clock;
    constexpr std::chrono::microseconds polling_time(500);
    for (const auto end = clock::now() + polling_time; polls && clock::now() < end;) {
      if (condition()) return;
#ifdef __x86_64__
      __builtin_ia32_pause();
#endif
    }
    std::unique_lock lock(mutex_);
    asleep_ = true;
    woken_.wait(lock, condition);
    asleep_ = false;
  }

  void wake() {
    if (!asleep_) return;
    const std::scoped_lock lock(mutex_);
    woken_.notify_one();
  }

 private:
  std::mutex mutex_;
  std::condition_variable woken_;
  std::atomic<bool> asleep_ = false;
};

thread_local bool is_in_task = false;

// The helpers of one calling thread. A loop offers seats, and a helper takes one to join it.
class thread_team {
 public:
  thread_team() = default;
  thread_team(const thread_team&) = delete;
  thread_team& operator=(const thread_team&) = delete;
  ~thread_team() {
    ending_ = true;
    for (helper& each : helpers_) each.place.wake();
    helpers_.clear();
  }

  void run(int threads, std::int64_t tasks, void (*body)(const void*, std::int64_t),
           const void* context) {
    start_helpers(threads - 1);
    const auto seats =
        static_cast<int>(std::min<std::int64_t>({threads - 1, tasks - 1, std::ssize(helpers_)}));
    loop_ = {body, context, tasks};
    next_task_ = 0;
    finished_ = 0;
    polls_ = threads <= cores_;
    invited_ = seats;
    free_seats_ = seats;
    for (int i = 0; i < seats; ++i) helpers_[i].place.wake();
    take_tasks();
    const int joined = seats - free_seats_.exchange(0);
    caller_.wait(polls_, [&] { return finished_ == joined; });
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  struct alignas(cache_line) helper {
    waiting_place place;
    std::jthread thread;
  };

  void start_helpers(int wanted) {
    while (std::ssize(helpers_) < wanted) {
      const auto index = static_cast<int>(helpers_.size());
      helper& added = helpers_.emplace_back();
      try {
        added.thread = std::jthread([this, &added, index] { serve(added.place, index); });
      } catch (const std::system_error&) {
        return helpers_.pop_back();  // Those that did start share the work.
      }
    }
  }

  void serve(waiting_place& place, int index) {
    undo_inherited_binding();
    while (!ending_) {
      place.wait(polls_, [&] { return ending_ || (free_seats_ > 0 && index < invited_); });
      int seats = free_seats_;
      if (seats == 0 || !free_seats_.compare_exchange_strong(seats, seats - 1)) continue;
      take_tasks();
      ++finished_;
      caller_.wake();
    }
  }

  void take_tasks() {
    is_in_task = true;
    const auto [body, context, tasks] = loop_;
    for (std::int64_t task = next_task_++; task < tasks; task = next_task_++) {
      try {
        body(context, task);
      } catch (...) {
        const std::scoped_lock lock(failing_);
        failure_ = std::current_exception();
      }
    }
    is_in_task = false;
  }

  // These change only while no seat is free or taken.
  struct {
    void (*body)(const void*, std::int64_t);
    const void* context;
    std::int64_t tasks;
  } loop_{};
  std::atomic<int> invited_ = 0;
  // Polling would only take time from other threads when there are more of them than cores.
  std::atomic<bool> polls_ = false;

  std::atomic<int> free_seats_ = 0;
  std::atomic<bool> ending_ = false;
  alignas(cache_line) std::atomic<std::int64_t> next_task_ = 0;
  alignas(cache_line) std::atomic<int> finished_ = 0;
  waiting_place caller_;
  std::mutex failing_;
  std::exception_ptr failure_;
  int cores_ = usable_cores();
  std::deque<helper> helpers_;
};

thread_local std::optional<thread_team> own_team;

// A forked child would have a team but not its threads, so the team is ended first.
void end_team_before_fork() {
  if (!is_in_task) own_team.reset();
}

}  // namespace

void run_tasks(int threads, std::int64_t tasks, void (*run)(const void*, std::int64_t),
               const void* context) {
  if (is_in_task) {
    for (std::int64_t task = 0; task < tasks; ++task) run(context, task);
    return;
  }
  [[maybe_unused]] static const int registered =
      pthread_atfork(end_team_before_fork, nullptr, nullptr);
  (own_team ? *own_team : own_team.emplace()).run(threads, tasks, run, context);
}

}  // namespace skerry::detail
