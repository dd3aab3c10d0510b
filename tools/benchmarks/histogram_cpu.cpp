// Histograms on the CPU, beside a loop on one core that knows its values fit the bins.
#include "histogram_workloads.hpp"

namespace skerry::benchmarks {
namespace {

constexpr std::size_t input_bytes = std::size_t{256} << 20;

template <sample T>
void measure(const cpu& host, const histogram_workload& work) {
  const auto values = make_values<T>(host, work, input_bytes);
  // Exact, as every workload's bins are a power of two wide.
  const double scale = static_cast<double>(work.bins) / (work.high - work.low);
  std::vector<std::uint64_t> expected(work.bins);
  const double plain = detail::time_runs(host, 1, [&] {
                         for (const T value : values) {
                           if constexpr (std::integral<T>) {
                             ++expected[value];
                           } else {
                             ++expected[static_cast<int>(value * scale)];
                           }
                         }
                       }).front();
  const double ours =
      histogram_ms<T>(host, work, values, histogram_strategy::automatic, 3, expected);
  print_row({work.name, figure(plain), figure(ours), figure(plain / ours) + "x",
             figure(input_bytes / ours / 1e6)});
}

}  // namespace

void histograms(const cpu& host) {
  print_heading(
      "Histograms of 256 MiB on " + std::to_string(host.threads()) + " CPU threads, in ms.",
      {"Workload", "Plain loop, one core", "Skerry", "Speed-up", "GB/s"});
  for (const auto& work : {uniform_bytes, one_byte}) measure<std::uint8_t>(host, work);
  measure<float>(host, floats);
  for (const auto& work : {uniform_keys, zipf_keys}) measure<std::uint32_t>(host, work);
}

}  // namespace skerry::benchmarks
