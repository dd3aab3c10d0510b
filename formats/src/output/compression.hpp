// Compresses an output a piece at a time. Each piece is a whole gzip member or zstd frame, so
// threads can make them at once, and readers take them as one stream.
#pragma once

#include <skerry/formats/detail/output_file.hpp>

namespace skerry::detail {

// Null unless the name ends in `.gz` or `.zst`.
compressor compressor_for(std::string_view path);

}  // namespace skerry::detail
