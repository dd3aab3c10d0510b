// The CSR product for rows of any length. A block takes a share of the merge path: it multiplies
// the entries into shared memory, evenly and without regard to rows, and then sums the rows from
// there.
#include "chain/csr/merge_path.hpp"
#include "chain/numbers.cuh"
#include "chain/stage.hpp"

namespace skerry::detail {
namespace {

constexpr int block_size = 256;
constexpr int share_steps = 4 * block_size;
// A longer row is summed by a whole warp.
constexpr int longest_for_one_lane = 16;

template <scalar T>
__device__ void multiply_entries(const sparse_rows<T>& matrix, const csr_share& own,
                                 const number<T>* __restrict__ x, number<T>* products) {
  constexpr int per_thread = share_steps / block_size;
  const int count = static_cast<int>(own.last_entry - own.first_entry);
  const index_t* own_columns = matrix.indices + own.first_entry;
  const number<T>* own_values = matrix.values + own.first_entry;
  index_t columns[per_thread]{};
  number<T> values[per_thread]{};
  number<T> factors[per_thread]{};
#pragma unroll
  for (int k = 0, i = threadIdx.x; k < per_thread; ++k, i += block_size) {
    if (i < count) columns[k] = stream(own_columns + i);
  }
#pragma unroll
  for (int k = 0, i = threadIdx.x; k < per_thread; ++k, i += block_size) {
    if (i < count) values[k] = stream(own_values + i);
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

template <scalar T>
__global__ void __launch_bounds__(block_size)
    multiply_shares(sparse_rows<T> matrix, row_shares<number<T>> shares,
                    const number<T>* __restrict__ x, output<number<T>> y) {
  __shared__ number<T> products[share_steps];
  const csr_share own = share_at<share_steps>(matrix, shares, blockIdx.x);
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
        range > ended_rows ? own.last_entry : matrix.start(own.first_row + range);
    return static_cast<int>(entry - own.first_entry);
  };
  __syncthreads();

  for (int warp_range = first_range; warp_range < last_range; warp_range += warp_size) {
    const int range = warp_range + lane_in_warp();
    const bool exists = range < last_range;
    const number<T> sum =
        sum_ranges(products, exists ? start_of(range) : 0, exists ? start_of(range + 1) : 0);
    if (!exists) continue;
    if (range == ended_rows) {
      shares.carries[blockIdx.x] = sum;
    } else if (range == 0 && shares.count > 1) {
      shares.heads[blockIdx.x] = sum;
    } else {
      y.store(own.first_row + range, sum);
    }
  }
}

template <scalar T>
class balanced_on_gpu final : public stage<T> {
 public:
  balanced_on_gpu(const gpu& on, sparse_rows<T> matrix)
      : on_(on), matrix_(matrix), split_(on, first_rows_of_shares(on, matrix, share_steps)) {}

  void apply(const number<T>* x, const output<number<T>>& y) override {
    const auto shares = split_.borrow();
    launch(on_, multiply_shares<T>, {shares.count, block_size}, matrix_, shares, x, y);
    if (shares.count > 1) split_.join(on_, y);
  }

  [[nodiscard]] std::string layout() const override { return "csr-balanced"; }

 private:
  gpu on_;
  sparse_rows<T> matrix_;
  split_rows<number<T>> split_;
};

}  // namespace

template <scalar T, backend B>
stage_pointer<T> plan_balanced(const B& on, sparse_rows<T> matrix) {
  return std::make_unique<balanced_on_gpu<T>>(on, matrix);
}

#define SKERRY_INSTANTIATE(T) template stage_pointer<T> plan_balanced(const gpu&, sparse_rows<T>);
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
