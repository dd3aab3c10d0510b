// The product of an entry stream on the host. Row ends cannot be predicted, so the lanes of the
// vector unit keep running sums without a branch, and those that end a row are picked out
// afterwards.
#pragma once

#include "backend/cpu_vectors.hpp"
#include "chain/streams/stream_pattern.hpp"

#include <array>
#include <cstring>

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

// About what a core's second-level cache holds.
template <class Number>
std::int64_t hot_items(const cpu& /*on*/) {
  return (512 << 10) / sizeof(Number);
}

template <class Number>
struct step_sums {
  // By `stream_place`.
  std::array<Number, entries_per_step> running;
  // What follows each lane's last row end.
  std::array<Number, stream_lanes> rest;
  // A bit for each of a lane's entries.
  std::array<std::uint64_t, stream_lanes> ends;
};

template <class Item>
Item read_ahead(const Item* items, int i) {
  if (i % stream_lanes == 0) prefetch_ahead(items + i, 1);
  return items[i];
}

// Compilers do not find this form by themselves.
template <std::floating_point Real, class Code, class Value, class Factor>
void sum_lanes(const Code* codes, const Value& value_at, const Factor& factor_of,
               step_sums<Real>& result) {
  static_assert(stream_lanes == 4);
  using reals [[gnu::vector_size(stream_lanes * sizeof(Real))]] = Real;
  using masks = decltype(reals{} < reals{});
  using words [[gnu::vector_size(stream_lanes * sizeof(std::uint64_t))]] = std::uint64_t;
  using signed_codes [[gnu::vector_size(stream_lanes * sizeof(Code))]] = std::make_signed_t<Code>;
  reals sums{};
  words ends{};
#pragma GCC unroll 2
  for (int i = 0; i < entries_per_step; i += stream_lanes) {
    const auto factor = [&](int lane) {
      return factor_of(read_ahead(codes, i + lane) % ends_row<Code>);
    };
    sums += reals{value_at(i), value_at(i + 1), value_at(i + 2), value_at(i + 3)} *
            reals{factor(0), factor(1), factor(2), factor(3)};
    std::memcpy(&result.running[i], &sums, sizeof(sums));
    signed_codes own;
    std::memcpy(&own, codes + i, sizeof(own));
    const masks is_end = masks{own[0], own[1], own[2], own[3]} < 0;
    sums = is_end ? reals{} : sums;
    ends = ends >> 1 | __builtin_convertvector(is_end, words) << 63;
  }
  std::memcpy(result.rest.data(), &sums, sizeof(sums));
  std::memcpy(result.ends.data(), &ends, sizeof(ends));
}

template <class Real, class Code, class Value, class Factor>
void sum_lanes(const Code* codes, const Value& value_at, const Factor& factor_of,
               step_sums<complex_pair<Real>>& result) {
  result.rest = {};
  result.ends = {};
  for (int i = 0; i < entries_per_step; ++i) {
    auto& sum = result.rest[i % stream_lanes];
    sum = result.running[i] = sum + value_at(i) * factor_of(codes[i] % ends_row<Code>);
    if (codes[i] < ends_row<Code>) continue;
    sum = {};
    result.ends[i % stream_lanes] |= std::uint64_t{1} << i / stream_lanes;
  }
}

template <class Number, class Code, class Factor>
void sum_step(const entry_stream<Number, Code>& matrix, std::int64_t step, const Factor& factor_of,
              step_sums<Number>& result) {
  const std::int64_t first = step * entries_per_step;
  const Code* codes = matrix.codes + first;
  const auto& [plain, bytes, words, table, table_size] = matrix.values;
  const auto sum_with = [&](const auto& value_at) {
    sum_lanes(codes, value_at, factor_of, result);
  };
  if (plain != nullptr) {
    sum_with([own = plain + first](int i) { return read_ahead(own, i); });
  } else if (bytes != nullptr) {
    sum_with([own = bytes + first, items = table](int i) { return items[read_ahead(own, i)]; });
  } else if (words != nullptr) {
    sum_with([own = words + first, items = table](int i) { return items[read_ahead(own, i)]; });
  } else {
    sum_with([value = table[0]](int /*i*/) { return value; });
  }
}

template <class Number, class Code, class Factor>
void multiply_share(const entry_stream<Number, Code> matrix, std::int64_t step,
                    std::int64_t last_step, const row_shares<Number> shares, std::int64_t share,
                    const Factor& factor_of, const output<Number> y) {
  std::int64_t row = shares.first_rows[share];
  Number carry{};
  step_sums<Number> sums;
  for (; step < last_step; ++step) {
    sum_step(matrix, step, factor_of, sums);
    std::array<Number, entries_per_step> finished;
    Number* next = finished.data();
    for (int lane = 0; lane < stream_lanes; ++lane) {
      if (sums.ends[lane] == 0) {
        carry = carry + sums.rest[lane];
        continue;
      }
      Number* first = next;
      for (std::uint64_t ends = sums.ends[lane]; ends != 0; ends &= ends - 1) {
        *next++ = sums.running[std::countr_zero(ends) * stream_lanes + lane];
      }
      // A lane's first row may have begun in the lanes before it.
      *first = std::exchange(carry, sums.rest[lane]) + *first;
    }
    const Number* sum = finished.data();
    if (sum != next && row == shares.first_rows[share]) {
      shares.heads[share] = *sum++;
      ++row;
    }
    for (; sum != next; ++sum, ++row) y.store(shares.row_at(row), *sum);
  }
  shares.carries[share] = carry;
}

template <class Number>
void multiply_stream(const cpu& on, entry_stream<Number, wide_code> matrix, whole_factors<Number> x,
                     row_shares<Number> shares, output<Number> y) {
  const auto factor_of = [items = x.items](std::size_t code) {
    if (code == 0) [[unlikely]]
      return Number{};
    return items[code - 1];
  };
  for_each_task(on, shares.count, [&](std::int64_t share) {
    const std::int64_t first = share * x.steps_per_share;
    vectorised([&] {
      multiply_share(matrix, first, std::min(x.steps, first + x.steps_per_share), shares, share,
                     factor_of, y);
    });
  });
}

template <class Number>
void multiply_stream(const cpu& on, entry_stream<Number, local_code> matrix, block_lists lists,
                     const Number* x, row_shares<Number> shares, output<Number> y) {
  for_each_task(on, lists.blocks, [&](std::int64_t block) {
    vectorised([&] {
      std::array<Number, most_local_columns(sizeof(Number)) + 1> factors;
      Number* next = factors.data();
      *next++ = {};
      for (std::uint32_t i = lists.first_columns[block]; i < lists.first_columns[block + 1]; ++i) {
        *next++ = x[lists.columns[i]];
      }
      multiply_share(
          matrix, lists.first_steps[block], lists.first_steps[block + 1], shares, block,
          [items = factors.data()](std::size_t code) { return items[code]; }, y);
    });
  });
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
