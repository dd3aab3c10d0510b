// The kernels that parse a chunk of plain lines.
#pragma once

#include "backend/gpu_state.hpp"

#include <skerry/formats/detail/line_offload.hpp>

namespace skerry::detail {

// Unless the chunk is declined, it has an edge for each line.
struct chunk_findings {
  unsigned declined;
  unsigned lines;
  unsigned signs;  // `has_negative` and `has_huge`.
  unsigned has_zero;
  unsigned long long largest[2];
};

// Each array has room for `most_plain_lines`.
struct parsed_lines {
  ulonglong2* edges;
  // Only a form with texts needs the first, and one with a weight the second.
  uchar2* kinds;
  double* weights;
  bool negates_weights;
  // If it is null, the lines are written in any order. Otherwise it has room for a count for each
  // `bytes_per_count` of text.
  unsigned* counts;
  chunk_findings* found;
};

inline constexpr std::size_t bytes_per_count = 4096;

// Queues on `stream` the turning of squeezed text back into `text`, and a chunk's padding after it.
// The text starts on 16 bytes, and there is room to end the padding on 16 too.
void unsqueeze(const gpu& device, cudaStream_t stream, const std::uint8_t* squeezed, char separator,
               view<char, gpu> text);

// Queues the work on `stream`. The text starts on 16 bytes and has a chunk's padding.
void parse_lines(const gpu& device, cudaStream_t stream, view<const char, gpu> text,
                 const line_form& form, const parsed_lines& out);

}  // namespace skerry::detail
