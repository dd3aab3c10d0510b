// Lets threads share a structure that must now and then be rebuilt with none of them inside.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>

namespace skerry::detail {

// Threads go inside with a `std::shared_lock`. Unlike a `std::shared_mutex`, the gate admits nobody
// once a rebuild is wanted, so that cannot starve, and the threads that it stops help to rebuild.
class growth_gate {
 public:
  using range_body = std::function<void(std::int64_t first, std::int64_t last)>;

  void lock_shared();
  void unlock_shared();

  // Called from inside, and returns inside. Runs `body` once all other threads have left, unless
  // another thread's rebuild came first: then it only helps with that one, so check and call again.
  void rebuild(const std::function<void()>& body);

  // Called from a rebuild: shares 0 to `count`, in ranges, among the threads at the gate. `body`
  // must not throw.
  void share(std::int64_t count, const range_body& body);

 private:
  using lock = std::unique_lock<std::mutex>;

  template <class Condition>
  void help_until(lock& held, const Condition& condition);

  std::mutex mutex_;
  std::condition_variable changed_;
  int inside_ = 0;
  bool closed_ = false;
  const range_body* shared_body_ = nullptr;
  std::int64_t shared_count_ = 0;
  std::int64_t taken_ = 0;
  std::int64_t finished_ = 0;
};

}  // namespace skerry::detail
