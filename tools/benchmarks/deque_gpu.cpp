// The deque in each kind of GPU memory. Every thread's results must be those of std::deque.
#include "device-deque/workload.hpp"
#include "suites.hpp"
#include "table.hpp"

#include <fmt/core.h>

namespace skerry::benchmarks {

void deque_layouts(const gpu& device) {
  using namespace device_deque;
  constexpr workload work{.blocks = 256, .block_size = 64, .capacity = 64, .rounds = 1000};
  constexpr int runs = 7;
  constexpr double target_speed_up = 10;
  const auto time = [&](storage kind, layout order) {
    const measurement result = measure(device, work, kind, order, runs);
    const auto difference = find_difference(work, result.threads);
    require_correct(!difference, fmt::format("the deque in {} memory, {}: {}", name_of(kind),
                                             name_of(order), difference.value_or("")));
    return result.ms;
  };

  print_heading(
      fmt::format("The deque on {}, in ms: {} x {} threads, capacity {}, {} rounds.",
                  device.model(), work.blocks, work.block_size, work.capacity, work.rounds),
      {"Storage", "Contiguous", "Interleaved", "Speed-up", "Target"});
  for (const storage kind : {storage::shared, storage::global}) {
    const double contiguous = time(kind, layout::contiguous);
    const double interleaved = time(kind, layout::interleaved);
    const double speed_up = contiguous / interleaved;
    print_row({std::string(name_of(kind)), figure(contiguous), figure(interleaved),
               figure(speed_up) + "x", at_least(speed_up, target_speed_up, "x")});
  }
  print_row({"local", figure(time(storage::local, layout::contiguous)), "", "", ""});
}

}  // namespace skerry::benchmarks
