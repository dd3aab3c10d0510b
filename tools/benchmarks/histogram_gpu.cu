// Histograms of values that are resident on the GPU. Every timed method must give CUB's counts.
#include "baselines/cub_histogram.hpp"
#include "histogram_workloads.hpp"

namespace skerry::benchmarks {
namespace {

constexpr std::size_t input_bytes = std::size_t{1} << 30;
constexpr int timed_runs = 9;

template <sample T>
baselines::timed_counts run_cub(const gpu& device, const histogram_workload& work,
                                view<const T, gpu> values, int runs) {
  const auto cub =
      baselines::cub_histogram_even(device, values, work.bins, work.low, work.high, runs);
  if (!cub) throw error(std::string("CUB cannot count ") + work.name);
  return *cub;
}

// Bytes must reach a percentage of the floor's speed, and the others a multiple of CUB's.
template <sample T>
void measure(const gpu& device, const histogram_workload& work, double floor, double target) {
  const auto values = make_values<T>(device, work, input_bytes);
  const auto cub = run_cub(device, work, values.borrow(), timed_runs);
  const double ours = histogram_ms(device, work, values.borrow(), histogram_strategy::automatic,
                                   timed_runs, cub.bins);
  const double of_floor = 100 * floor / ours;
  print_row(
      {work.name, figure(floor), figure(cub.ms), figure(ours), figure(cub.ms / ours) + "x",
       figure(of_floor) + "%",
       sizeof(T) == 1 ? at_least(of_floor, target, "%") : at_least(cub.ms / ours, target, "x")});
}

void measure_classics(const gpu& device, const histogram_workload& work) {
  using enum histogram_strategy;
  const auto values = make_values<std::uint8_t>(device, work, input_bytes);
  const auto cub = run_cub(device, work, values.borrow(), 1);
  const auto time = [&](histogram_strategy strategy) {
    // A short run first, since a kernel is loaded when it is first launched.
    histogram<std::uint8_t, gpu>(device, even_edges<std::uint8_t>(work.bins, work.low, work.high),
                                 {strategy})
        .add(values.borrow().subview(0, 4096));
    return figure(histogram_ms(device, work, values.borrow(), strategy, 1, cub.bins));
  };
  print_row({work.name, time(block), time(interleaved), time(privatized), time(aggregated)});
}

}  // namespace

void histograms(const gpu& device) {
  const double floor = read_floor_ms(device, input_bytes);
  print_heading("Histograms of 1 GiB on " + device.model() + ", in ms.",
                {"Workload", "Floor", "CUB", "Skerry", "Over CUB", "Of floor speed", "Target"});
  for (const auto& work : {uniform_bytes, letters, one_byte, byte_runs}) {
    measure<std::uint8_t>(device, work, floor, 92);
  }
  measure<float>(device, floats, floor, 7);
  measure<std::uint32_t>(device, uniform_keys, floor, 15);
  for (const auto& work : {zipf_keys, scattered_keys})
    measure<std::uint32_t>(device, work, floor, 2);

  print_heading("The classic strategies on the same bytes, in ms for one run.",
                {"Workload", "block", "interleaved", "privatized", "aggregated"});
  for (const auto& work : {letters, byte_runs}) measure_classics(device, work);
}

}  // namespace skerry::benchmarks
