// Each stage of the device's encoder on its own, against a plain loop.
#include "backend/portable.hpp"
#include "rle/boundaries.cuh"
#include "rle/compaction.cuh"
#include "rle/look_back.cuh"
#include "support/backends.hpp"

#include <numeric>
#include <random>

namespace skerry::detail {
namespace {

using rle_stages_on_gpu = test::backend_test<gpu>;

constexpr geometry one_warp{1, warp_size};
constexpr double densities[]{0, 0.001, 0.1, 0.5, 1};

// Rising places below `size`, each with a probability.
std::vector<int> random_places(int size, double density) {
  std::mt19937 random(size);
  std::vector<int> places;
  for (int place = 0; place < size; ++place) {
    if (std::bernoulli_distribution(density)(random)) places.push_back(place);
  }
  return places;
}

std::vector<std::uint32_t> bitmap_of(const std::vector<int>& places, int words) {
  std::vector<std::uint32_t> bitmap(words);
  for (const int place : places) bitmap[place / word_bits] |= 1U << (place % word_bits);
  return bitmap;
}

std::pair<int, int> as_pair(run_ends ends) { return {ends.count, ends.reach}; }

template <class Bits>
__global__ void mark(slice_items<Bits> items, std::uint32_t* bitmap, run_ends* found) {
  __shared__ marked_segment<Bits> marked;
  const run_ends ends = mark_run_ends(items, 0, marked);
  for (int word = lane_in_warp(); word < segment_words<Bits>; word += warp_size)
    bitmap[word] = marked.ends[word];
  if (threadIdx.x == 0) *found = ends;
}

// The slice starts `skipped` items into a segment, and ends `short_by` before the segment does.
template <class Bits>
void check_boundaries(const gpu& on, double density, int skipped, int short_by, bool closed) {
  const int last = segment_size<Bits> - short_by;
  const auto changes = random_places(last, density);
  std::vector<Bits> items(last + 1);
  for (int place = 0; place < last; ++place) {
    // Neighbours differ in one bit, and each bit has its turn.
    const bool changed = std::ranges::binary_search(changes, place);
    items[place + 1] =
        items[place] ^ static_cast<Bits>(Bits{changed} << (place / 3 % (8 * sizeof(Bits))));
  }
  std::vector<int> ends;
  for (int place = skipped; place < last; ++place) {
    if (items[place] != items[place + 1] || (closed && place == last - 1)) ends.push_back(place);
  }

  const auto stored = to_backend(on, items);
  array<std::uint32_t, gpu> bitmap(on, segment_words<Bits>);
  array<run_ends, gpu> found(on, 1);
  const encoding_slice<Bits, std::uint32_t> slice{
      stored.data() + skipped, last - skipped, closed, 0, nullptr, nullptr, 0};
  launch(on, mark<Bits>, one_warp, slice_items<Bits>(slice), bitmap.data(), found.data());
  EXPECT_EQ(to_host(on, bitmap), bitmap_of(ends, segment_words<Bits>));
  EXPECT_EQ(as_pair(read_item(on, found.data())),
            std::pair(int(ends.size()), ends.empty() ? 0 : ends.back() + 1 - skipped));
}

TEST_F(rle_stages_on_gpu, boundaries_are_the_items_that_differ_from_the_next) {
  const auto check_width = [](auto bits) {
    for (const double density : densities) {
      SCOPED_TRACE(testing::Message() << sizeof bits << " bytes, density " << density);
      check_boundaries<decltype(bits)>(on(), density, 0, 0, false);
      check_boundaries<decltype(bits)>(on(), density, 1, 37, true);
    }
  };
  check_width(std::uint8_t{});
  check_width(std::uint16_t{});
  check_width(std::uint32_t{});
  check_width(std::uint64_t{});
}

// Block i plays tile `first_tile + i`.
__global__ void scan(tile_state* states, int first_tile, const run_ends* own, run_ends* before) {
  const int tile = first_tile + static_cast<int>(blockIdx.x);
  const run_ends sum = look_back(states, tile, own[tile]);
  if (threadIdx.x == 0) before[tile] = sum;
}

TEST_F(rle_stages_on_gpu, the_scan_sums_earlier_tiles_however_far_back_a_total_is_known) {
  constexpr int tiles = 700;
  std::vector<run_ends> own(tiles);
  for (const int tile : random_places(tiles, 0.6)) own[tile] = {tile + 1, 1000 * (tile + 1)};
  std::vector<run_ends> expected(tiles + 1);
  for (int tile = 0; tile < tiles; ++tile) expected[tile + 1] = expected[tile] + own[tile];

  const auto stored = to_backend(on(), own);
  // The tiles before `waiting` are complete, and the rest before `first_tile` know only themselves.
  for (const auto& [waiting, first_tile] :
       {std::pair{0, 0}, {0, 500}, {1, 33}, {100, 131}, {100, 164}, {7, 400}}) {
    std::vector<tile_state> states(tiles);
    for (int tile = 0; tile < first_tile; ++tile) {
      states[tile] = tile < waiting
                         ? tile_state::of(tile_knows::all_through_itself, expected[tile + 1])
                         : tile_state::of(tile_knows::itself, own[tile]);
    }
    auto published = to_backend(on(), states);
    auto before = zeros<run_ends>(on(), tiles);
    launch(on(), scan, {tiles - first_tile, warp_size}, published.data(), first_tile, stored.data(),
           before.data());
    const auto sums = to_host(on(), before);
    states = to_host(on(), published);
    for (int tile = first_tile; tile < tiles; ++tile) {
      ASSERT_EQ(as_pair(sums[tile]), as_pair(expected[tile])) << tile << " from " << first_tile;
      ASSERT_EQ(as_pair(states[tile].ends()), as_pair(expected[tile + 1])) << tile;
    }
  }
}

constexpr int words = segment_words<std::uint8_t>;

__global__ void compact(const std::uint32_t* bitmap, int* places) {
  __shared__ end_list list;
  list_run_ends<words>(bitmap, list, [&](int count) {
    for (int i = lane_in_warp(); i < count; i += warp_size) places[i] = list[i];
    places += count;
  });
}

TEST_F(rle_stages_on_gpu, compaction_lists_the_set_bits_in_order) {
  for (const double density : densities) {
    auto expected = random_places(words * word_bits, density);
    const auto bitmap = to_backend(on(), bitmap_of(expected, words));
    auto places = zeros<int>(on(), words * word_bits);
    launch(on(), compact, one_warp, bitmap.data(), places.data());
    expected.resize(places.size());
    EXPECT_EQ(to_host(on(), places), expected) << density;
  }
}

using wide_slice = encoding_slice<std::uint32_t, std::uint64_t>;

// The list is handed over in two parts.
__global__ void write_runs(wide_slice slice, int start, run_ends before, const int* ends,
                           int count) {
  __shared__ end_list list;
  run_writer writer(slice, slice.items + start, start, before);
  for (const int part : {count / 3, count - count / 3}) {
    for (int i = lane_in_warp(); i < part; i += warp_size)
      list[i] = static_cast<std::uint16_t>(ends[i]);
    __syncwarp();
    writer.write(list, part);
    __syncwarp();
    ends += part;
  }
}

// What a warp writes for a segment at `start`, in which each item is its own position.
struct written_runs {
  static constexpr int start = 100'000;
  static constexpr int size = 2000;
  static constexpr std::uint64_t carried = std::uint64_t{5} << 32;

