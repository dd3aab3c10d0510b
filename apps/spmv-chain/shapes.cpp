#include "spmv-chain/shapes.hpp"

#include "common/text.hpp"

#include <fmt/core.h>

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
  if (matrix.shape.rows == before.shape.columns) advice += "; the first file applies first";
  if (matrix.shape.rows == before.shape.rows) advice += advise_turning(k);
  throw input_error(fmt::format("{} cannot follow {}: its {} must equal the other's {}{}",
                                matrix.text(), before.text(),
                                counted(matrix.shape.columns, "column", "columns"),
                                counted(before.shape.rows, "row", "rows"), advice));
}

matrix_shape chain_shapes::as_columns(matrix_shape x) const {
  return is_row_of(x, columns()) ? matrix_shape{x.columns, 1} : x;
}

void chain_shapes::check_x(const named_shape& x) const {
  if (as_columns(x.shape).rows == columns()) return;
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
  return fmt::format("; they would fit {} --transpose {}",
                     stages_[k].transposed ? "without" : "with", k + 1);
}

}  // namespace skerry::spmv_chain
