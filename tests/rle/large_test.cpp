// More than 2^32 items, with a run longer than 2^32. They are made and checked on the back end.
#include <skerry/rle.hpp>

#include "backend/portable.hpp"
#include "support/backends.hpp"

#include <gmock/gmock.h>
#include <sys/mman.h>
#include <unistd.h>

namespace skerry::test {
namespace {

using detail::this_backend;
using testing::ElementsAre;
using bytes = view<std::uint8_t, this_backend>;

constexpr std::uint64_t limit_32 = std::uint64_t{1} << 32;
constexpr std::uint64_t long_run = limit_32 + 1000;
const std::vector<std::uint8_t> head{1, 1, 1, 1, 1, 1, 1, 2};
const std::vector<std::uint8_t> tail{3, 3, 4, 5, 5, 5};
constexpr std::size_t size = 8 + long_run + 6;

#ifdef __CUDACC__

#define SKERRY_LARGE_SUITE rle_large_gpu

class large_memory {
 public:
  explicit large_memory(const gpu& on) : items_(detail::zeros<std::uint8_t>(on, size)) {}
  bytes borrow() { return items_.borrow(); }

 private:
  array<std::uint8_t, gpu> items_;
};

#else

#define SKERRY_LARGE_SUITE rle_large_cpu

// Zeros that cost little memory: but for the two ends, one small file is mapped again and again.
// So a gap in what is written shows only near the ends, where a position that wrapped would land.
class large_memory {
 public:
  explicit large_memory(const cpu& /*on*/) : first_(map(nullptr, size, MAP_ANONYMOUS, -1)) {
    constexpr std::size_t piece = std::size_t{4} << 20;
    const int file = memfd_create("zeros", 0);
    EXPECT_EQ(ftruncate(file, piece), 0);
    for (std::size_t at = piece; at + piece < size; at += piece) {
      map(first_ + at, piece, MAP_FIXED | MAP_POPULATE, file);
    }
    close(file);
  }
  large_memory(const large_memory&) = delete;
  large_memory& operator=(const large_memory&) = delete;
  ~large_memory() { munmap(first_, size); }

  bytes borrow() { return bytes(first_, size); }

 private:
  static std::uint8_t* map(void* at, std::size_t count, int flags, int file) {
    flags |= file < 0 ? MAP_PRIVATE | MAP_NORESERVE : MAP_SHARED;
    void* mapped = mmap(at, count, PROT_READ | PROT_WRITE, flags, file, 0);
    if (mapped == MAP_FAILED) throw std::bad_alloc();
    return static_cast<std::uint8_t*>(mapped);
  }

  std::uint8_t* first_;
};

#endif

// Head, the long run of zeros, tail.
void write_ends(const this_backend& on, bytes items) {
  copy(on, view<const std::uint8_t, cpu>(head), items.subview(0, head.size()));
  copy(on, view<const std::uint8_t, cpu>(tail), items.subview(size - tail.size(), tail.size()));
}

// Of whole, aligned words.
bool is_all(const this_backend& on, bytes items, std::uint8_t symbol) {
  const auto* word = reinterpret_cast<const std::uint64_t*>(items.data());
  const std::uint64_t copies = symbol * 0x0101010101010101ULL;
  return !detail::first_where(on, std::ssize(items) / 8,
                              [=] SKERRY_PORTABLE(std::int64_t i) { return word[i] != copies; });
}

template <class Length>
void expect_round_trip(const this_backend& on, const std::vector<std::uint8_t>& symbols,
                       const std::vector<Length>& lengths) {
  large_memory memory(on);
  const bytes items = memory.borrow();
  write_ends(on, items);
  array<std::uint8_t, this_backend> found_symbols(on, symbols.size());
  array<Length, this_backend> found_lengths(on, lengths.size());
  ASSERT_EQ(rle_encode(on, items, found_symbols.borrow(), found_lengths.borrow()), symbols.size());
  EXPECT_EQ(to_host(on, found_symbols), symbols);
  EXPECT_EQ(to_host(on, found_lengths), lengths);

  // Other symbols, so that every item must change.
  constexpr std::uint8_t step = 10;
  std::vector<std::uint8_t> others = symbols;
  for (std::uint8_t& symbol : others) symbol += step;
  const runs<std::uint8_t, this_backend, Length> encoded{to_backend(on, others),
                                                         to_backend(on, lengths)};
  rle_decode(on, encoded.borrow(), items);
  EXPECT_THAT(to_host(on, items.subview(0, head.size())),
              ElementsAre(11, 11, 11, 11, 11, 11, 11, 12));
  EXPECT_TRUE(is_all(on, items.subview(head.size(), long_run), step));
  EXPECT_THAT(to_host(on, items.subview(size - tail.size(), tail.size())),
              ElementsAre(13, 13, 14, 15, 15, 15));
}

using SKERRY_LARGE_SUITE = backend_test<this_backend>;

TEST_F(SKERRY_LARGE_SUITE, a_run_past_32_bits_is_split_under_32_bit_lengths) {
  expect_round_trip<std::uint32_t>(on(), {1, 2, 0, 0, 3, 4, 5},
                                   {7, 1, limit_32 - 1, long_run - (limit_32 - 1), 2, 1, 3});
}

TEST_F(SKERRY_LARGE_SUITE, a_run_past_32_bits_is_whole_under_64_bit_lengths) {
  expect_round_trip<std::uint64_t>(on(), {1, 2, 0, 3, 4, 5}, {7, 1, long_run, 2, 1, 3});
}

#ifdef __CUDACC__

// Item i is i mod 251, so each is a run, and a position that wraps at 2^32 gives another symbol.
constexpr int period = 251;

void write_cycle(const gpu& on, std::uint8_t* items) {
  detail::for_each_light(on, size, [=] __device__(std::int64_t i) { items[i] = i % period; });
}

bool is_cycle(const gpu& on, const std::uint8_t* items, const std::uint32_t* lengths) {
  return !detail::first_where(on, size, [=] __device__(std::int64_t i) {
    return items[i] != i % period || lengths[i] != 1;
  });
}

TEST_F(rle_large_gpu, there_can_be_more_runs_than_32_bits_count) {
  try {
    array<std::uint8_t, gpu> items(on(), size);
    runs<std::uint8_t, gpu> encoded{{on(), size}, {on(), size}};
    write_cycle(on(), items.data());
    ASSERT_EQ(rle_encode(on(), items, encoded.symbols.borrow(), encoded.lengths.borrow()), size);
    ASSERT_TRUE(is_cycle(on(), encoded.symbols.data(), encoded.lengths.data()));
    detail::clear(on(), items.data(), size);
    rle_decode(on(), encoded.borrow(), items.borrow());
    EXPECT_TRUE(is_cycle(on(), items.data(), encoded.lengths.data()));
  } catch (const out_of_memory& failure) {
    GTEST_SKIP() << "this needs 26 GB on the device: " << failure.what();
  }
}

#endif

}  // namespace
}  // namespace skerry::test
