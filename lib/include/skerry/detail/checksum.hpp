// Tells whether indices that are borrowed have been put in another order.
#pragma once

#include <skerry/array.hpp>
#include <skerry/types.hpp>

namespace skerry::detail {

// The sum of each index times its place, which any step of sorting makes larger. Waits.
template <backend B>
std::uint64_t order_checksum(const B& on, std::type_identity_t<view<const index_t, B>> indices);

}  // namespace skerry::detail
