// Decodes by equal tiles of the output, so that threads share the work whatever the runs' lengths.
#include "backend/portable.hpp"
#include "rle/cpu_vectors.hpp"
#include "rle/steps.hpp"

namespace skerry::detail {
namespace {

constexpr std::int64_t tile_bytes = 256 << 10;
constexpr int vector_bytes = 32;

// Writes `symbol` from `first` up to `last`, and perhaps further, but not from `limit` on. Most
// short runs are thus one store, whose excess the next run overwrites.
template <class Bits>
void spread(Bits symbol, Bits* items, std::int64_t first, std::int64_t last, std::int64_t limit) {
  constexpr int lanes = vector_bytes / sizeof(Bits);
  using vector [[gnu::vector_size(vector_bytes)]] = Bits;
  const vector copies = vector{} + symbol;
  if (last + lanes <= limit) [[likely]] {
    do {
      std::memcpy(items + first, &copies, sizeof copies);
      first += lanes;
    } while (first < last);
    return;
  }
  last = std::min(last, limit);
  for (; first + lanes <= last; first += lanes) std::memcpy(items + first, &copies, sizeof copies);
  for (; first < last; ++first) store_bits(items + first, symbol);
}

// Writes the items from `first` up to `last`, and no others.
template <class Bits, class Length>
void expand_tile(const Bits* symbols, view<const Length, cpu> lengths,
                 view<const std::int64_t, cpu> offsets, Bits* items, std::int64_t first,
                 std::int64_t last) {
  std::int64_t group =
      bisect(0, std::ssize(offsets), [&](std::int64_t i) { return offsets[i] > first; }) - 1;
  for (; offsets[group] < last; ++group) {
    std::int64_t run = group * runs_per_group;
    const std::int64_t stop = std::min(run + runs_per_group, std::ssize(lengths));
    std::int64_t start = offsets[group];
    std::int64_t next = std::max(start, first);
    if (const std::int64_t end = offsets[group + 1]; end - start == stop - run) {
      // Every length is 1.
      std::memcpy(items + next, symbols + run + (next - start),
                  (std::min(end, last) - next) * sizeof(Bits));
      continue;
    }
    while (start + static_cast<std::int64_t>(lengths[run]) <= first) start += lengths[run++];
    for (; run < stop && next < last; ++run) {
      start += lengths[run];
      spread(load_bits(symbols + run), items, next, start, last);
      next = start;
    }
  }
}

template <class Length>
std::int64_t group_size(view<const Length, cpu> lengths, std::int64_t group) {
  const std::int64_t stop = std::min((group + 1) * runs_per_group, std::ssize(lengths));
  std::int64_t size = 0;
  for (std::int64_t run = group * runs_per_group; run < stop; ++run) {
    size += counted_length(lengths[run]);
  }
  return size;
}

}  // namespace

template <class Length>
array<std::int64_t, cpu> group_offsets(const cpu& host, view<const Length, cpu> lengths) {
  constexpr std::int64_t groups_per_task = 256;
  const std::int64_t groups = (std::ssize(lengths) + runs_per_group - 1) / runs_per_group;
  array<std::int64_t, cpu> offsets(host, groups + 1);
  for_each_range(host, groups, groups_per_task, [&](std::int64_t first, std::int64_t last) {
    vectorised([&] {
      for (std::int64_t i = first; i < last; ++i) offsets[i + 1] = group_size(lengths, i);
    });
  });
  offsets[0] = 0;
  for (std::int64_t i = 0; i < groups; ++i) {
    offsets[i + 1] = std::min(offsets[i] + offsets[i + 1], max_decoded_items + 1);
  }
  return offsets;
}

template <class Bits, class Length>
void expand_runs(const cpu& host, const Bits* symbols, view<const Length, cpu> lengths,
                 view<const std::int64_t, cpu> offsets, view<Bits, cpu> items) {
  constexpr std::int64_t tile_items = tile_bytes / sizeof(Bits);
  for_each_range(host, std::ssize(items), tile_items, [&](std::int64_t first, std::int64_t last) {
    vectorised([&] { expand_tile(symbols, lengths, offsets, items.data(), first, last); });
  });
}

template array<std::int64_t, cpu> group_offsets(const cpu&, view<const std::uint32_t, cpu>);
template array<std::int64_t, cpu> group_offsets(const cpu&, view<const std::uint64_t, cpu>);

#define SKERRY_INSTANTIATE(Bits, Length)                                      \
  template void expand_runs(const cpu&, const Bits*, view<const Length, cpu>, \
                            view<const std::int64_t, cpu>, view<Bits, cpu>);
SKERRY_FOR_EACH_RUN_TYPE(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