  std::vector<int> ends = random_places(size, 0.3);
  std::vector<std::uint32_t> symbols;
  std::vector<std::uint64_t> lengths;

  written_runs(const gpu& on, run_ends before) {
    std::vector<std::uint32_t> items(start + size);
    std::iota(items.begin(), items.end(), 0);
    const auto stored = to_backend(on, items);
    const auto listed = to_backend(on, ends);
    const int count = static_cast<int>(ends.size());
    const int room = before.count + count;
    auto all_symbols = zeros<std::uint32_t>(on, room);
    auto all_lengths = zeros<std::uint64_t>(on, room);
    const wide_slice slice{stored.data(),      start + size,       true, carried,
                           all_symbols.data(), all_lengths.data(), room};
    launch(on, write_runs, one_warp, slice, start, before, listed.data(), count);
    symbols = to_host(on, all_symbols.borrow().subview(before.count, count));
    lengths = to_host(on, all_lengths.borrow().subview(before.count, count));
  }
};

TEST_F(rle_stages_on_gpu, a_length_is_the_distance_from_the_end_before_even_in_an_earlier_slice) {
  for (const run_ends before : {run_ends{0, 0}, {45, 70}}) {
    const written_runs runs(on(), before);
    std::vector<std::uint64_t> expected(runs.ends.size());
    std::adjacent_difference(runs.ends.begin(), runs.ends.end(), expected.begin());
    expected[0] += runs.start + 1 - before.reach + (before.count == 0 ? runs.carried : 0);
    EXPECT_EQ(runs.lengths, expected);
  }
}

TEST_F(rle_stages_on_gpu, a_symbol_is_the_item_at_its_runs_end) {
  const written_runs runs(on(), {45, 70});
  std::vector<std::uint32_t> expected(runs.ends.begin(), runs.ends.end());
  for (std::uint32_t& symbol : expected) symbol += runs.start;
  EXPECT_EQ(runs.symbols, expected);
}

}  // namespace
}  // namespace skerry::detail
