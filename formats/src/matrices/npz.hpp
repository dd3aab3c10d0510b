// SciPy's `.npz` format: a zip archive with an `.npy` member for each array of a sparse matrix.
#pragma once

#include "matrices/npy.hpp"

#include <skerry/formats/detail/matrix_files.hpp>

#include <map>
#include <optional>
#include <string>

namespace skerry::detail {

// It reads the archive once, front to back, so that may be a pipe.
class npz_matrix {
 public:
  // Reads up to the values, which SciPy saves after the other arrays.
  npz_matrix(input& content, read_options options);

  [[nodiscard]] const npy_header& values() const { return values_; }
  // Nothing if the shape has not been read yet.
  [[nodiscard]] std::optional<matrix_shape> shape() const;

  // Reads the rest. The entries are those that SciPy's `tocoo` gives.
  template <scalar T>
  coo_matrix<T, cpu> read();

 private:
  // Reads members from `path` on. Returns whether it stopped at the values.
  bool read_members(std::optional<std::string> path);
  [[nodiscard]] view<const std::int64_t, cpu> whole_numbers(const std::string& name) const;
  [[noreturn]] void refuse(const std::string& cause) const;

  // These call `add(row, column, place)` for each entry, whose value is at `place`.
  void list_coordinates(const auto& add) const;
  void list_compressed(matrix_shape shape, const auto& add) const;
  void list_diagonals(matrix_shape shape, const auto& add) const;

  input& content_;
  read_options options_;
  std::string format_;
  std::map<std::string, array<std::int64_t, cpu>> arrays_;
  npy_header values_;
};

}  // namespace skerry::detail
