// Tells from a file's first bytes how it is packed, or that it is nothing Skerry reads.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace skerry::detail {

// How much of a file these functions want to see.
inline constexpr std::size_t signature_bytes = 4096;
inline constexpr std::string_view npy_signature = "\x93NUMPY";
inline constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

// "gzip", "zstd", "xz", "bzip2", "tar", "zip", or empty. A workbook does not count as a zip.
std::string packing_of(std::string_view head);

// Throws `input_error`, naming what the content is, unless it may be text data or is `.npy`.
void refuse_foreign_content(std::string_view head, const std::string& file);

}  // namespace skerry::detail
