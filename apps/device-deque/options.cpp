#include "device-deque/options.hpp"

#include "common/command_line.hpp"

namespace skerry::device_deque {
namespace {

// Each thread's results come back to the host.
constexpr std::uint32_t most_threads = 1 << 24;
constexpr std::uint32_t most_capacity = 1 << 24;

void add_flags(CLI::App& command, options& chosen) {
  using enum storage;
  app::add_choice(
      command, "--storage", chosen.kind, "Where the slots are (default all)",
      {{"local", local}, {"shared", shared}, {"global", global}, {"all", std::nullopt}});
  app::add_number(command, "--blocks", chosen.work.blocks, "Blocks of threads (default 256)", 1,
                  most_threads);
  app::add_number(command, "--block-size", chosen.work.block_size,
                  "Threads in a block (default 64)", 1, most_block_size);
  app::add_number(command, "--capacity", chosen.work.capacity,
                  "Slots in each thread's deque (default 64)", 1, most_capacity);
  app::add_number(command, "--rounds", chosen.rounds,
                  fmt::format("Times to fill and drain it (default {} on a GPU, {} on the CPU)",
                              default_gpu_rounds, default_cpu_rounds),
                  0);
  command.add_flag("--print", chosen.print, "List each thread's front, one a line");
  app::add_common_flags(command, chosen.common);
}

}  // namespace

std::optional<options> parse_options(int argc, const char* const* argv) {
  CLI::App command(
      "Times a deque for each thread in local, shared and global memory. In a round, a thread\n"
      "pushes half the capacity at each end and pops it all into a checksum. After the rounds it\n"
      "fills the deque once more and reports its front.",
      "device-deque");
  options chosen;
  add_flags(command, chosen);
  app::add_examples(
      command, {{"device-deque --verify", "Time every storage, and check it against std::deque."},
                {"device-deque --storage shared --capacity 255 --rounds 1000 --json",
                 "Compare the two layouts of shared memory."},
                {"device-deque --blocks 1 --block-size 8 --print --quiet", "List eight fronts."}});
  if (!app::parse(command, argc, argv)) return std::nullopt;
  if (chosen.work.threads() > most_threads) {
    throw app::usage_error(fmt::format("--blocks times --block-size may be at most {}, not {}",
                                       most_threads, chosen.work.threads()));
  }
  return chosen;
}

}  // namespace skerry::device_deque
