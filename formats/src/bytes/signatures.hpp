// Tells from a file's first bytes how it is packed, or that it is nothing Skerry reads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace skerry::detail {

// How much of a file these functions want to see.
inline constexpr std::size_t signature_bytes = 4096;
inline constexpr std::string_view npy_signature = "\x93NUMPY";
inline constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

// "gzip", "zstd", "xz", "bzip2", "tar", "zip", or empty. A workbook does not count as a zip.
std::string packing_of(std::string_view head);

// Whether an archive whose first member has this path is a SciPy `.npz` file.
bool starts_sparse_matrix(std::string_view member);

// Throws `input_error`, naming what the content is, unless it may be text data or is `.npy`.
void refuse_foreign_content(std::string_view head, const std::string& file);

enum class content_kind : std::uint8_t {
  text,
  npy,
  // From here on, they are tables whose columns have types.
  json_lines,
  parquet,
  arrow_file,
  arrow_stream,
  // An `arrow_table`, which has no bytes.
  in_memory,
};

content_kind kind_of_content(std::string_view head);

}  // namespace skerry::detail
