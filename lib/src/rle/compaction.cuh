// The last stages of encoding: a warp lists the set bits of its bitmap in shared memory, and then
// writes a run a lane, so that its stores are coalesced however the ends are spread.
#pragma once

#include "rle/segment.cuh"

namespace skerry::detail {

// Places of run ends, counted from the start of a warp's segment.
struct end_list {
  static constexpr int capacity = warp_size * word_bits;

  // A gap after every 32 keeps lanes in different banks when each lists a full word.
  static constexpr int row_pitch = word_bits + 2;

  // There is a row before the first, so `i` may be as low as -32.
  __device__ std::uint16_t& operator[](int i) { return places[row_pitch + i + 2 * (i >> 5)]; }

  std::uint16_t places[(warp_size + 1) * row_pitch];
};

// Lists the set bits of `Words` words in order, calling `drain(count)` whenever the list is as full
// as it can be, and for the rest at the end.
template <int Words, class Drain>
__device__ void list_run_ends(const std::uint32_t* bitmap, end_list& list, const Drain& drain) {
  int listed = 0;
#pragma unroll 1
  for (int first = 0; first < Words || listed > 0; first += warp_size) {
    const int word = first + lane_in_warp();
    std::uint32_t ends = word < Words ? bitmap[word] : 0;
    const int through = sum_through_lane(__popc(ends));
    const int found = from_last_lane(through);
    if (listed + found > end_list::capacity || first >= Words) {
      __syncwarp();
      drain(listed);
      __syncwarp();
      listed = 0;
    }
    for (int i = listed + through - 1; ends != 0; --i) {
      const int bit = word_bits - 1 - __clz(ends);
      list[i] = static_cast<std::uint16_t>(word * word_bits + bit);
      ends ^= 1U << bit;
    }
    listed += found;
  }
}

// Turns a warp's listed ends into lengths and symbols.
template <class Bits, class Length>
class run_writer {
 public:
  // The segment starts at `start` in the slice, which is negative for one that starts before it.
  __device__ run_writer(const encoding_slice<Bits, Length>& slice, const Bits* segment, int start,
                        run_ends before)
      : slice_(slice),
        segment_(segment),
        next_run_(before.count),
        last_end_(static_cast<Length>(before.reach - 1 - start) -
                  (before.count == 0 ? slice.carried : 0)) {}

  __device__ void write(end_list& list, int count) {
    const int writing = min(count, slice_.room - next_run_);
    // The first lanes sit out one row, so that the others' stores start on a line of memory.
    int first = lane_in_warp() - (next_run_ & (warp_size - 1));
    // The end before the first may not fit the list, so it is taken off apart.
    if (first == 0) list[-1] = 0;
    Length unlisted = first == 0 ? last_end_ : 0;
    cursor at{&list[first], &list[first - 1], slice_.symbols + next_run_ + first,
              slice_.lengths + next_run_ + first};
#pragma unroll 1
    for (; first < writing; first += rows * warp_size, at.advance()) {
      write_rows(at, first, writing, unlisted);
      unlisted = 0;
    }
    next_run_ += count;
    last_end_ = list[count - 1];
  }

 private:
  // How many runs a lane writes at once.
  static constexpr int rows = 4;

  // A lane's places in the list and the outputs. Further rows are at fixed distances from them.
  struct cursor {
    const std::uint16_t* end;
    const std::uint16_t* end_before;
    Bits* symbol;
    Length* length;

    __device__ void advance() {
      end += rows * end_list::row_pitch;
      end_before += rows * end_list::row_pitch;
      symbol += rows * warp_size;
      length += rows * warp_size;
    }
  };

  __device__ void write_rows(const cursor& at, int first, int writing, Length unlisted) const {
    const auto has = [&](int row) {
      return first < writing - row * warp_size && (row > 0 || first >= 0);
    };
    Bits symbols[rows];
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      symbols[row] = has(row) ? segment_[at.end[row * end_list::row_pitch]] : 0;
    }
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      const int listed = row * end_list::row_pitch;
      if (has(row))
        at.length[row * warp_size] =
            at.end[listed] - (row == 0 ? unlisted : 0) - at.end_before[listed];
    }
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      if (has(row)) at.symbol[row * warp_size] = symbols[row];
    }
  }

  const encoding_slice<Bits, Length>& slice_;
  const Bits* segment_;
  int next_run_;
  // Where the run before the next ended. It wraps around when that is before the segment.
  Length last_end_;
};

}  // namespace skerry::detail
