// Matrix files that are opened before they are read or written, so that a program can pick a
// scalar type, and find a wrong shape or path, before any long work.
#pragma once

#include <skerry/formats/detail/file_share.hpp>
#include <skerry/formats/detail/output_file.hpp>
#include <skerry/formats/detail/output_rules.hpp>
#include <skerry/formats/matrices.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace skerry::detail {

struct matrix_shape {
  index_t rows = 0;
  index_t columns = 0;
};

// What a header says of the values, in Matrix Market's words.
struct matrix_kind {
  // Whether every position has a value, as in an array.
  bool is_dense = true;
  std::string_view field = "real";
  std::string_view symmetry = "general";
};

struct opened_file;

// Whether a file may be bare rows of numbers, with no header.
enum class plain_text : std::uint8_t { refused, accepted };

// Reads the header on construction and the rest on one call of `read_sparse` or `read_dense`. The
// file is opened once, so it may be a pipe.
class matrix_file {
 public:
  matrix_file(const std::string& path, read_options options, plain_text plain);
  matrix_file(std::unique_ptr<opened_file> file, read_options options, plain_text plain);
  matrix_file(matrix_file&&) noexcept;
  matrix_file& operator=(matrix_file&&) noexcept;
  ~matrix_file();

  // The name for messages.
  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] matrix_kind kind() const;
  [[nodiscard]] bool is_complex() const;
  // Nothing for plain text, whose shape is known only once it is read.
  [[nodiscard]] std::optional<matrix_shape> shape() const;

  // Whether it is Matrix Market, stored unpacked. With a share, `read_sparse` gives its entries.
  [[nodiscard]] bool can_be_shared() const;
  void set_share(file_share share);

  template <scalar T>
  coo_matrix<T, cpu> read_sparse();
  template <scalar T>
  dense_matrix<T> read_dense();

 private:
  struct state;
  std::unique_ptr<state> state_;
};

// Duplicates are summed.
template <scalar T>
dense_matrix<T> to_dense(const cpu& host, const coo_matrix<T, cpu>& sparse);

// These write as their public namesakes do, and leave the file to be committed.

template <scalar T, offset Offset>
void write_matrix(const cpu& host, output_file& file, csr_view<T, cpu, Offset> matrix);
// The entries in their order, and without their values as a `pattern`.
template <scalar T>
void write_matrix(const cpu& host, output_file& file, coo_view<T, cpu> matrix, bool as_pattern);
template <scalar T>
void write_dense(const cpu& host, output_file& file, dense_view<T> matrix);

// The banner and size line of a general Matrix Market coordinate file.
std::string coordinate_header(std::string_view field, matrix_shape shape, std::int64_t entries);

// What comes before the data of an `.npy` file in this machine's byte order. `type` is NumPy's,
// such as `f8`. One column becomes a one-dimensional array.
std::string npy_preamble(std::string_view type, std::int64_t rows, std::int64_t columns,
                         bool column_major);

}  // namespace skerry::detail
