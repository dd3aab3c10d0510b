// Names for generated vertices that look like those in real files. No two vertices share one.
#pragma once

#include <datasets/spec.hpp>
#include <skerry/types.hpp>

#include <array>
#include <cstdint>

namespace skerry::datasets {

inline constexpr std::uint64_t sparse_id_limit = 10'000'000'000;

/// A number scattered below `sparse_id_limit`.
std::uint64_t sparse_id(vertex_t vertex, std::uint64_t seed = default_seed);

using uuid = std::array<char, 36>;

/// A version 4 UUID in lower case.
uuid text_id(vertex_t vertex, std::uint64_t seed = default_seed);

}  // namespace skerry::datasets
