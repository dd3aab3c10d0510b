#include "output/temporary_name.hpp"

#include <skerry/error.hpp>

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <random>

namespace skerry::detail {
namespace {

// A signal handler can neither lock nor allocate, so the live names sit in a fixed table.
constexpr std::size_t most_names = 256;
std::array<std::atomic<const char*>, most_names> live_names;

std::atomic<int> delays = 0;
std::atomic<int> delayed_signal = 0;

void remove_files_and_end(int signal_number) {
  delayed_signal = signal_number;
  if (delays > 0) return;
  for (auto& slot : live_names) {
    if (const char* name = slot.load()) unlink(name);
  }
  std::signal(signal_number, SIG_DFL);
  std::raise(signal_number);
}

void catch_ending_signals() {
  for (const int signal_number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    struct sigaction current{};
    sigaction(signal_number, nullptr, &current);
    if (current.sa_handler == SIG_DFL) std::signal(signal_number, remove_files_and_end);
  }
}

}  // namespace

temporary_name::temporary_name(const std::filesystem::path& folder) {
  std::random_device entropy;
  path_ = folder / fmt::format(".skerry-{:08x}{:08x}", entropy(), entropy());
  catch_ending_signals();
  for (auto& slot : live_names) {
    const char* vacant = nullptr;
    if (slot.compare_exchange_strong(vacant, c_str())) {
      slot_ = &slot;
      return;
    }
  }
  throw error(fmt::format("cannot write more than {} files at once", most_names));
}

delayed_signals::delayed_signals() { ++delays; }

delayed_signals::~delayed_signals() {
  if (--delays == 0 && delayed_signal != 0) remove_files_and_end(delayed_signal);
}

temporary_name::~temporary_name() {
  unlink(c_str());
  slot_->store(nullptr);
}

}  // namespace skerry::detail
