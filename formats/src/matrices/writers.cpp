#include <skerry/formats/detail/matrix_files.hpp>
#include <skerry/formats/detail/text_blocks.hpp>

#include "bytes/signatures.hpp"
#include "matrices/values.hpp"
#include "strings/tokens.hpp"

#include <fmt/core.h>

#include <bit>

namespace skerry {
namespace detail {
namespace {

template <scalar T>
constexpr std::string_view field_name = is_complex<T> ? "complex" : "real";

// A float is written as the double that it equals, so it reads back the same in either precision.
template <scalar T>
void end_line_with(text_block& text, T value) {
  text.append(double{std::real(value)});
  if constexpr (is_complex<T>) text.append(' ', double{value.imag()});
  text.append('\n');
}

template <scalar T>
void write_npy(output_file& file, dense_view<T> matrix) {
  const std::string type = fmt::format("{}{}", is_complex<T> ? 'c' : 'f', sizeof(T));
  file.write(npy_preamble(type, matrix.rows, matrix.columns, /*column_major=*/true));
  file.write(
      {reinterpret_cast<const char*>(matrix.values.data()), matrix.values.size() * sizeof(T)});
}

}  // namespace

std::string coordinate_header(std::string_view field, matrix_shape shape, std::int64_t entries) {
  return fmt::format("%%MatrixMarket matrix coordinate {} general\n{} {} {}\n", field, shape.rows,
                     shape.columns, entries);
}

std::string npy_preamble(std::string_view type, std::int64_t rows, std::int64_t columns,
                         bool column_major) {
  // The data must start at a multiple of 64 bytes, and this is room for any shape.
  constexpr std::size_t preamble_bytes = 128;
  constexpr std::string_view version_one("\1\0", 2);
  constexpr std::size_t dictionary_bytes =
      preamble_bytes - npy_signature.size() - version_one.size() - sizeof(std::uint16_t);
  const std::string dictionary =
      fmt::format("{{'descr': '{}{}', 'fortran_order': {}, 'shape': ({},{}), }}",
                  std::endian::native == std::endian::little ? '<' : '>', type,
                  column_major && columns != 1 ? "True" : "False", rows,
                  columns == 1 ? "" : fmt::format(" {}", columns));
  return fmt::format("{}{}{}{}{:<{}}\n", npy_signature, version_one, char{dictionary_bytes}, '\0',
                     dictionary, dictionary_bytes - 1);
}

template <scalar T, offset Offset>
void write_matrix(const cpu& host, output_file& file, csr_view<T, cpu, Offset> matrix) {
  constexpr std::int64_t block_entries = std::int64_t{1} << 14;
  const std::int64_t entries = std::ssize(matrix.values);
  file.write(coordinate_header(field_name<T>, {matrix.rows, matrix.columns}, entries));
  const auto format = [&](std::int64_t block, text_block& text) {
    const std::int64_t first = block * block_entries;
    // The offset that ends a row stands at the row's number counted from 1.
    const Offset* row_end =
        std::ranges::upper_bound(matrix.offsets.begin(), matrix.offsets.end(), first);
    for (std::int64_t i = first; i < std::min(entries, first + block_entries); ++i) {
      while (*row_end <= i) ++row_end;
      text.append(row_end - matrix.offsets.begin(), ' ', matrix.column_indices[i] + 1, ' ');
      end_line_with(text, matrix.values[i]);
    }
  };
  write_blocks(host, file, (entries + block_entries - 1) / block_entries, format);
}

template <scalar T>
void write_matrix(const cpu& host, output_file& file, coo_view<T, cpu> matrix, bool as_pattern) {
  const std::int64_t entries = std::ssize(matrix.row_indices);
  file.write(coordinate_header(as_pattern ? "pattern" : field_name<T>,
                               {matrix.rows, matrix.columns}, entries));
  write_items(host, file, entries, [&](std::int64_t i, text_block& text) {
    text.append(matrix.row_indices[i] + 1, ' ', matrix.column_indices[i] + 1,
                as_pattern ? '\n' : ' ');
    if (!as_pattern) end_line_with(text, matrix.values[i]);
  });
}

template <scalar T>
void write_dense(const cpu& host, output_file& file, dense_view<T> matrix) {
  if (matrix.rows < 0 || matrix.columns < 0 ||
      std::int64_t{matrix.rows} * matrix.columns != std::ssize(matrix.values)) {
    throw input_error(fmt::format("cannot write {} as a {} x {} matrix",
                                  counted(std::ssize(matrix.values), "value"), matrix.rows,
                                  matrix.columns));
  }
  if (has_extension(file.path(), ".npy")) {
    write_npy(file, matrix);
    return;
  }
  file.write(fmt::format("%%MatrixMarket matrix array {} general\n{} {}\n", field_name<T>,
                         matrix.rows, matrix.columns));
  write_items(host, file, std::ssize(matrix.values),
              [&](std::int64_t i, text_block& text) { end_line_with(text, matrix.values[i]); });
}

}  // namespace detail

template <scalar T, offset Offset>
void write_matrix(const cpu& host, const std::string& path, csr_view<T, cpu, Offset> matrix) {
  detail::check_output_name("a sparse matrix", path, ".mtx");
  detail::output_file file(path);
  detail::write_matrix(host, file, matrix);
  file.commit();
}

template <scalar T>
void write_dense(const cpu& host, const std::string& path, dense_view<T> matrix) {
  detail::check_output_name("a dense matrix", path, ".mtx .npy");
  detail::output_file file(path);
  detail::write_dense(host, file, matrix);
  file.commit();
}

#define SKERRY_INSTANTIATE_WITH(T, Offset)                                                        \
  template void detail::write_matrix(const cpu&, detail::output_file&, csr_view<T, cpu, Offset>); \
  template void write_matrix(const cpu&, const std::string&, csr_view<T, cpu, Offset>);
#define SKERRY_INSTANTIATE(T)                                                                   \
  SKERRY_INSTANTIATE_WITH(T, std::int32_t)                                                      \
  SKERRY_INSTANTIATE_WITH(T, std::int64_t)                                                      \
  template void detail::write_matrix(const cpu&, detail::output_file&, coo_view<T, cpu>, bool); \
  template void detail::write_dense(const cpu&, detail::output_file&, dense_view<T>);           \
  template void write_dense(const cpu&, const std::string&, dense_view<T>);
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)
#undef SKERRY_INSTANTIATE_WITH
#undef SKERRY_INSTANTIATE

}  // namespace skerry
