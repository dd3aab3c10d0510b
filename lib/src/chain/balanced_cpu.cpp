// The CSR product on the host. Threads take tiles, whose size does not depend on how many threads
// there are, so neither does the result.
#include "chain/stage.hpp"
#include "chain/tiles.hpp"

namespace skerry::detail {
namespace {

constexpr int tile_steps = 16384;

// Four sums, so that an addition need not wait for the one before it.
template <class Number>
inline Number dot(const Number* values, const index_t* columns, std::int64_t count,
                  const Number* x) {
  Number sums[4]{};
  std::int64_t i = 0;
  for (; i + 4 <= count; i += 4) {
    for (int k = 0; k < 4; ++k) sums[k] = sums[k] + values[i + k] * x[columns[i + k]];
  }
  for (; i < count; ++i) sums[0] = sums[0] + values[i] * x[columns[i]];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

template <scalar T, offset Offset>
class balanced_on_cpu final : public stage<T> {
 public:
  balanced_on_cpu(const cpu& on, csr_view<T, cpu, Offset> matrix) : on_(on), tiling_(on, matrix) {}

  void apply(const T* x, T* y) override {
    const auto matrix = tiling_.borrow();
    number<T>* sums = as_numbers(y);
    for_each_task(on_, matrix.tiles,
                  [&](std::int64_t t) { multiply_tile(matrix, t, as_numbers(x), sums); });
    for (std::int64_t t = 1; t < matrix.tiles; ++t) {
      const index_t row = matrix.first_rows[t];
      for (std::int64_t i = matrix.first_carrier(t); i < t; ++i) {
        sums[row] = sums[row] + matrix.carries[i];
      }
    }
  }

  [[nodiscard]] std::string layout() const override { return "csr-balanced"; }

 private:
  static void multiply_tile(tiled_csr<T, Offset, tile_steps> matrix, std::int64_t t,
                            const number<T>* x, number<T>* y) {
    const tile own = matrix.tile_at(t);
    std::int64_t first = own.first_entry;
    const auto sum_up_to = [&](std::int64_t last) {
      const std::int64_t start = std::exchange(first, last);
      return dot(matrix.values + start, matrix.columns + start, last - start, x);
    };
    for (index_t row = own.first_row; row < own.last_row; ++row) {
      y[row] = sum_up_to(matrix.offsets[row + 1]);
    }
    matrix.carries[t] = sum_up_to(own.last_entry);
  }

  cpu on_;
  tiling<T, Offset, tile_steps> tiling_;
};

}  // namespace

template <scalar T, offset Offset>
stage_pointer<T> plan_balanced(const cpu& on, csr_view<T, cpu, Offset> matrix) {
  return std::make_unique<balanced_on_cpu<T, Offset>>(on, matrix);
}

#define SKERRY_INSTANTIATE(T)                                                          \
  template stage_pointer<T> plan_balanced(const cpu&, csr_view<T, cpu, std::int32_t>); \
  template stage_pointer<T> plan_balanced(const cpu&, csr_view<T, cpu, std::int64_t>);
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
