#include "offload/squeezed_text.hpp"

#include "strings/digits_avx2.hpp"

#include <vector>

namespace skerry::detail {

#if defined(__x86_64__)
namespace {

// A piece stays in a core's L2 cache from its read until it is squeezed.
constexpr std::size_t piece_bytes = std::size_t{128} << 10;

// By a character's high four bits, what turns its low four into its code.
constexpr std::array<char, 16> steps_to_code{0, 0, 14, 0, 0, 0, 9};

[[gnu::target("avx2")]] __m256i in_both_lanes(const std::array<char, 16>& table) {
  return load_lanes(table.data(), table.data());
}

// Takes whole blocks.
[[gnu::target("avx2")]] bool squeeze_piece(std::span<const char> text, char separator,
                                           std::uint8_t* squeezed) {
  const __m256i alphabet = in_both_lanes(alphabet_with(separator));
  const __m256i steps = in_both_lanes(steps_to_code);
  const __m256i low_bits = _mm256_set1_epi8(15);
  __m256i wrong = _mm256_setzero_si256();
  for (std::size_t at = 0; at < text.size(); at += squeezed_block) {
    __m256i both = _mm256_setzero_si256();
    for (const std::size_t half : {half_block, std::size_t{0}}) {
      const __m256i bytes = load_bytes(&text[at + half]);
      const __m256i step = _mm256_shuffle_epi8(steps, _mm256_srli_epi16(bytes, 4) & low_bits);
      const __m256i is_separator = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(separator));
      const __m256i codes = (_mm256_add_epi8(bytes, step) | is_separator) & low_bits;
      wrong |= _mm256_shuffle_epi8(alphabet, codes) ^ bytes;
      both = _mm256_slli_epi16(both, 4) | codes;
    }
    // Only the device reads it, so it passes the caches by.
    _mm256_stream_si256(reinterpret_cast<__m256i*>(squeezed + at / 2), both);
  }
  _mm_sfence();
  return _mm256_testz_si256(wrong, wrong) != 0;
}

}  // namespace

bool squeeze(std::size_t characters, const text_reader& read, char separator,
             std::uint8_t* squeezed) {
  if (!has_avx2()) return false;
  std::vector<char> piece(piece_bytes);
  for (std::size_t at = 0; at < characters; at += piece_bytes) {
    const std::size_t count = std::min(piece_bytes, characters - at);
    const auto blocks = std::span(piece).first(2 * squeezed_size(count));
    read(at, blocks.first(count));
    std::ranges::fill(blocks.subspan(count), '0');
    if (!squeeze_piece(blocks, separator, squeezed + at / 2)) return false;
  }
  return true;
}
#else
bool squeeze(std::size_t /*characters*/, const text_reader& /*read*/, char /*separator*/,
             std::uint8_t* /*squeezed*/) {
  return false;
}
#endif

}  // namespace skerry::detail
