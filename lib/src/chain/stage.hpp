// The interface between the planner and the layouts.
#pragma once

#include <skerry/chain.hpp>

#include "chain/output.hpp"
#include "chain/sparse_rows.hpp"

#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace skerry::detail {

// A matrix, or some of its rows, ready to multiply. It borrows the CSR that it was made from.
template <scalar T>
class stage {
 public:
  stage() = default;
  stage(const stage&) = delete;
  stage& operator=(const stage&) = delete;
  virtual ~stage() = default;

  // Stores each of its rows times x, allocating nothing. On a `gpu` it does not wait.
  virtual void apply(const number<T>* x, const output<number<T>>& y) = 0;
  // Copies the borrowed values again, if it keeps a copy. Returns false, and is then of no more
  // use, if they no longer suit its layout.
  virtual bool refresh() { return true; }
  [[nodiscard]] virtual std::string layout() const = 0;
};

template <scalar T>
using stage_pointer = std::unique_ptr<stage<T>>;

// A matrix, ready to multiply blocks of vectors. It keeps no copy of the values.
template <scalar T>
class block_stage {
 public:
  block_stage() = default;
  block_stage(const block_stage&) = delete;
  block_stage& operator=(const block_stage&) = delete;
  virtual ~block_stage() = default;

  // x and y have `width` columns, and are stored by rows. It allocates only for a greater width
  // than before.
  virtual void apply(const number<T>* x, const output<number<T>>& y, int width) = 0;
};

// What a layout would make of a matrix.
template <scalar T, backend B>
struct offer {
  // Nonzero for each row that it takes. Empty when it takes all.
  array<std::uint8_t, B> taken;
  std::int64_t rows = 0;
  std::int64_t entries = 0;
  // What a product would move of those rows, without x and y.
  std::int64_t bytes = 0;
  // Completes "These rows ...".
  std::string reason;
  // To be called at most once.
  std::function<stage_pointer<T>()> build;
  // How much less than in CSR its reads of x cost, as bytes.
  std::int64_t saved_reads = 0;

  [[nodiscard]] std::int64_t cost() const { return bytes - saved_reads; }
};

// Whether a layout takes only the rows that it stores in fewer bytes than CSR, or all that it can.
enum class row_coverage : std::uint8_t { where_it_pays, wherever_it_can };

// Each function below is given a matrix that has passed `check_pattern`, and waits. Those that make
// an offer copy the matrix, so it has at most `most_copied_entries`.

template <scalar T, backend B>
offer<T, B> offer_tiles(const B& on, sparse_rows<T> matrix, row_coverage wanted);

template <scalar T, backend B>
offer<T, B> offer_offset_lists(const B& on, sparse_rows<T> matrix, row_coverage wanted);

// It takes all rows or none.
template <scalar T, backend B>
offer<T, B> offer_row_dictionary(const B& on, sparse_rows<T> matrix, row_coverage wanted);

// The entry stream that is `wanted`, or the cheapest, for all rows. It makes no offer, at little
// cost, where none could store fewer than `bytes_to_beat`.
template <scalar T, backend B>
offer<T, B> offer_stream(const B& on, sparse_rows<T> matrix, chain_layout wanted,
                         std::int64_t bytes_to_beat = INT64_MAX);

template <scalar T, backend B>
std::unique_ptr<block_stage<T>> plan_blocks(const B& on, sparse_rows<T> matrix);

// CSR as it is, cut into shares of equal work, however long the rows are.
template <scalar T, backend B>
stage_pointer<T> plan_balanced(const B& on, sparse_rows<T> matrix);

#if SKERRY_HAS_CUDA

// CSR as it is, with the same few lanes of a warp for every row; or nothing where rows are too
// uneven for that.
template <scalar T>
stage_pointer<T> plan_lanes(const gpu& on, sparse_rows<T> matrix);

template <scalar T>
stage_pointer<T> plan_cusparse(const gpu& on, sparse_rows<T> matrix);

#endif

// The better of Skerry's kernels for CSR as it is.
template <scalar T, backend B>
stage_pointer<T> plan_csr(const B& on, sparse_rows<T> matrix) {
  if constexpr (!std::same_as<B, cpu>) {
    if (auto lanes = plan_lanes(on, matrix)) return lanes;
  }
  return plan_balanced(on, matrix);
}

}  // namespace skerry::detail
