// Run-length encoding and decoding on the CPU, beside plain loops.
#include <skerry/rle.hpp>

#include "rle_workloads.hpp"
#include "suites.hpp"
#include "table.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace skerry::benchmarks {
namespace {

constexpr int timed_runs = 3;

template <class T>
std::size_t encode_by_loop(view<const T, cpu> items, T* symbols, std::uint32_t* lengths) {
  std::size_t count = 0;
  for (std::size_t first = 0, last = 0; first < items.size(); first = last) {
    while (last < items.size() && items[last] == items[first]) ++last;
    symbols[count] = items[first];
    lengths[count++] = static_cast<std::uint32_t>(last - first);
  }
  return count;
}

template <class T>
void decode_by_loop(runs_view<T, cpu> encoded, T* items) {
  for (std::size_t run = 0; run < encoded.symbols.size(); ++run) {
    items = std::fill_n(items, encoded.lengths[run], encoded.symbols[run]);
  }
}

template <class T>
void measure(const cpu& host, const std::string& name, const array<T, cpu>& items) {
  runs<T, cpu> plain{{host, items.size()}, {host, items.size()}};
  std::size_t count = 0;
  const double plain_encode = median_ms(host, 1, [&] {
    count = encode_by_loop(items.borrow(), plain.symbols.data(), plain.lengths.data());
  });
  plain.symbols.truncate(count);
  plain.lengths.truncate(count);

  runs<T, cpu> ours{{host, count}, {host, count}};
  const double encode = median_ms(host, timed_runs, [&] {
    require_correct(rle_encode(host, items, ours.symbols.borrow(), ours.lengths.borrow()) == count,
                    name);
  });
  require_correct(std::ranges::equal(ours.symbols, plain.symbols) &&
                      std::ranges::equal(ours.lengths, plain.lengths),
                  name);

  array<T, cpu> restored(host, items.size());
  const double decode =
      median_ms(host, timed_runs, [&] { rle_decode(host, ours.borrow(), restored.borrow()); });
  require_correct(std::ranges::equal(restored, items), name + ", decoded");
  const double plain_decode =
      median_ms(host, 1, [&] { decode_by_loop(plain.borrow(), restored.data()); });
  print_row({name, figure(plain_encode), figure(encode), figure(plain_encode / encode) + "x",
             figure(plain_decode), figure(decode), figure(plain_decode / decode) + "x"});
}

}  // namespace

void rle(const cpu& host) {
  constexpr std::size_t mebibytes = 64;
  print_heading(fmt::format("Run-length encoding of {} MiB on {} CPU threads, in ms. The plain "
                            "loops use one.",
                            mebibytes, host.threads()),
                {"Workload", "Encoding by a plain loop", "Skerry", "Speed-up",
                 "Decoding by a plain loop", "Skerry", "Speed-up"});
  for_each_rle_workload(host, mebibytes << 20,
                        [&](const std::string& name, const auto& items, double /*target*/) {
                          measure(host, name, items);
                        });
}

}  // namespace skerry::benchmarks
