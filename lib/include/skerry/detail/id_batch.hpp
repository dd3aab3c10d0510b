// Edges in a file's own ids: what readers produce and the vertex table consumes.
#pragma once

#include <skerry/array.hpp>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace skerry::detail {

// Ids are ordered by kind, then numbers by `value` and text by its bytes.
enum class id_kind : std::uint8_t {
  negative,  // -2^63 to -1; the value is its two's complement
  natural,   // 0 to 2^64 - 1
  text,      // the value is made by `text_value`
};

// Ids are ordered by side first.
enum class id_side : std::uint8_t { plain, left, right };

// The side of id i of a batch.
constexpr id_side side_of(std::size_t i, bool bipartite, id_side common_side) {
  return !bipartite ? common_side : i % 2 == 0 ? id_side::left : id_side::right;
}

struct vertex_id {
  id_side side = id_side::plain;
  id_kind kind = id_kind::natural;
  // A number's value; 0 for text.
  std::uint64_t value = 0;
  std::string_view text;

  friend auto operator<=>(const vertex_id&, const vertex_id&) = default;
};

// The kind of a number from a signed type.
constexpr id_kind kind_of_signed(std::uint64_t value) {
  return static_cast<std::int64_t>(value) < 0 ? id_kind::negative : id_kind::natural;
}

inline constexpr std::size_t max_id_bytes = std::size_t{64} << 10;
inline constexpr int text_length_bits = 17;
static_assert(max_id_bytes < (std::size_t{1} << text_length_bits));

// The value of a text id that is `length` bytes at `position` in its batch's text.
constexpr std::uint64_t text_value(std::size_t position, std::size_t length) {
  return (std::uint64_t{position} << text_length_bits) | length;
}

// Borrowed edges. Edge i joins ids 2i and 2i + 1.
struct id_batch {
  std::span<const std::uint64_t> values;
  // One for each value, or empty when all are `natural`.
  std::span<const id_kind> kinds;
  std::string_view text;
  // Whether first and second ids are numbered apart, as `left:1` and `right:1`.
  bool bipartite = false;
  // Otherwise, the side of both.
  id_side common_side = id_side::plain;
  // One for each edge, or empty. A missing weight is NaN.
  std::span<const double> weights{};
  // Edge i has the position `first_edge + i`. Positions rise through a file, from -1 at least to
  // below its size in bytes once unpacked, and may leave gaps.
  std::int64_t first_edge = 0;
  // Whether its pairs are loops that only make their ids vertices, and do not count as edges.
  bool only_vertices = false;
  // Whether its file says that an edge stands for both directions.
  bool both_ways = false;

  [[nodiscard]] std::size_t edges() const { return values.size() / 2; }
  [[nodiscard]] id_kind kind(std::size_t i) const {
    return kinds.empty() ? id_kind::natural : kinds[i];
  }
  [[nodiscard]] id_side side(std::size_t i) const { return side_of(i, bipartite, common_side); }
  [[nodiscard]] vertex_id id(std::size_t i) const {
    if (kind(i) == id_kind::text) return {side(i), id_kind::text, 0, text_of(i)};
    return {side(i), kind(i), values[i], {}};
  }
  [[nodiscard]] std::string_view text_of(std::size_t i) const {
    return text.substr(values[i] >> text_length_bits, values[i] & ((1U << text_length_bits) - 1));
  }
};

#if SKERRY_HAS_CUDA

// The same in device memory.
struct device_id_batch {
  view<const std::uint64_t, gpu> values;
  view<const id_kind, gpu> kinds{};
  bool bipartite = false;
  id_side common_side = id_side::plain;
  // With no kinds, whether a value with its top bit set is negative.
  bool is_signed = false;
  view<const double, gpu> weights{};
  // It starts on a word, and its last word may be read whole.
  view<const char, gpu> text{};
  // It means nothing unless the edges are in their order.
  std::int64_t first_edge = 0;
  bool only_vertices = false;

  // `first` and `count` are in ids, and even.
  [[nodiscard]] device_id_batch part(std::size_t first, std::size_t count) const {
    device_id_batch result = *this;
    result.values = values.subview(first, count);
    if (!kinds.empty()) result.kinds = kinds.subview(first, count);
    if (!weights.empty()) result.weights = weights.subview(first / 2, count / 2);
    return result;
  }
};

#endif

// The natural ids from `first` to `first + count - 1`.
struct id_range {
  std::uint64_t first = 1;
  std::int64_t count = 0;
};

// Ids that are vertices even when no edge names them.
struct declared_ids {
  id_range plain;
  id_range left;
  id_range right;
};

}  // namespace skerry::detail
