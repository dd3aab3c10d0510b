#include "streaming/growth_gate.hpp"

#include <algorithm>
#include <exception>

namespace skerry::detail {

template <class Condition>
void growth_gate::help_until(lock& held, const Condition& condition) {
  // A huge page of table slots, so that two threads seldom fault on the same one.
  constexpr std::int64_t range_length = std::int64_t{1} << 17;
  while (!condition()) {
    if (taken_ == shared_count_) {
      changed_.wait(held);
      continue;
    }
    const std::int64_t first = taken_;
    const std::int64_t last = taken_ = std::min(shared_count_, first + range_length);
    held.unlock();
    (*shared_body_)(first, last);
    held.lock();
    finished_ += last - first;
    if (finished_ == shared_count_) changed_.notify_all();
  }
}

void growth_gate::lock_shared() {
  lock held(mutex_);
  help_until(held, [&] { return !closed_; });
  ++inside_;
}

void growth_gate::unlock_shared() {
  const lock held(mutex_);
  if (--inside_ == 0 && closed_) changed_.notify_all();
}

void growth_gate::rebuild(const std::function<void()>& body) {
  lock held(mutex_);
  if (closed_) {
    held.unlock();
    unlock_shared();
    lock_shared();
    return;
  }
  closed_ = true;
  --inside_;
  changed_.wait(held, [&] { return inside_ == 0; });

  held.unlock();
  std::exception_ptr failure;
  try {
    body();
  } catch (...) {
    failure = std::current_exception();
  }
  held.lock();

  closed_ = false;
  ++inside_;
  changed_.notify_all();
  if (failure) std::rethrow_exception(failure);
}

void growth_gate::share(std::int64_t count, const range_body& body) {
  lock held(mutex_);
  shared_body_ = &body;
  shared_count_ = count;
  taken_ = finished_ = 0;
  changed_.notify_all();
  help_until(held, [&] { return finished_ == count; });
}

}  // namespace skerry::detail
