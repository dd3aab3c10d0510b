// Conversions between the forms of a matrix.
#include <skerry/matrix.hpp>

#include "backend/portable.hpp"
#include "backend/scalar.hpp"
#include "matrix/compress.hpp"
#include "matrix/entries.hpp"
#include "matrix/pattern.hpp"

namespace skerry {
namespace detail {
namespace {

struct coordinates {
  const index_t* rows;
  const index_t* columns;

  SKERRY_PORTABLE position operator()(std::int64_t i) const { return {rows[i], columns[i]}; }
};

template <scalar T, backend B>
void check_entries(const B& on, coo_view<T, B> matrix) {
  check_dimension(matrix.rows, "rows");
  check_dimension(matrix.columns, "columns");
  const std::size_t entries = matrix.values.size();
  if (matrix.row_indices.size() != entries || matrix.column_indices.size() != entries) {
    throw input_error("the matrix has " + std::to_string(matrix.row_indices.size()) +
                      " row indices, " + std::to_string(matrix.column_indices.size()) +
                      " column indices and " + std::to_string(entries) + " values");
  }
  check_indices(on, matrix.row_indices, matrix.rows, "row");
  check_indices(on, matrix.column_indices, matrix.columns, "column");
}

template <offset Offset, scalar T, backend B>
csr_matrix<T, B, Offset> compress_matrix(const B& on, coo_view<T, B> matrix) {
  auto result = compress<Offset>(
      on, matrix.rows, matrix.columns, std::ssize(matrix.values),
      coordinates{matrix.row_indices.data(), matrix.column_indices.data()}, matrix.values.data());
  return {matrix.rows, matrix.columns, std::move(result.offsets), std::move(result.indices),
          std::move(result.values)};
}

// Checks a pattern, and gives the row of each entry.
template <backend B, offset Offset>
array<index_t, B> expand_rows(const B& on, csr_pattern<B, Offset> pattern) {
  check_pattern(on, pattern);
  array<index_t, B> result(on, pattern.indices.size());
  index_t* rows = result.data();
  for_each_entry(on, pattern, 0, std::ssize(result),
                 [=] SKERRY_PORTABLE(index_t row, std::int64_t entry) { rows[entry] = row; });
  return result;
}

template <class T, backend B>
array<T, B> duplicate(const B& on, view<const T, B> items) {
  array<T, B> result(on, items.size());
  copy(on, items, result.borrow());
  return result;
}

}  // namespace
}  // namespace detail

template <offset Offset, scalar T, backend B>
csr_matrix<T, B, Offset> to_csr(const B& on, coo_view<T, B> matrix) {
  detail::check_entries(on, matrix);
  return detail::compress_matrix<Offset>(on, matrix);
}

#ifndef __CUDACC__
template <offset Offset, scalar T>
csr_matrix<T, cpu, Offset> to_csr(const cpu& host, coo_matrix<T, cpu>&& matrix) {
  const coo_view<T, cpu> entries = matrix.borrow();
  detail::check_entries(host, entries);
  const index_t* rows = entries.row_indices.data();
  const std::int64_t count = std::ssize(entries.values);
  const auto falls = [=](std::int64_t i) { return rows[i + 1] < rows[i]; };
  detail::row_bands<Offset, T> bands(host, entries.rows, entries.columns, count);
  if (detail::first_where(host, std::max<std::int64_t>(count - 1, 0), falls)) {
    bands.deal(detail::coordinates{rows, entries.column_indices.data()}, entries.values.data(),
               [&] { matrix.values = {}; });
    matrix = {};
  } else {
    bands.adopt(std::move(matrix.row_indices), std::move(matrix.column_indices),
                std::move(matrix.values));
  }
  auto result = std::move(bands).finish();
  return {entries.rows, entries.columns, std::move(result.offsets), std::move(result.indices),
          std::move(result.values)};
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define SKERRY_INSTANTIATE_GIVEN_UP(T)                                                \
  template csr_matrix<T, cpu, std::int32_t> to_csr(const cpu&, coo_matrix<T, cpu>&&); \
  template csr_matrix<T, cpu, std::int64_t> to_csr(const cpu&, coo_matrix<T, cpu>&&);
// NOLINTEND(bugprone-macro-parentheses)
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE_GIVEN_UP)
#endif

template <scalar T, backend B, offset Offset>
coo_matrix<T, B> to_coo(const B& on, csr_view<T, B, Offset> matrix) {
  coo_matrix<T, B> result{
      matrix.rows, matrix.columns, detail::expand_rows(on, detail::pattern_of(matrix)),
      detail::duplicate(on, matrix.column_indices), detail::duplicate(on, matrix.values)};
  on.synchronize();
  return result;
}

template <scalar T, backend B, offset Offset>
csr_matrix<T, B, Offset> transpose(const B& on, csr_view<T, B, Offset> matrix) {
  const auto rows = detail::expand_rows(on, detail::pattern_of(matrix));
  return detail::compress_matrix<Offset>(
      on, coo_view<T, B>{matrix.columns, matrix.rows, matrix.column_indices, rows, matrix.values});
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define SKERRY_INSTANTIATE_WITH(T, B, Offset)                                 \
  template csr_matrix<T, B, Offset> to_csr<Offset>(const B&, coo_view<T, B>); \
  template coo_matrix<T, B> to_coo(const B&, csr_view<T, B, Offset>);         \
  template csr_matrix<T, B, Offset> transpose(const B&, csr_view<T, B, Offset>);
// NOLINTEND(bugprone-macro-parentheses)
#define SKERRY_INSTANTIATE(T)                                    \
  SKERRY_INSTANTIATE_WITH(T, detail::this_backend, std::int32_t) \
  SKERRY_INSTANTIATE_WITH(T, detail::this_backend, std::int64_t)
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)

}  // namespace skerry
