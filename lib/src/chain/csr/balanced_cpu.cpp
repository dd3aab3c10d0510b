// The CSR product on the host. Threads take shares, whose size does not depend on how many threads
// there are, so neither does the result.
#include "backend/cpu_vectors.hpp"
#include "chain/csr/merge_path.hpp"
#include "chain/stage.hpp"

namespace skerry::detail {
namespace {

constexpr int share_steps = 16384;

// Four sums, so that an addition need not wait for the one before it.
template <class Number>
inline Number dot(const Number* values, const index_t* columns, std::int64_t count,
                  const Number* x) {
  Number sums[4]{};
  std::int64_t i = 0;
  for (; i + 4 <= count; i += 4) {
    prefetch_ahead(values + i, 1);
    prefetch_ahead(columns + i, 1);
    for (int k = 0; k < 4; ++k) sums[k] = sums[k] + values[i + k] * x[columns[i + k]];
  }
  for (; i < count; ++i) sums[0] = sums[0] + values[i] * x[columns[i]];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

template <scalar T>
class balanced_on_cpu final : public stage<T> {
 public:
  balanced_on_cpu(const cpu& on, sparse_rows<T> matrix)
      : on_(on), matrix_(matrix), split_(on, first_rows_of_shares(on, matrix, share_steps)) {}

  void apply(const number<T>* x, const output<number<T>>& y) override {
    const auto shares = split_.borrow();
    for_each_task(on_, shares.count, [&](std::int64_t i) {
      matrix_.with_offsets([&](const auto* offsets) { multiply_share(offsets, shares, i, x, y); });
    });
    split_.join(on_, y);
  }

  [[nodiscard]] std::string layout() const override { return "csr-balanced"; }

 private:
  void multiply_share(const auto* offsets, const row_shares<number<T>>& shares, std::int64_t i,
                      const number<T>* x, const output<number<T>> y) const {
    const csr_share own = share_at<share_steps>(matrix_, shares, i);
    std::int64_t first = own.first_entry;
    const auto sum_up_to = [&, matrix = matrix_](std::int64_t last) {
      const std::int64_t start = std::exchange(first, last);
      return dot(matrix.values + start, matrix.indices + start, last - start, x);
    };
    if (shares.has_head(i)) shares.heads[i] = sum_up_to(offsets[own.first_row + 1]);
    y.store_each(std::int64_t{own.first_row} + 1, own.last_row,
                 [&](std::int64_t row) { return sum_up_to(offsets[row + 1]); });
    shares.carries[i] = sum_up_to(own.last_entry);
  }

  cpu on_;
  sparse_rows<T> matrix_;
  split_rows<number<T>> split_;
};

}  // namespace

template <scalar T, backend B>
stage_pointer<T> plan_balanced(const B& on, sparse_rows<T> matrix) {
  return std::make_unique<balanced_on_cpu<T>>(on, matrix);
}

#define SKERRY_INSTANTIATE(T) template stage_pointer<T> plan_balanced(const cpu&, sparse_rows<T>);
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
