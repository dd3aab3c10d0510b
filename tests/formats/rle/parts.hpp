// RLE files as lists of their parts.
#pragma once

#include <skerry/formats/detail/rle_stream.hpp>

#include "support/files.hpp"

#include <numeric>
#include <string>
#include <vector>

namespace skerry::test {

using parts = std::vector<std::string>;

inline std::string joined(const parts& file) {
  return std::accumulate(file.begin(), file.end(), std::string());
}

inline parts encoded(const any_backend& on, const std::string& original, int width,
                     std::size_t block_bytes = detail::rle_block_bytes) {
  const scratch_folder folder;
  parts file;
  detail::rle_streams streams;
  streams.on_encoded = [&](std::string_view part) { file.emplace_back(part); };
  detail::encode_rle_stream(on, folder.write("in", original), width, streams, block_bytes);
  return file;
}

}  // namespace skerry::test
