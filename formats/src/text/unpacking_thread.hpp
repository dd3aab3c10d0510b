// Takes every chunk of a compressed stream on one thread. If the reading threads took turns, nobody
// would unpack while the next one woke, which costs a quarter of the time on a virtual machine.
#pragma once

#include "backend/machine_limits.hpp"
#include "text/chunk_source.hpp"

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

namespace skerry::detail {

class unpacking_thread {
 public:
  unpacking_thread(chunk_source& source, std::size_t callers)
      : source_(source), thread_([this](const std::stop_token& stop) { serve(stop); }) {
    const std::scoped_lock lock(mutex_);
    orders_.reserve(callers);
  }

  // As the source's own. The callers may call it at once, and it does not throw.
  bool take(chunk_buffer& buffer) {
    order own{buffer};
    std::unique_lock lock(mutex_);
    orders_.push_back(&own);
    ordered_.notify_one();
    own.served.wait(lock, [&] { return own.has_chunk.has_value(); });
    return own.has_chunk.value_or(false);
  }

 private:
  struct order {
    chunk_buffer& buffer;
    std::optional<bool> has_chunk{};
    std::condition_variable served{};
  };

  void serve(const std::stop_token& stop) {
    undo_inherited_binding();
    std::unique_lock lock(mutex_);
    while (ordered_.wait(lock, stop, [&] { return !orders_.empty(); })) {
      // The latest, so that no more buffers are touched than the work needs.
      order& next = *orders_.back();
      orders_.pop_back();
      lock.unlock();
      const bool has_chunk = source_.take(next.buffer);
      lock.lock();
      next.has_chunk = has_chunk;
      next.served.notify_one();
    }
  }

  chunk_source& source_;
  std::mutex mutex_;
  std::condition_variable_any ordered_;
  std::vector<order*> orders_;
  std::jthread thread_;
};

}  // namespace skerry::detail
