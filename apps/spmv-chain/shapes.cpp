#include "spmv-chain/shapes.hpp"

#include "common/text.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <utility>

namespace skerry::spmv_chain {
namespace {

using app::counted;
using detail::matrix_shape;

bool is_row_of(matrix_shape shape, index_t items) {
  return shape.rows == 1 && shape.columns == items;
}

}  // namespace

std::string named_shape::text() const {
  return fmt::format("{} ({} x {})", name, shape.rows, shape.columns);
}

void chain_shapes::add_stage(named_shape stored, bool transposed) {
  if (transposed) {
    stored.name += " transposed";
    std::swap(stored.shape.rows, stored.shape.columns);
  }
  stages_.push_back({std::move(stored), transposed});
  const std::size_t k = stages_.size() - 1;
  if (k == 0) return;
  const named_shape& matrix = stages_[k].applied;
  const named_shape& before = stages_[k - 1].applied;
  if (matrix.shape.columns == before.shape.rows) return;

  std::string advice;
  if (matrix.shape.rows == before.shape.columns && !is_adjoint_)
    advice += "; the first file applies first";
  if (matrix.shape.rows == before.shape.rows) advice += advise_turning(k);
  throw input_error(fmt::format("{} cannot follow {}: its {} must equal the other's {}{}",
                                matrix.text(), before.text(),
                                counted(matrix.shape.columns, "column", "columns"),
                                counted(before.shape.rows, "row", "rows"), advice));
}

matrix_shape chain_shapes::as_columns(matrix_shape x) const {
  return is_row_of(x, columns()) ? matrix_shape{x.columns, 1} : x;
}

matrix_shape chain_shapes::fit_x(const named_shape& x) const {
  if (as_columns(x.shape).rows == columns()) return as_columns(x.shape);
  const named_shape& matrix = stages_.front().applied;
  std::string advice;
  if (x.shape.columns == columns()) {
    advice = "; transpose X";
  } else if (x.shape.rows == matrix.shape.rows || is_row_of(x.shape, matrix.shape.rows)) {
    advice = advise_turning(0);
  }
  throw input_error(fmt::format("{} cannot multiply {}: it needs {}{}", matrix.text(), x.text(),
                                counted(columns(), "row", "rows"), advice));
}

void chain_shapes::check_power() const {
  if (power_ == 1 || rows() == columns()) return;
  throw input_error(fmt::format("--power {} needs a square chain, but this one is {} x {}", power_,
                                rows(), columns()));
}

void chain_shapes::check_diagonal(const named_shape& diagonal) const {
  if (rows() != columns()) {
    throw input_error(fmt::format("--diagonal {} needs a square chain, but this one is {} x {}",
                                  diagonal.name, rows(), columns()));
  }
  const matrix_shape fitted = as_columns(diagonal.shape);
  if (fitted.rows == rows() && fitted.columns == 1) return;
  throw input_error(fmt::format("--diagonal {} must be one column or row of {}", diagonal.text(),
                                counted(rows(), "value", "values")));
}

std::string chain_shapes::advise_turning(std::size_t k) const {
  if (is_adjoint_) return "; --adjoint transposes each matrix, and applies the last first";
  return fmt::format("; they would fit {} --transpose {}",
                     stages_[k].transposed ? "without" : "with", k + 1);
}

// Counts each vector twice, for the back end's copy, and once more for each compared engine, with a
// row's offset and its reference value.
vector_budget::vector_budget(const options& chosen, std::size_t value_bytes) {
  constexpr std::size_t values_per_reference = 6;
  constexpr std::size_t most_engines = 8;
  const bool checked = chosen.common.verify || chosen.compare;
  bytes_per_row_ = static_cast<double>(sizeof(std::int32_t) +
                                       (checked ? values_per_reference * value_bytes : 0));
  bytes_per_value_ = static_cast<double>((2 + (chosen.compare ? most_engines : 0)) * value_bytes);
}

void vector_budget::add(const named_shape& owner, double rows, double columns) {
  const auto memory = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  bytes_ += rows * (bytes_per_row_ + columns * bytes_per_value_);
  if (bytes_ <= static_cast<double>(memory)) return;
  throw out_of_memory(fmt::format("out of memory: with {}, the vectors need more than the {} here",
                                  owner.text(), app::bytes_text(memory)));
}

}  // namespace skerry::spmv_chain
