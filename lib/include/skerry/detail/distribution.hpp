// How often each whole number occurs: the sizes of components, degrees, the lengths of rows.
#pragma once

#include <skerry/array.hpp>

#include <cstdint>
#include <map>

namespace skerry::detail {

using distribution = std::map<std::int64_t, std::int64_t>;

// A count for each positive value that occurs. Few should be large, as is so of counts whose sum is
// bounded. `T` is `std::int32_t` or `std::int64_t`. Waits.
template <class T, backend B>
distribution distribution_of(const B& on, std::type_identity_t<view<const T, B>> values);

}  // namespace skerry::detail
