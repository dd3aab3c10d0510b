// Chained sparse products, y = Mk(...(M2(M1 x))): planned once, applied many times.
#pragma once

#include <skerry/matrix.hpp>

#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace skerry {

enum class chain_engine : std::uint8_t {
  /// The planner's choice for each stage.
  automatic,
  /// Skerry's kernels on the CSR arrays as given.
  csr,
  /// cuSPARSE's CSR product, preprocessed. It needs a `gpu`, rows without duplicate columns, and
  /// may round differently from run to run.
  cusparse,
};

/// The forms that the planner may copy a matrix into. Each gives the right product for any matrix.
enum class chain_layout : std::uint8_t {
  /// Whichever moves the fewest bytes, plain CSR included.
  automatic,
  /// Dense tiles over rows that share a pattern.
  tiles,
  /// One list of column offsets for all the rows that repeat it, as those of a stencil do.
  offset_lists,
  /// Equal shares of entries whatever the rows' lengths, with the most used columns kept close.
  power_law,
  /// One pass over B for the stages of B M B^T. Other stages are planned as by `automatic`.
  read_once,
};

struct chain_options {
  chain_engine engine = chain_engine::automatic;
  /// Makes the `automatic` engine take a layout wherever it can, whether or not that pays.
  chain_layout layout = chain_layout::automatic;
};

/// One matrix of a chain, borrowed.
template <scalar T, backend B>
struct chain_stage {
  template <offset Offset>
  chain_stage(csr_view<T, B, Offset> borrowed) : matrix(borrowed) {}
  template <offset Offset>
  chain_stage(const csr_matrix<T, B, Offset>& owner) : matrix(owner.borrow()) {}
  template <offset Offset>
  chain_stage(const csr_matrix<T, B, Offset>&& temporary) = delete;

  std::variant<csr_view<T, B, std::int32_t>, csr_view<T, B, std::int64_t>> matrix;
  /// Whether the stage multiplies by the transpose, which is not conjugated.
  bool transposed = false;
};

/// The stage that multiplies by a matrix's transpose. `{transposed(b), m, b}` is B M B^T.
template <scalar T, backend B>
chain_stage<T, B> transposed(chain_stage<T, B> stage) {
  stage.transposed = !stage.transposed;
  return stage;
}
template <scalar T, backend B, offset Offset>
chain_stage<T, B> transposed(csr_view<T, B, Offset> borrowed) {
  return transposed(chain_stage<T, B>(borrowed));
}
template <scalar T, backend B, offset Offset>
chain_stage<T, B> transposed(const csr_matrix<T, B, Offset>& owner) {
  return transposed(owner.borrow());
}
template <scalar T, backend B, offset Offset>
void transposed(const csr_matrix<T, B, Offset>&& temporary) = delete;

/// What was planned for one stage.
struct stage_plan {
  /// The shape as it is applied, so after any transposing.
  index_t rows = 0;
  index_t columns = 0;
  std::int64_t nonzeros = 0;
  /// The name of the kernel and storage that were picked, for people to read.
  std::string layout;
  /// About what a product moves, vectors included. Stages that run as one count in their first.
  std::int64_t bytes = 0;
  /// Why that layout, for people to read.
  std::string reason = {};  // NOLINT(readability-redundant-member-init): lets it be left out.
};

/// The rest of y = alpha (Mk...M1 x + E x) + beta y.
template <scalar T, backend B>
struct chain_terms {
  T alpha = 1;
  /// With 0, y is not read, so it may hold anything.
  T beta = 0;
  /// E, an item for each row of a square chain; or nothing. It must not overlap y.
  view<const T, B> diagonal = {};  // NOLINT(readability-redundant-member-init): as above.
};

/// A planned product. It borrows its matrices, which must outlive it with their patterns unchanged,
/// and may keep a copy of each in a layout of its own. One thread may use an object at a time.
template <scalar T, backend B>
class chain {
 public:
  /// The first stage is applied first. Waits. Throws `input_error` for no stages, shapes that do
  /// not fit or malformed CSR, and `backend_unavailable` for an engine that cannot run.
  chain(const B& on, const std::vector<chain_stage<T, B>>& stages, chain_options options = {});
  chain(chain&&) noexcept;
  chain& operator=(chain&&) noexcept;
  ~chain();

  /// The size of y.
  [[nodiscard]] index_t rows() const noexcept;
  /// The size of x.
  [[nodiscard]] index_t columns() const noexcept;
  [[nodiscard]] const std::vector<stage_plan>& stages() const noexcept;

  /// Overwrites `y` with the product. It may start where `x` does, but not overlap it otherwise.
  /// Allocates nothing and, on a `gpu`, does not wait. Skerry's engines give the same bits on every
  /// run on one back end. Throws `input_error` for a wrong size, an overlap, or a diagonal on a
  /// chain that is not square.
  void apply(view<const T, B> x, view<T, B> y, const chain_terms<T, B>& terms = {});

  /// Takes in the values that the borrowed matrices hold now: call it after overwriting any, and
  /// before the next product. Waits. Returns whether the plan was kept, as it is unless a
  /// factorisation that was detected no longer holds; if not, capture any CUDA graph anew. If it
  /// throws, `apply` may throw `error` until a later call succeeds.
  bool update_values();

 private:
  struct plan;
  std::unique_ptr<plan> plan_;
};

}  // namespace skerry
