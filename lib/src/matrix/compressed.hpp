// What `compress` takes and gives on either back end.
#pragma once

#include <skerry/array.hpp>
#include <skerry/types.hpp>

#include <bit>
#include <limits>

namespace skerry::detail {

struct no_value {
  constexpr friend no_value operator+(no_value /*a*/, no_value /*b*/) { return {}; }
};

template <class T>
inline constexpr bool has_values = !std::same_as<T, no_value>;

struct position {
  index_t row;
  index_t column;
};

template <class T, backend B, offset Offset>
struct compressed {
  compressed(const B& on, index_t rows, std::int64_t entries)
      : offsets(on, static_cast<std::size_t>(rows) + 1),
        indices(on, entries),
        values(on, has_values<T> ? entries : 0) {}

  array<Offset, B> offsets;
  array<index_t, B> indices;
  array<T, B> values;
};

// How many bits hold every index below `count`.
inline int index_bits(index_t count) {
  return count <= 1 ? 0 : static_cast<int>(std::bit_width(static_cast<std::uint32_t>(count - 1)));
}

template <offset Offset>
void check_entries_fit(std::int64_t entries) {
  if (entries > std::numeric_limits<Offset>::max()) {
    throw input_error(std::to_string(entries) + " entries need 64-bit offsets");
  }
}

}  // namespace skerry::detail
