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

struct chain_options {
  chain_engine engine = chain_engine::automatic;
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
};

/// What was planned for one stage.
struct stage_plan {
  index_t rows = 0;
  index_t columns = 0;
  std::int64_t nonzeros = 0;
  /// The name of the kernel and storage that were picked, for people to read.
  std::string layout;
};

/// A planned product. It borrows its matrices, which must outlive it unchanged. One thread may use
/// an object at a time.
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

  /// Overwrites `y`, which must not overlap `x`, with the product. Allocates nothing and, on a
  /// `gpu`, does not wait. Skerry's engines give the same bits on every run on one back end.
  void apply(view<const T, B> x, view<T, B> y);

 private:
  struct plan;
  std::unique_ptr<plan> plan_;
};

}  // namespace skerry
