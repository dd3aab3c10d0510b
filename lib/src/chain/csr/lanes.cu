// The CSR product for rows of similar length: each row gets the same few lanes of a warp, so
// nothing is read but the matrix itself, and nothing passes through shared memory.
#include "backend/portable.hpp"
#include "chain/numbers.cuh"
#include "chain/stage.hpp"

#include <bit>

namespace skerry::detail {
namespace {

// A lane has this many entries in flight, which is what fills the memory system.
constexpr int entries_per_step = 4;

template <int Lanes, scalar T, offset Offset>
__global__ void __launch_bounds__(default_block_size)
    multiply_rows(sparse_rows<T> matrix, const Offset* offsets, const number<T>* __restrict__ x,
                  output<number<T>> y) {
  using position = std::make_unsigned_t<Offset>;
  const std::int64_t row = thread_in_grid() / Lanes;
  const bool exists = row < matrix.rows;
  const position first = exists ? offsets[row] : 0;
  const position last = exists ? offsets[row + 1] : 0;

  // No streaming hint: the steps of a row share cache lines, which it would evict between them.
  number<T> sum{};
#pragma unroll 1
  for (position i = first + threadIdx.x % Lanes; i < last; i += Lanes * entries_per_step) {
    index_t columns[entries_per_step]{};
    number<T> values[entries_per_step]{};
    number<T> factors[entries_per_step]{};
#pragma unroll
    for (int k = 0; k < entries_per_step; ++k) {
      if (i + k * Lanes < last) columns[k] = matrix.indices[i + k * Lanes];
    }
#pragma unroll
    for (int k = 0; k < entries_per_step; ++k) {
      if (i + k * Lanes < last) values[k] = matrix.values[i + k * Lanes];
    }
#pragma unroll
    for (int k = 0; k < entries_per_step; ++k) {
      if (i + k * Lanes < last) factors[k] = x[columns[k]];
    }
#pragma unroll
    for (int k = 0; k < entries_per_step; ++k) sum = sum + values[k] * factors[k];
  }
  sum = sum_lanes<Lanes>(sum);
  if (exists && threadIdx.x % Lanes == 0) y.store(row, sum);
}

template <scalar T, offset Offset>
class lanes_on_gpu final : public stage<T> {
 public:
  lanes_on_gpu(gpu on, sparse_rows<T> matrix, const Offset* offsets, int lanes)
      : on_(std::move(on)), matrix_(matrix), offsets_(offsets), lanes_(lanes) {}

  void apply(const number<T>* x, const output<number<T>>& y) override {
    static constexpr std::array kernels{multiply_rows<1, T, Offset>,  multiply_rows<2, T, Offset>,
                                        multiply_rows<4, T, Offset>,  multiply_rows<8, T, Offset>,
                                        multiply_rows<16, T, Offset>, multiply_rows<32, T, Offset>};
    launch(on_, kernels[std::countr_zero(static_cast<unsigned>(lanes_))],
           {divide_up(std::int64_t{matrix_.rows} * lanes_, default_block_size)}, matrix_, offsets_,
           x, y);
  }

  [[nodiscard]] std::string layout() const override {
    return "csr-lanes-" + std::to_string(lanes_);
  }

 private:
  gpu on_;
  sparse_rows<T> matrix_;
  const Offset* offsets_;
  int lanes_;
};

// A warp takes as many steps as the longest of its rows.
struct warp_steps {
  counter total;
  counter most;
};

warp_steps count_steps(const gpu& on, row_pattern matrix, int lanes) {
  auto result = zeros<warp_steps>(on, 1);
  warp_steps* counted = result.data();
  const int rows_per_warp = warp_size / lanes;
  const auto count_range = [=] __device__(std::int64_t first, std::int64_t last) {
    warp_steps own{};
    for (; first < last; first += rows_per_warp) {
      std::int64_t longest = 0;
      for (std::int64_t row = first; row < min(last, first + rows_per_warp); ++row) {
        longest = max(longest, matrix.length(row));
      }
      const counter steps = divide_up(longest, lanes * entries_per_step);
      own = {own.total + steps, max(own.most, steps)};
    }
    atomicAdd(&counted->total, own.total);
    atomicMax(&counted->most, own.most);
  };
  for_each_range(on, matrix.rows, 4 * warp_size, count_range);
  return read_item(on, counted);
}

}  // namespace

template <scalar T>
stage_pointer<T> plan_lanes(const gpu& on, sparse_rows<T> matrix) {
  constexpr int resident_warps_per_multiprocessor = 64;
  constexpr counter steps_worth_a_second_launch = 4;
  const counter resident_warps = state_of(on)->multiprocessors * resident_warps_per_multiprocessor;
  const std::int64_t mean_length = divide_up(matrix.entries, std::max(matrix.rows, 1));
  int lanes = 1;
  while (lanes < warp_size && lanes * entries_per_step < mean_length) lanes *= 2;
  warp_steps steps = count_steps(on, matrix, lanes);

  // A matrix that leaves most of the device idle takes as long as its longest row, so that gets
  // more lanes.
  const auto fits_at_once = [&](int lanes_per_row) {
    return 2 * static_cast<counter>(divide_up(matrix.rows, warp_size / lanes_per_row)) <=
           resident_warps;
  };
  while (steps.most > 1 && lanes < warp_size && fits_at_once(2 * lanes)) {
    lanes *= 2;
    steps = count_steps(on, matrix, lanes);
  }

  // Otherwise lanes must not idle for most of their steps. No warp may run long after the rest.
  const counter full_steps = divide_up(matrix.entries + matrix.rows, warp_size * entries_per_step);
  const bool busy = fits_at_once(lanes) || steps.total <= 3 * full_steps;
  const bool even = steps.most <= steps_worth_a_second_launch + steps.total / resident_warps / 2;
  if (!busy || !even) return nullptr;
  return matrix.with_offsets([&]<offset Offset>(const Offset* offsets) -> stage_pointer<T> {
    return std::make_unique<lanes_on_gpu<T, Offset>>(on, matrix, offsets, lanes);
  });
}

#define SKERRY_INSTANTIATE(T) template stage_pointer<T> plan_lanes(const gpu&, sparse_rows<T>);
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
