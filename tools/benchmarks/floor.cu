// How fast the device can read memory.
#include "backend/portable.hpp"
#include "suites.hpp"

namespace skerry::benchmarks {

double read_floor_ms(const gpu& device, std::size_t bytes) {
  auto memory = detail::zeros<uint4>(device, bytes / sizeof(uint4));
  uint4* items = memory.data();
  const std::int64_t count = std::ssize(memory);
  // The store never happens, but the compiler cannot know that and so keeps the load.
  const auto read = [=] __device__(std::int64_t i) {
    const uint4 item = __ldcs(items + i);
    if ((item.x | item.y | item.z | item.w) != 0) items[0] = item;
  };
  return median_ms(device, 9, [&] { detail::for_each_light(device, count, read); });
}

}  // namespace skerry::benchmarks
