// A block keeps every slot in shared memory, as a row with a column for each lane. A lane's column
// is its own bank, so no data, however skewed, makes the lanes of a warp wait for each other. With
// many slots, lanes share fewer columns.
//
// Bytes have a row for each value, and find their slots once, at the end.
#include "histogram/methods.cuh"

namespace skerry::detail {
namespace {

constexpr int block_size = 1024;
constexpr int packets_in_flight = 4;
constexpr int byte_values = 256;

template <sample T>
constexpr bool row_for_each_value = sizeof(T) == 1;
// What a block takes at a time.
template <sample T>
constexpr int round_size = block_size * packets_in_flight * packet<T>::size;

// Calls `body(i, values[i])` for each value, on one thread of the grid.
template <sample T, class Body>
__device__ void for_each_value(const packet_span<const T>& values, const Body& body) {
  constexpr int row_size = block_size * packet<T>::size;
  for (std::int64_t first = std::int64_t{blockIdx.x} * round_size<T>; first < values.last;
       first += std::int64_t{gridDim.x} * round_size<T>) {
    if (!values.holds(first, round_size<T>)) {
      const std::int64_t last = min(first + round_size<T>, values.last);
      for (std::int64_t place = first + threadIdx.x; place < last; place += block_size) {
        if (place >= values.first) body(place - values.first, values.places[place]);
      }
      continue;
    }
    const std::int64_t own = first + threadIdx.x * packet<T>::size;
    uint4 rows[packets_in_flight];
#pragma unroll
    for (int row = 0; row < packets_in_flight; ++row)
      rows[row] = values.load_held(own + row * row_size);
#pragma unroll
    for (int row = 0; row < packets_in_flight; ++row) {
#pragma unroll
      for (int i = 0; i < packet<T>::size; ++i) {
        body(own + row * row_size + i - values.first, packet<T>::of(rows[row]).items[i]);
      }
    }
  }
}

// `columns` is a power of two.
template <sample T, class Tally>
__global__ void __launch_bounds__(block_size)
    add_to_columns(batch<T, Tally> work, packet_span<const T> values, int rows, int columns) {
  using amount = Tally::amount;
  auto* sums = dynamic_shared<amount>();
  for (int i = threadIdx.x; i < rows * columns; i += block_size) sums[i] = 0;
  __syncthreads();

  amount* column = sums + (threadIdx.x & (columns - 1));
  const auto add_all = [&](const auto& row_of) {
    for_each_value(values, [&](std::int64_t i, T value) {
      atomicAdd(column + row_of(value) * columns, work.tally.of(i));
    });
  };
  if constexpr (row_for_each_value<T>) {
    add_all([](T value) { return value; });
  } else {
    work.finder.visit(add_all);
  }
  __syncthreads();

  for (int row = threadIdx.x; row < rows; row += block_size) {
    amount sum = 0;
    // Each lane starts in another bank.
    for (int k = 0; k < columns; ++k) sum += sums[row * columns + ((row + k) & (columns - 1))];
    if (sum != 0)
      work.tally.add(row_for_each_value<T> ? work.finder(static_cast<T>(row)) : row, sum);
  }
}

}  // namespace

template <sample T, class Tally>
bool add_in_columns(const gpu& device, const batch<T, Tally>& work) {
  const int rows = row_for_each_value<T> ? byte_values : work.finder.slots();
  const auto column_bytes = rows * sizeof(typename Tally::amount);
  const auto columns = static_cast<int>(std::bit_floor(
      std::min<std::size_t>(state_of(device)->shared_bytes_per_block / column_bytes, warp_size)));
  if (columns == 0) return false;
  launch(device, add_to_columns<T, Tally>,
         {blocks_for(device, work.size, 1, round_size<T>), block_size,
          static_cast<int>(columns * column_bytes)},
         work, packet_span<const T>(work.values, work.size), rows, columns);
  return true;
}

#define SKERRY_INSTANTIATE(T)                                          \
  template bool add_in_columns(const gpu&, const batch<T, counting>&); \
  template bool add_in_columns(const gpu&, const batch<T, weighing>&);
SKERRY_FOR_EACH_SAMPLE(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
