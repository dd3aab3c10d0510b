#include "offload/parse_lines.hpp"

#include "backend/atomics.hpp"
#include "backend/gpu_packets.cuh"
#include "backend/gpu_warps.cuh"
#include "offload/formed_lines.hpp"
#include "offload/squeezed_text.hpp"
#include "text/chunk.hpp"

#include <cub/block/block_scan.cuh>

namespace skerry::detail {
namespace {

constexpr int bytes_per_thread = packet<char>::size;
static_assert(bytes_per_thread * default_block_size == bytes_per_count);

using block_scan = cub::BlockScan<unsigned, default_block_size, cub::BLOCK_SCAN_WARP_SCANS>;

__global__ void unsqueeze_chunk(const std::uint8_t* squeezed, __uint128_t alphabet, char* text,
                                unsigned size) {
  const auto first = static_cast<unsigned>(thread_in_grid()) * bytes_per_thread;
  if (first >= size + chunk_padding) return;
  packet<char> own{};
#pragma unroll
  for (unsigned i = 0; i < bytes_per_thread; ++i) {
    if (first + i < size)
      own.items[i] = static_cast<char>(alphabet >> 8 * squeezed_code(squeezed, first + i));
  }
  *reinterpret_cast<uint4*>(text + first) = std::bit_cast<uint4>(own);
}

// A bit for each of a thread's bytes at which a line starts.
__device__ unsigned line_starts(const char* text, int first, int size) {
  const auto own = packet<char>::of(*reinterpret_cast<const uint4*>(text + first));
  char before = first == 0 ? '\n' : text[first - 1];
  unsigned starts = 0;
#pragma unroll
  for (int i = 0; i < bytes_per_thread; ++i) {
    const bool starts_line = before == '\n' || (before == '\r' && own.items[i] != '\n');
    starts |= (starts_line && first + i < size ? 1U : 0U) << i;
    before = own.items[i];
  }
  return starts;
}

__global__ void count_lines(const char* text, int size, unsigned* counts, chunk_findings* found) {
  __shared__ block_scan::TempStorage room;
  const auto first = static_cast<int>(thread_in_grid()) * bytes_per_thread;
  unsigned before = 0;
  unsigned all = 0;
  block_scan(room).ExclusiveSum(first < size ? __popc(line_starts(text, first, size)) : 0, before,
                                all);
  if (threadIdx.x == 0) atomicAdd(&found->lines, counts[blockIdx.x] = all);
}

// Where this thread's lines go among the chunk's, given the count of each block.
__device__ unsigned lines_before(unsigned count, const unsigned* counts) {
  __shared__ block_scan::TempStorage rooms[2];
  unsigned share = 0;
  for (unsigned block = threadIdx.x; block < blockIdx.x; block += default_block_size)
    share += counts[block];
  unsigned in_earlier_blocks = 0;
  unsigned in_block = 0;
  block_scan(rooms[0]).ExclusiveSum(share, in_block, in_earlier_blocks);
  block_scan(rooms[1]).ExclusiveSum(count, in_block);
  return in_earlier_blocks + in_block;
}

// The same where edges have no order, so that warps take turns freely.
__device__ unsigned reserve_lines(int count, chunk_findings& found) {
  const int through = sum_through_lane(count);
  unsigned first = 0;
  if (lane_in_warp() == warp_size - 1)
    first = atomicAdd(&found.lines, static_cast<unsigned>(through));
  return from_last_lane(first) + through - count;
}

__device__ void report_bounds(const edge_totals& own, chunk_findings& found) {
  if (own.has_zero) found.has_zero = 1;
  for (const int end : {0, 1}) {
    const counter largest = warp_max(counter{own.largest[end]});
    if (lane_in_warp() == 0) atomicMax(found.largest + end, largest);
  }
}

// A thread parses the lines that start in its bytes, however far they reach.
template <bool Weighted, bool HasTexts>
__global__ void parse_chunk(const char* text, int size, line_form form, text_form texts,
                            parsed_lines out) {
  chunk_findings* const found = out.found;
  const auto first = static_cast<int>(thread_in_grid()) * bytes_per_thread;
  unsigned starts = first < size ? line_starts(text, first, size) : 0;
  edge_totals own;
  unsigned signs = 0;
  unsigned line = out.counts != nullptr ? lines_before(__popc(starts), out.counts)
                                        : reserve_lines(__popc(starts), *found);
  for (; starts != 0; starts &= starts - 1, ++line) {
    const char* const at = text + first + __ffs(starts) - 1;
    std::uint64_t ids[2]{};
    id_kind kinds[2]{};
    double weight = 0;
    double* const wanted = Weighted ? &weight : nullptr;
    if (line >= most_plain_lines(size) ||
        (HasTexts ? read_text_line(at, text, form, texts, ids, kinds, wanted)
                  : read_formed_line(at, form, ids, wanted, signs)) == nullptr) {
      found->declined = 1;
      break;
    }
    out.edges[line] = {ids[0], ids[1]};
    if constexpr (HasTexts) out.kinds[line] = {std::uint8_t(kinds[0]), std::uint8_t(kinds[1])};
    if constexpr (Weighted) out.weights[line] = out.negates_weights ? -weight : weight;
    add_edge_to(own, ids);
  }
  // The compiler merges a warp's atomics. Doing that here, by a vote for each sign, is miscompiled
  // by CUDA 13.0's ptxas: a warp that has both signs reports neither.
  if (signs != 0) atomicOr(&found->signs, signs);
  if (form.measured) report_bounds(own, *found);
}

}  // namespace

void unsqueeze(const gpu& device, cudaStream_t stream, const std::uint8_t* squeezed, char separator,
               view<char, gpu> text) {
  const auto size = static_cast<unsigned>(text.size());
  launch(device, unsqueeze_chunk,
         {.blocks = divide_up(size + chunk_padding, bytes_per_count), .stream = stream}, squeezed,
         std::bit_cast<__uint128_t>(alphabet_with(separator)), text.data(), size);
}

void parse_lines(const gpu& device, cudaStream_t stream, view<const char, gpu> text,
                 const line_form& form, const parsed_lines& out) {
  check(cudaMemsetAsync(out.found, 0, sizeof(chunk_findings), stream), "parsing text");
  const auto size = static_cast<int>(text.size());
  const geometry shape{.blocks = divide_up(size, bytes_per_count), .stream = stream};
  if (out.counts != nullptr)
    launch(device, count_lines, shape, text.data(), size, out.counts, out.found);
  const auto for_texts = form.weight ? parse_chunk<true, true> : parse_chunk<false, true>;
  const auto for_numbers = form.weight ? parse_chunk<true, false> : parse_chunk<false, false>;
  launch(device, form.texts ? for_texts : for_numbers, shape, text.data(), size, form,
         form.texts.value_or(text_form()), out);
}

}  // namespace skerry::detail
