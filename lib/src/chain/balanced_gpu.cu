// The CSR product for rows of any length. A block takes a tile (see tiles.hpp): it multiplies the
// entries into shared memory, evenly and without regard to rows, and then sums the rows from there.
#include "chain/numbers.cuh"
#include "chain/stage.hpp"
#include "chain/tiles.hpp"

namespace skerry::detail {
namespace {

constexpr int block_size = 256;
constexpr int tile_steps = 4 * block_size;
// A longer row is summed by a whole warp.
constexpr int longest_for_one_lane = 16;

template <scalar T, offset Offset>
__device__ void multiply_entries(const tiled_csr<T, Offset, tile_steps>& matrix, const tile& own,
                                 const number<T>* __restrict__ x, number<T>* products) {
  constexpr int per_thread = tile_steps / block_size;
  const int count = static_cast<int>(own.last_entry - own.first_entry);
  const index_t* tile_columns = matrix.columns + own.first_entry;
  const number<T>* tile_values = matrix.values + own.first_entry;
  index_t columns[per_thread]{};
  number<T> values[per_thread]{};
  number<T> factors[per_thread]{};
#pragma unroll
  for (int k = 0, i = threadIdx.x; k < per_thread; ++k, i += block_size) {
    if (i < count) columns[k] = stream(tile_columns + i);
  }
#pragma unroll
  for (int k = 0, i = threadIdx.x; k < per_thread; ++k, i += block_size) {
    if (i < count) values[k] = stream(tile_values + i);
  }
#pragma unroll
  for (int k = 0, i = threadIdx.x; k < per_thread; ++k, i += block_size) {
    if (i < count) factors[k] = x[columns[k]];
  }
#pragma unroll
  for (int k = 0, i = threadIdx.x; k < per_thread; ++k, i += block_size) {
    products[i] = values[k] * factors[k];
  }
}

// Gives each lane the sum of its own range of `products`. The whole warp calls it.
template <class Number>
__device__ Number sum_ranges(const Number* products, int first, int last) {
  const bool is_long = last - first > longest_for_one_lane;
  Number sum{};
  if (!is_long) {
    for (int i = first; i < last; ++i) sum = sum + products[i];
  }
  for (unsigned waiting = __ballot_sync(whole_warp, is_long); waiting != 0;
       waiting &= waiting - 1) {
    const int owner = __ffs(static_cast<int>(waiting)) - 1;
    const int end = __shfl_sync(whole_warp, last, owner);
    Number share{};
    for (int i = __shfl_sync(whole_warp, first, owner) + lane_in_warp(); i < end; i += warp_size) {
      share = share + products[i];
    }
    share = sum_lanes<warp_size>(share);
    if (lane_in_warp() == owner) sum = share;
  }
  return sum;
}

template <scalar T, offset Offset>
__global__ void __launch_bounds__(block_size)
    multiply_tiles(tiled_csr<T, Offset, tile_steps> matrix, const number<T>* __restrict__ x,
                   number<T>* __restrict__ y) {
  __shared__ number<T> products[tile_steps];
  const tile own = matrix.tile_at(blockIdx.x);
  multiply_entries(matrix, own, x, products);

  // The ranges to sum are the rows that end here and then the carry, shared evenly among the warps.
  constexpr int warps = block_size / warp_size;
  const int ended_rows = own.last_row - own.first_row;
  const int per_warp = ended_rows / warps + 1;
  const int first_range = static_cast<int>(threadIdx.x) / warp_size * per_warp;
  const int last_range = min(first_range + per_warp, ended_rows + 1);
  const auto start_of = [&](int range) {
    if (range == 0) return 0;
    const std::int64_t entry =
        range > ended_rows ? own.last_entry : matrix.offsets[own.first_row + range];
    return static_cast<int>(entry - own.first_entry);
  };
  __syncthreads();

  for (int warp_range = first_range; warp_range < last_range; warp_range += warp_size) {
    const int range = warp_range + lane_in_warp();
    const bool exists = range < last_range;
    const number<T> sum =
        sum_ranges(products, exists ? start_of(range) : 0, exists ? start_of(range + 1) : 0);
    if (exists) (range < ended_rows ? y[own.first_row + range] : matrix.carries[blockIdx.x]) = sum;
  }
}

// A warp for each tile.
template <scalar T, offset Offset>
__global__ void add_carries(tiled_csr<T, Offset, tile_steps> matrix, number<T>* y) {
  const std::int64_t t = thread_in_grid() / warp_size;
  if (t >= matrix.tiles) return;
  const std::int64_t first = matrix.first_carrier(t);
  if (first == t) return;
  number<T> sum{};
  for (std::int64_t i = first + lane_in_warp(); i < t; i += warp_size)
    sum = sum + matrix.carries[i];
  sum = sum_lanes<warp_size>(sum);
  const index_t row = matrix.first_rows[t];
  if (lane_in_warp() == 0) y[row] = y[row] + sum;
}

template <scalar T, offset Offset>
class balanced_on_gpu final : public stage<T> {
 public:
  balanced_on_gpu(const gpu& on, csr_view<T, gpu, Offset> matrix) : on_(on), tiling_(on, matrix) {}

  void apply(const T* x, T* y) override {
    const auto matrix = tiling_.borrow();
    launch(on_, multiply_tiles<T, Offset>, {matrix.tiles, block_size}, matrix, as_numbers(x),
           as_numbers(y));
    if (matrix.tiles <= 1) return;
    launch(on_, add_carries<T, Offset>, {divide_up(matrix.tiles * warp_size, default_block_size)},
           matrix, as_numbers(y));
  }

  [[nodiscard]] std::string layout() const override { return "csr-balanced"; }

 private:
  gpu on_;
  tiling<T, Offset, tile_steps> tiling_;
};

}  // namespace

template <scalar T, offset Offset>
stage_pointer<T> plan_balanced(const gpu& on, csr_view<T, gpu, Offset> matrix) {
  return std::make_unique<balanced_on_gpu<T, Offset>>(on, matrix);
}

#define SKERRY_INSTANTIATE(T)                                                          \
  template stage_pointer<T> plan_balanced(const gpu&, csr_view<T, gpu, std::int32_t>); \
  template stage_pointer<T> plan_balanced(const gpu&, csr_view<T, gpu, std::int64_t>);
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
