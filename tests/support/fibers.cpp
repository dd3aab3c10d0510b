#include "support/fibers.hpp"

#include <ucontext.h>

#include <memory>
#include <random>
#include <vector>

namespace skerry::test {
namespace {

constexpr std::size_t stack_bytes = std::size_t{128} << 10;

struct fiber {
  int number = 0;
  bool finished = false;
  ucontext_t context{};
  std::unique_ptr<char[]> stack = std::make_unique_for_overwrite<char[]>(stack_bytes);
};

thread_local ucontext_t scheduler;
thread_local fiber* running = nullptr;
thread_local const std::function<void(int)>* fiber_body = nullptr;

void run_to_end() {
  (*fiber_body)(running->number);
  running->finished = true;
}

// A context points into itself, so a fiber never moves.
[[gnu::noinline]] void prepare(fiber& fresh, int number) {
  fresh.number = number;
  getcontext(&fresh.context);
  fresh.context.uc_stack.ss_sp = fresh.stack.get();
  fresh.context.uc_stack.ss_size = stack_bytes;
  fresh.context.uc_link = &scheduler;
  makecontext(&fresh.context, run_to_end, 0);
}

}  // namespace

void run_fibers(int fibers, std::uint64_t seed, const std::function<void(int)>& body) {
  std::vector<std::unique_ptr<fiber>> unfinished;
  for (int number = 0; number < fibers; ++number) {
    prepare(*unfinished.emplace_back(std::make_unique<fiber>()), number);
  }
  fiber_body = &body;
  std::mt19937_64 random(seed);
  while (!unfinished.empty()) {
    const auto next = unfinished.begin() + static_cast<int>(random() % unfinished.size());
    running = next->get();
    // Bursts let one fiber get far ahead while another waits between two accesses.
    for (auto steps = 1 + random() % 6; steps > 0 && !running->finished; --steps) {
      swapcontext(&scheduler, &running->context);
    }
    if (running->finished) unfinished.erase(next);
  }
  running = nullptr;
  fiber_body = nullptr;
}

void yield_fiber() {
  if (running != nullptr) swapcontext(&running->context, &scheduler);
}

}  // namespace skerry::test
