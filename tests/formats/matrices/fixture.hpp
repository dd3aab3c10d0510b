// What the tests of matrix files share.
#pragma once

#include <skerry/formats/matrices.hpp>

#include "support/files.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <string>
#include <tuple>
#include <vector>

namespace skerry::test {

inline std::string market(const std::string& kind, const std::string& body) {
  return "%%MatrixMarket matrix " + kind + "\n" + body;
}

// An `.npy` file with any header. `order` is the byte order of `items` in it.
template <class Item>
std::string npy(const std::string& type, const std::string& shape, const std::vector<Item>& items,
                bool fortran_order = false, std::endian order = std::endian::little) {
  const std::string header = "{'descr': '" + type +
                             "', 'fortran_order': " + (fortran_order ? "True" : "False") +
                             ", 'shape': " + shape + ", }\n";
  std::string bytes = std::string("\x93NUMPY\1\0", 8) + char(header.size()) + '\0' + header;
  for (const Item item : items) {
    auto raw = std::bit_cast<std::array<char, sizeof(Item)>>(item);
    if (order != std::endian::native) std::ranges::reverse(raw);
    bytes.append(raw.begin(), raw.end());
  }
  return bytes;
}

// With indices from 1, as a file has them.
template <scalar T>
using triple = std::tuple<index_t, index_t, T>;

template <scalar T>
std::vector<triple<T>> triples_of(const coo_matrix<T, cpu>& matrix) {
  std::vector<triple<T>> triples;
  triples.reserve(matrix.values.size());
  for (std::size_t i = 0; i < matrix.values.size(); ++i) {
    triples.emplace_back(matrix.row_indices[i] + 1, matrix.column_indices[i] + 1, matrix.values[i]);
  }
  return triples;
}

// Matches a call that throws `input_error` for `line`, with `words` in the cause.
inline auto refuses(std::int64_t line, const std::string& words) {
  using testing::Property;
  return testing::Throws<input_error>(
      testing::AllOf(Property(&input_error::line, line),
                     Property(&input_error::cause, testing::HasSubstr(words))));
}

class matrix_file_test : public testing::Test {
 protected:
  matrix_file_test() {
    options.on_warning = [this](const read_warning& warning) {
      warnings.push_back(std::to_string(warning.line) + ": " + warning.message);
    };
  }

  [[nodiscard]] std::string file(std::string_view bytes) const {
    return folder.write("input", bytes);
  }
  template <scalar T = double>
  std::vector<triple<T>> entries(std::string_view bytes) {
    return triples_of(read_matrix<T>(file(bytes), options));
  }
  // Column after column.
  template <scalar T = double>
  std::vector<T> values(std::string_view bytes) {
    return to_host(cpu(1), read_dense<T>(file(bytes), options).values);
  }

  scratch_folder folder;
  read_options options;
  std::vector<std::string> warnings;
};

}  // namespace skerry::test
