// Chained sparse products, y = Mk(...(M2(M1 x))): planned once, applied many times.
#pragma once

#include <skerry/matrix.hpp>

#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace skerry {

namespace detail {
template <scalar T, backend B>
class expression;
struct chain_access;
}  // namespace detail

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
  /// Blocks of entries that list their columns, with rows grouped where their order is poor.
  local_columns,
  /// Equal shares of entries whatever the rows' lengths, with x read where it is.
  entry_stream,
  /// One copy of each distinct row, as a stencil with constant coefficients has few.
  row_dictionary,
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
  chain(chain&&) noexcept = default;
  chain& operator=(chain&&) noexcept = default;
  ~chain() = default;

  /// The size of y.
  [[nodiscard]] index_t rows() const noexcept;
  /// The size of x.
  [[nodiscard]] index_t columns() const noexcept;
  [[nodiscard]] const std::vector<stage_plan>& stages() const;

  /// Overwrites `y` with the product. It may start where `x` does, but not overlap it otherwise.
  /// Allocates nothing and, on a `gpu`, does not wait. Skerry's engines give the same bits on every
  /// run on one back end. Throws `input_error` for a wrong size, an overlap, or a diagonal on a
  /// chain that is not square.
  void apply(view<const T, B> x, view<T, B> y, const chain_terms<T, B>& terms = {}) {
    apply_block(x, y, 1, terms);
  }

  /// The same for `width` vectors at once. They are the columns of `x` and of `y`, which are stored
  /// row by row. The first block is planned for, and one that is wider than any before allocates.
  void apply_block(view<const T, B> x, view<T, B> y, int width,
                   const chain_terms<T, B>& terms = {});

  /// Takes in the values that the borrowed matrices hold now: call it after overwriting any, and
  /// before the next product. Waits. Returns whether the plan was kept, as it is unless the values
  /// no longer suit a dictionary or a factorisation that was found; if not, capture any CUDA graph
  /// anew. Chains that were made from the same ones follow at their next use.
  bool update_values();

 private:
  friend detail::chain_access;
  explicit chain(std::shared_ptr<detail::expression<T, B>> plan) : plan_(std::move(plan)) {}

  std::shared_ptr<detail::expression<T, B>> plan_;
};

// The chains below borrow the same matrices as those that they are made from, and share their
// plans. What more they need is planned at their first use, which therefore allocates and waits.
// They throw `input_error` for shapes that do not fit, and for chains on different streams.

/// Not conjugated.
template <scalar T, backend B>
chain<T, B> transposed(const chain<T, B>& product);

/// The conjugate transpose.
template <scalar T, backend B>
chain<T, B> adjoint(const chain<T, B>& product);

/// As for matrices, the chain on the right applies first.
template <scalar T, backend B>
chain<T, B> operator*(const chain<T, B>& second, const chain<T, B>& first);

template <scalar T, backend B>
chain<T, B> operator*(std::type_identity_t<T> scale, const chain<T, B>& product);

/// Single matrices with one pattern are added up, and then multiply as one.
template <scalar T, backend B>
chain<T, B> operator+(const chain<T, B>& a, const chain<T, B>& b);

template <scalar T, backend B>
chain<T, B> operator-(const chain<T, B>& a, const chain<T, B>& b) {
  return a + T{-1} * b;
}

/// A square chain applied `times` over. The power 0 is the identity.
template <scalar T, backend B>
chain<T, B> power(const chain<T, B>& product, std::int64_t times);

/// Whether `U` is another scalar that holds every value of `T`.
template <class U, class T>
concept wider_than = sizeof(U) > sizeof(T) && (std::floating_point<T> || !std::floating_point<U>);

/// The chain for vectors of a wider scalar, in which it also computes.
template <scalar U, scalar T, backend B>
  requires wider_than<U, T>
chain<U, B> promoted(const chain<T, B>& product);

}  // namespace skerry
