// A matrix with all that has been made of it: its transpose, its values in other types, and its
// plans. Every chain that uses the matrix shares them.
#pragma once

#include "chain/algebra/elementwise.hpp"
#include "chain/step.hpp"

#include <array>
#include <atomic>
#include <map>
#include <tuple>

namespace skerry::detail {

// A step, or why stages are not read once.
template <scalar T, backend B>
struct shared_step {
  std::unique_ptr<step<T, B>> planned;
  std::string refusal;
  // That of the values which it holds.
  std::uint64_t version = 0;
  // New values did not fit it.
  bool is_stale = false;
  // Its stages' matrices. Once one of them is gone, no chain can ask for it again.
  std::vector<std::weak_ptr<void>> matrices = {};
};

// The options, and for each stage its matrix's number and whether it is transposed.
using step_key =
    std::tuple<chain_engine, chain_layout, std::vector<std::pair<std::uint64_t, bool>>>;

inline std::uint64_t next_matrix_number() {
  static std::atomic<std::uint64_t> count;
  return count++;
}

template <scalar T, backend B>
class source_matrix {
 public:
  // Brings up to date whatever the values come from, and returns a number that has grown if they
  // have changed.
  using versioner = std::function<std::uint64_t()>;
  using filler = std::function<void(number<T>*)>;

  // Borrows its values.
  source_matrix(const B& on, sparse_rows<T> given, versioner version_of)
      : on_(on), given_(given), version_of_(std::move(version_of)) {}
  // Computes its values, at the first `update`.
  source_matrix(const B& on, row_pattern pattern, versioner version_of, filler fill)
      : on_(on),
        given_{pattern, nullptr},
        version_of_(std::move(version_of)),
        fill_(std::move(fill)) {}

  using term = std::pair<T, std::shared_ptr<source_matrix>>;
  // The sum of two or more matrices with one pattern, none of which is such a sum.
  source_matrix(const B& on, std::vector<term> terms)
      : source_matrix(
            on, terms.front().second->given(), [this] { return update_terms(); },
            [this](number<T>* to) { add_terms(to); }) {
    terms_ = std::move(terms);
  }
  source_matrix(const source_matrix&) = delete;
  source_matrix& operator=(const source_matrix&) = delete;
  ~source_matrix() = default;

  // Empty unless it is a sum.
  [[nodiscard]] const std::vector<term>& terms() const { return terms_; }
  [[nodiscard]] const sparse_rows<T>& given() const { return given_; }
  [[nodiscard]] std::uint64_t serial() const { return serial_; }

  // Must come before any use of the values. Returns their version.
  std::uint64_t update() {
    const std::uint64_t version = version_of_();
    if (version == version_) return version;
    if (fill_ && own_values_.empty()) {
      own_values_ = array<number<T>, B>(on_, given_.entries);
      given_.values = own_values_.data();
    }
    if (fill_) fill_(own_values_.data());
    if (transpose_) transpose_->refresh(on_);
    version_ = version;
    return version;
  }

  // The transpose is made only if something needs it as CSR.
  sparse_rows<T> as_applied(bool transposed) {
    if (!transposed) return given_;
    if (!transpose_) transpose_.emplace(on_, transposed_pattern<B>(on_, given_), given_.values);
    return transpose_->borrow();
  }

  block_stage<T>& for_blocks(bool transposed) {
    auto& stage = block_stages_[transposed ? 1 : 0];
    if (!stage) stage = plan_blocks(on_, as_applied(transposed));
    return *stage;
  }

  // With its values as the wider `U`, or for `T` itself conjugated. It lives as long as this.
  template <scalar U>
  source_matrix<U, B>& converted() {
    auto& kept = std::get<owner<U>>(converted_);
    if (!kept) {
      kept = std::make_unique<source_matrix<U, B>>(
          on_, given_, [this] { return update(); },
          [this](number<U>* to) { convert_values<T, U>(on_, given_, to); });
    }
    return *kept;
  }

  // Those whose first stage this is.
  std::map<step_key, std::shared_ptr<shared_step<T, B>>>& steps() { return steps_; }

 private:
  template <scalar U>
  using owner = std::unique_ptr<source_matrix<U, B>>;

  std::uint64_t update_terms() {
    std::uint64_t version = 0;
    for (const term& each : terms_) version += each.second->update();
    return version;
  }

  void add_terms(number<T>* to) const {
    for (std::size_t i = 1; i < terms_.size(); ++i) {
      add_values(on_, i == 1 ? terms_[0].first : T{1}, i == 1 ? terms_[0].second->given() : given_,
                 terms_[i].first, terms_[i].second->given(), to);
    }
  }

  B on_;
  std::uint64_t serial_ = next_matrix_number();
  array<number<T>, B> own_values_;
  sparse_rows<T> given_;
  versioner version_of_;
  filler fill_;
  std::vector<term> terms_;
  std::optional<std::uint64_t> version_;
  std::optional<derived_matrix<T, B>> transpose_;
  std::array<std::unique_ptr<block_stage<T>>, 2> block_stages_;
  std::map<step_key, std::shared_ptr<shared_step<T, B>>> steps_;
  std::tuple<owner<float>, owner<double>, owner<std::complex<float>>, owner<std::complex<double>>>
      converted_;
};

// A stage of a chain.
template <scalar T, backend B>
struct operand {
  std::shared_ptr<source_matrix<T, B>> matrix;
  bool transposed = false;
  chain_options options;

  [[nodiscard]] const sparse_rows<T>& given() const { return matrix->given(); }
  [[nodiscard]] index_t rows() const { return transposed ? given().columns : given().rows; }
  [[nodiscard]] index_t columns() const { return transposed ? given().rows : given().columns; }
  [[nodiscard]] sparse_rows<T> as_applied() const { return matrix->as_applied(transposed); }
};

// The step that begins with the first of `operands`, whose shapes fit and whose matrices are up to
// date: all of B M B^T if that is read once. Every choice of layout is made by these two. They
// wait.
template <scalar T, backend B>
shared_step<T, B> choose_read_once(const B& on, std::span<const operand<T, B>> operands);

template <scalar T, backend B>
step<T, B> choose_layout(const B& on, sparse_rows<T> matrix, chain_options options);

}  // namespace skerry::detail
