// Whether the shapes of a run fit each other and the machine, and what to say when they do not.
#pragma once

#include "spmv-chain/options.hpp"

#include <skerry/formats/detail/matrix_files.hpp>

#include <string>
#include <vector>

namespace skerry::spmv_chain {

struct named_shape {
  std::string name;
  detail::matrix_shape shape;

  // a.mtx (2 x 3)
  [[nodiscard]] std::string text() const;
};

// A chain as it grows. Whatever does not fit throws `input_error`.
class chain_shapes {
 public:
  explicit chain_shapes(const options& chosen)
      : is_adjoint_(chosen.adjoint), power_(chosen.power) {}

  // `stored` is the matrix before any transposing. Add a stage before calling any other member.
  void add_stage(named_shape stored, bool transposed);
  // Checks the shape of X, and returns it as `as_columns` does.
  detail::matrix_shape fit_x(const named_shape& x) const;
  // Once all stages have been added.
  void check_power() const;
  // E is one row or column.
  void check_diagonal(const named_shape& diagonal) const;

  // The shape of X as columns. A single row is taken for a column where only that fits.
  [[nodiscard]] detail::matrix_shape as_columns(detail::matrix_shape x) const;
  [[nodiscard]] index_t rows() const { return stages_.back().applied.shape.rows; }
  [[nodiscard]] index_t columns() const { return stages_.front().applied.shape.columns; }
  [[nodiscard]] const std::string& last_name() const { return stages_.back().applied.name; }

 private:
  struct stage {
    named_shape applied;
    bool transposed = false;
  };

  // Advice to turn stage `k`, counted from 0, the other way round.
  [[nodiscard]] std::string advise_turning(std::size_t k) const;

  bool is_adjoint_;
  int power_;
  std::vector<stage> stages_;
};

// A few bytes can declare a shape whose vectors fit no machine. The system would grant them array
// by array, and then kill the process as it filled them.
class vector_budget {
 public:
  vector_budget(const options& chosen, std::size_t value_bytes);

  // Throws `out_of_memory`, blaming `owner`, once the vectors need more than there is.
  void add(const named_shape& owner, double rows, double columns);

 private:
  double bytes_per_row_;
  double bytes_per_value_;
  double bytes_ = 0;
};

}  // namespace skerry::spmv_chain
