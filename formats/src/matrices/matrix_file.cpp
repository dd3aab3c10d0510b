#include <skerry/formats/detail/matrix_files.hpp>

#include "matrices/market_matrix.hpp"
#include "matrices/npz.hpp"
#include "matrices/number_table.hpp"
#include "matrices/values.hpp"
#include "text/opened_file.hpp"

#include <fmt/core.h>

#include <utility>

namespace skerry {
namespace detail {
namespace {

template <scalar T>
coo_matrix<T, cpu> to_sparse(const cpu& host, dense_matrix<T> dense) {
  const std::size_t count = dense.values.size();
  coo_matrix<T, cpu> result{
      dense.rows, dense.columns, {host, count}, {host, count}, std::move(dense.values)};
  for (std::size_t i = 0; i < count; ++i) {
    result.row_indices[i] = static_cast<index_t>(i % dense.rows);
    result.column_indices[i] = static_cast<index_t>(i / dense.rows);
  }
  return result;
}

}  // namespace

template <scalar T>
dense_matrix<T> to_dense(const cpu& host, const coo_matrix<T, cpu>& sparse) {
  const std::size_t rows = sparse.rows;
  array<T, cpu> values(host, rows * sparse.columns);
  std::ranges::fill(values, T{});
  for (std::size_t i = 0; i < sparse.values.size(); ++i) {
    T& sum = values[sparse.column_indices[i] * rows + sparse.row_indices[i]];
    // Adding to zero would lose the sign of a negative zero.
    sum = sum == T{} ? sparse.values[i] : sum + sparse.values[i];
  }
  return {sparse.rows, sparse.columns, std::move(values)};
}

// With neither header, the file is plain text.
struct matrix_file::state {
  state(std::unique_ptr<opened_file> opened, read_options given)
      : options(std::move(given)), file(std::move(opened)) {}

  void read_header(plain_text plain) {
    if (content.is_npz()) {
      npy = npz.emplace(content, options).values();
    } else if (content.is_npy()) {
      npy = read_npy_header(content);
      if (npy->rows > max_dimension || npy->columns > max_dimension) {
        content.fail(0, fmt::format("the array is {} x {}, past the limit of 2^31 - 1", npy->rows,
                                    npy->columns));
      }
    } else if (plain == plain_text::refused || is_matrix_market(content)) {
      market = read_market_header(lines, options);
    }
  }

  [[nodiscard]] bool is_complex() const {
    return market ? market->field == market_field::complex : npy && npy->is_complex();
  }

  // Reads the body in its own form, and gives it to whichever function takes that form.
  template <scalar T>
  auto read_body(const auto& from_sparse, const auto& from_dense) {
    if (is_complex() && std::floating_point<T>) {
      content.fail(0, "the values are complex, and cannot be read as real numbers");
    }
    return with_decompression_check(content, [&] {
      if (market) return from_sparse(read_market_matrix<T>(lines, *market, options));
      if (npz) return from_sparse(npz->read<T>());
      return from_dense(npy ? read_npy_matrix<T>(content, *npy, options)
                            : read_number_table<T>(lines, options));
    });
  }

  read_options options;
  std::unique_ptr<opened_file> file;
  input& content = file->content;
  line_reader& lines = file->lines;
  std::optional<market_header> market;
  // Of an array, or of the values of a sparse matrix.
  std::optional<npy_header> npy;
  std::optional<npz_matrix> npz;
};

matrix_file::matrix_file(const std::string& path, read_options options, plain_text plain)
    : matrix_file(std::make_unique<opened_file>(path), std::move(options), plain) {}

matrix_file::matrix_file(std::unique_ptr<opened_file> file, read_options options, plain_text plain)
    : state_(std::make_unique<state>(std::move(file), std::move(options))) {
  with_decompression_check(state_->content, [&] { state_->read_header(plain); });
}

matrix_file::matrix_file(matrix_file&&) noexcept = default;
matrix_file& matrix_file::operator=(matrix_file&&) noexcept = default;
matrix_file::~matrix_file() = default;

const std::string& matrix_file::name() const { return state_->content.name(); }

matrix_kind matrix_file::kind() const {
  if (const auto& market = state_->market) {
    return {market->is_array, name_of(market->field), name_of(market->symmetry)};
  }
  if (!state_->npy || state_->npy->kind == 'f') return {.is_dense = !state_->npz};
  return {.is_dense = !state_->npz, .field = is_complex() ? "complex" : "integer"};
}

bool matrix_file::is_complex() const { return state_->is_complex(); }

std::optional<matrix_shape> matrix_file::shape() const {
  if (const auto& market = state_->market) return matrix_shape{market->rows, market->columns};
  if (const auto& npz = state_->npz) return npz->shape();
  if (const auto& npy = state_->npy) {
    return matrix_shape{static_cast<index_t>(npy->rows), static_cast<index_t>(npy->columns)};
  }
  return std::nullopt;
}

bool matrix_file::can_be_shared() const {
  return state_->market && state_->content.offset_in_file();
}

void matrix_file::set_share(file_share share) { state_->content.set_share(std::move(share)); }

template <scalar T>
coo_matrix<T, cpu> matrix_file::read_sparse() {
  const cpu host(state_->options.threads);
  return state_->read_body<T>(
      [](coo_matrix<T, cpu> sparse) { return sparse; },
      [&](dense_matrix<T> dense) { return to_sparse(host, std::move(dense)); });
}

template <scalar T>
dense_matrix<T> matrix_file::read_dense() {
  const cpu host(state_->options.threads);
  return state_->read_body<T>(
      [&](const coo_matrix<T, cpu>& sparse) { return to_dense(host, sparse); },
      [](dense_matrix<T> dense) { return dense; });
}

}  // namespace detail

template <scalar T>
coo_matrix<T, cpu> read_matrix(const std::string& path, const read_options& options) {
  return detail::matrix_file(path, options, detail::plain_text::refused).read_sparse<T>();
}

std::variant<coo_matrix<double, cpu>, coo_matrix<std::complex<double>, cpu>> read_any_matrix(
    const std::string& path, const read_options& options) {
  detail::matrix_file file(path, options, detail::plain_text::refused);
  if (file.is_complex()) return file.read_sparse<std::complex<double>>();
  return file.read_sparse<double>();
}

template <scalar T>
dense_matrix<T> read_dense(const std::string& path, const read_options& options) {
  return detail::matrix_file(path, options, detail::plain_text::accepted).read_dense<T>();
}

#define SKERRY_INSTANTIATE(T)                                                       \
  template coo_matrix<T, cpu> detail::matrix_file::read_sparse();                   \
  template dense_matrix<T> detail::matrix_file::read_dense();                       \
  template dense_matrix<T> detail::to_dense(const cpu&, const coo_matrix<T, cpu>&); \
  template coo_matrix<T, cpu> read_matrix(const std::string&, const read_options&); \
  template dense_matrix<T> read_dense(const std::string&, const read_options&);
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)
#undef SKERRY_INSTANTIATE

}  // namespace skerry
