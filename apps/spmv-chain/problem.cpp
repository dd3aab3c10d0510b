#include "spmv-chain/problem.hpp"

#include "common/text.hpp"

#include <datasets/chains.hpp>

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

namespace skerry::spmv_chain {
namespace {

using detail::matrix_file;
using detail::matrix_shape;

struct named_shape {
  std::string name;
  matrix_shape shape;

  [[nodiscard]] std::string text() const {
    return fmt::format("{} ({} x {})", name, shape.rows, shape.columns);
  }
};

[[noreturn]] void refuse_product(const named_shape& matrix, const named_shape& operand,
                                 std::string_view advice) {
  throw input_error(fmt::format("{} cannot follow {}: its {} must equal the other's {}{}",
                                matrix.text(), operand.text(),
                                app::counted(matrix.shape.columns, "column", "columns"),
                                app::counted(operand.shape.rows, "row", "rows"), advice));
}

// The shape of X as columns. A single row is taken for a column where only that fits.
matrix_shape fit_vectors(const named_shape& matrix, const named_shape& x) {
  if (x.shape.rows == matrix.shape.columns) return x.shape;
  if (x.shape.rows == 1 && x.shape.columns == matrix.shape.columns) return {x.shape.columns, 1};
  throw input_error(fmt::format("{} cannot multiply {}: it needs {}{}", matrix.text(), x.text(),
                                app::counted(matrix.shape.columns, "row", "rows"),
                                x.shape.columns == matrix.shape.columns ? "; transpose X" : ""));
}

// A few bytes can declare a shape whose vectors fit no machine. The system would grant them array
// by array, and then kill the process as it filled them.
void check_memory(const named_shape& culprit, double bytes) {
  const auto memory = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  if (bytes <= static_cast<double>(memory)) return;
  throw out_of_memory(fmt::format("out of memory: with {}, the vectors need more than the {} here",
                                  culprit.text(), app::bytes_text(memory)));
}

template <scalar T>
class problem_reader {
 public:
  explicit problem_reader(const options& chosen) : chosen_(chosen) {}

  // A matrix is read before its shape is judged, because a fault inside it says more.
  problem<T> read(std::span<matrix_file> matrices, matrix_file& x) && {
    for (matrix_file& file : matrices) {
      coo_matrix<T, cpu> entries = file.read_sparse<T>();
      const named_shape matrix{file.name(), {entries.rows, entries.columns}};
      if (result_.matrices.empty()) {
        read_x(x, matrix);
      } else if (matrix.shape.columns != last_.shape.rows) {
        const bool fits_swapped = matrix.shape.rows == last_.shape.columns;
        refuse_product(matrix, last_, fits_swapped ? "; the first file applies first" : "");
      }
      budget_vectors(matrix, matrix.shape.rows, result_.x.columns);
      result_.names.push_back(matrix.name);
      result_.matrices.push_back(compress(std::move(entries)));
      last_ = matrix;
    }
    return std::move(result_);
  }

 private:
  void read_x(matrix_file& file, const named_shape& matrix) {
    if (const auto declared = file.shape()) {
      const named_shape x{file.name(), *declared};
      const matrix_shape fitted = fit_vectors(matrix, x);
      budget_vectors(x, fitted.rows, fitted.columns);
    }
    dense_matrix<T>& x = result_.x = file.read_dense<T>();
    const matrix_shape fitted = fit_vectors(matrix, {file.name(), {x.rows, x.columns}});
    if (fitted.columns == 0) throw input_error(file.name(), 0, "there is no column to multiply");
    x.rows = fitted.rows;
    x.columns = fitted.columns;
  }

  // Counts each vector twice, for the back end's copy, with a row's offset and its reference value.
  void budget_vectors(const named_shape& owner, double rows, double columns) {
    constexpr double reference_bytes = 6 * sizeof(T);
    const double row_bytes = sizeof(std::int32_t) + (chosen_.common.verify ? reference_bytes : 0);
    vector_bytes_ += rows * (row_bytes + 2 * columns * sizeof(T));
    check_memory(owner, vector_bytes_);
  }

  [[nodiscard]] any_csr<T, cpu> compress(coo_matrix<T, cpu> entries) const {
    const cpu host = chosen_.common.host();
    if (std::in_range<std::int32_t>(entries.values.size())) return to_csr(host, std::move(entries));
    return to_csr<std::int64_t>(host, std::move(entries));
  }

  const options& chosen_;
  problem<T> result_;
  named_shape last_;
  double vector_bytes_ = 0;
};

template <scalar T>
array<T, cpu> convert(const cpu& host, array<double, cpu> values) {
  if constexpr (std::same_as<T, double>) {
    return values;
  } else {
    using real = decltype(std::real(T{}));
    array<T, cpu> result(host, values.size());
    std::ranges::transform(values, result.begin(), [](double v) { return static_cast<real>(v); });
    return result;
  }
}

template <scalar T>
problem<T> generate_problem(const cpu& host, const std::string& spec, std::uint64_t seed) {
  datasets::generated_chain chain = datasets::generate_chain(host, spec, seed);
  problem<T> result{std::move(chain.names),
                    {},
                    {chain.stages.front().columns, 1, convert<T>(host, std::move(chain.x))}};
  for (csr_matrix<double, cpu>& stage : chain.stages) {
    result.matrices.emplace_back(csr_matrix<T, cpu>{
        stage.rows, stage.columns, std::move(stage.offsets), std::move(stage.column_indices),
        convert<T>(host, std::move(stage.values))});
  }
  return result;
}

}  // namespace

std::vector<matrix_file> open_files(const options& chosen) {
  std::vector<matrix_file> files;
  for (const std::string& path : chosen.files) {
    const bool is_x = &path == &chosen.files.back();
    files.emplace_back(path, app::reader_options(chosen.common),
                       is_x ? detail::plain_text::accepted : detail::plain_text::refused);
  }
  return files;
}

template <scalar T>
problem<T> load_problem(const options& chosen, std::vector<matrix_file> files) {
  if (chosen.generate) {
    return generate_problem<T>(chosen.common.host(), *chosen.generate, chosen.seed);
  }
  return problem_reader<T>(chosen).read(std::span(files).first(files.size() - 1), files.back());
}

#define SPMV_CHAIN_INSTANTIATE(T) \
  template problem<T> load_problem(const options&, std::vector<matrix_file>);
SPMV_CHAIN_FOR_EACH_SCALAR(SPMV_CHAIN_INSTANTIATE)

}  // namespace skerry::spmv_chain
