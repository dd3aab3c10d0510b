// RLE files with the output left to the caller, who may also watch the input go by.
#pragma once

#include <skerry/formats/read_options.hpp>
#include <skerry/formats/rle_file.hpp>

#include <functional>
#include <string_view>

namespace skerry::detail {

// The format's limit on a block's payload, and on what any but a repeat block decodes to.
inline constexpr std::size_t rle_block_bytes = std::size_t{1} << 20;

// Both sides of the conversion are passed on in order, by one thread at a time, and only once they
// have been checked. Either function may be empty.
struct rle_streams {
  std::function<void(std::string_view)> on_original;
  // Takes one whole part at a time: the file's header, a block, or the end.
  std::function<void(std::string_view)> on_encoded;
  // Only the threads and the progress apply.
  read_options reading;
};

// Tests lower `block_bytes`, to another multiple of 8.
rle_file_info encode_rle_stream(const any_backend& on, const std::string& input, int width,
                                const rle_streams& streams,
                                std::size_t block_bytes = rle_block_bytes);

rle_file_info decode_rle_stream(const any_backend& on, const std::string& input,
                                const rle_streams& streams);

}  // namespace skerry::detail
