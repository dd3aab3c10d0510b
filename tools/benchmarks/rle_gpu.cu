// Run-length encoding and decoding on the GPU, beside CUB. Both must give the same runs, and both
// must decode them to the input.
#include <skerry/rle.hpp>

#include "backend/portable.hpp"
#include "baselines/cub_rle.hpp"
#include "rle_workloads.hpp"
#include "suites.hpp"
#include "table.hpp"

namespace skerry::benchmarks {
namespace {

constexpr std::size_t input_bytes = std::size_t{1} << 30;
constexpr int timed_runs = 11;

struct timings {
  std::string name;
  std::size_t runs = 0;
  double floor = 0;
  double cub_encode = 0;
  double encode = 0;
  double cub_decode = 0;
  double decode = 0;
};

template <class T>
bool same_items(const gpu& device, const array<T, gpu>& a, const array<T, gpu>& b) {
  const T* first = a.data();
  const T* second = b.data();
  const auto differs = [=] __device__(std::int64_t i) { return first[i] != second[i]; };
  return a.size() == b.size() && !detail::first_where(device, std::ssize(a), differs);
}

template <class T>
runs<T, gpu> time_encoders(const gpu& device, const array<T, gpu>& items, timings& row) {
  // Room for the worst case, as a caller who has not counted would give.
  runs<T, gpu> theirs{{device, items.size()}, {device, items.size()}};
  array<int, gpu> count(device, 1);
  row.cub_encode =
      median_ms(device, timed_runs,
                baselines::prepare_cub_encode(device, items.borrow(), theirs.symbols.borrow(),
                                              theirs.lengths.borrow(), count.borrow()));
  runs<T, gpu> ours{detail::zeros<T>(device, items.size()),
                    detail::zeros<std::uint32_t>(device, items.size())};
  row.encode = median_ms(device, timed_runs, [&] {
    row.runs = rle_encode(device, items, ours.symbols.borrow(), ours.lengths.borrow());
  });
  for (runs<T, gpu>* each : {&theirs, &ours}) {
    each->symbols.truncate(row.runs);
    each->lengths.truncate(row.runs);
  }
  require_correct(std::cmp_equal(to_host(device, count)[0], row.runs) &&
                      same_items(device, ours.symbols, theirs.symbols) &&
                      same_items(device, ours.lengths, theirs.lengths),
                  row.name);
  return ours;
}

template <class T>
void time_decoders(const gpu& device, const array<T, gpu>& items, runs_view<T, gpu> encoded,
                   timings& row) {
  constexpr int slow_runs = 3;
  array<T, gpu> restored(device, items.size());
  const auto time = [&](int runs, const std::function<void()>& decoder) {
    detail::clear(device, restored.data(), restored.size());
    const double ms = median_ms(device, runs, decoder);
    require_correct(same_items(device, restored, items), row.name + ", decoded");
    return ms;
  };
  row.decode = time(timed_runs, [&] { rle_decode(device, encoded, restored.borrow()); });
  row.cub_decode =
      time(slow_runs, baselines::prepare_cub_decode(device, encoded, restored.borrow()));
}

void print_heading_for(const std::string& title, const std::string& baseline) {
  print_heading(title, {"Workload", "Runs", "Floor", baseline, "Skerry", "Share of floor speed",
                        "Speed-up", "Target"});
}

void print_times(const timings& row, double cub, double ours, double target) {
  print_row({row.name, std::to_string(row.runs), figure(row.floor), figure(cub), figure(ours),
             figure(100 * row.floor / ours) + "%", figure(cub / ours) + "x",
             at_least(cub / ours, target, "x")});
}

}  // namespace

void rle(const gpu& device) {
  const double ms_per_byte = read_floor_ms(device, input_bytes) / input_bytes;
  print_heading_for("Run-length encoding of 1 GiB on " + device.model() +
                        ", in ms. The floor moves the items, and a symbol and a 32-bit length for "
                        "each run, as fast as the device reads.",
                    "CUB");
  std::vector<timings> rows;
  const auto measure = [&]<class T>(const std::string& name, const array<T, cpu>& generated,
                                    double target) {
    timings row{.name = name};
    const auto items = to_backend(device, generated);
    const auto encoded = time_encoders(device, items, row);
    const std::size_t moved = input_bytes + row.runs * (sizeof(T) + sizeof(std::uint32_t));
    row.floor = ms_per_byte * static_cast<double>(moved);
    print_times(row, row.cub_encode, row.encode, target);
    time_decoders(device, items, encoded.borrow(), row);
    rows.push_back(row);
  };
  for_each_rle_workload(cpu(), input_bytes, measure);

  print_heading_for(
      "Decoding the same runs, in ms. CUB is given their offsets; Skerry sums and checks the "
      "lengths in the time shown.",
      "`DeviceCopy::Batched`");
  for (const timings& row : rows) print_times(row, row.cub_decode, row.decode, 1);
}

}  // namespace skerry::benchmarks
