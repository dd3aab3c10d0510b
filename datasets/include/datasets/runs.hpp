// Sequences whose items repeat the one before with a given probability, and otherwise differ from
// it. A seed gives the same items on any thread count, and a shorter sequence starts a longer one.
#pragma once

#include <datasets/spec.hpp>
#include <skerry/array.hpp>

#include <cstdint>

namespace skerry::datasets {

/// From `a` to `z`. A letter that does not repeat is any of the 25 others, with equal chance.
array<std::uint8_t, cpu> repeating_letters(const cpu& host, std::size_t count, double probability,
                                           std::uint64_t seed = default_seed);

/// Sorted, as long as they stay below 2^32: a key that does not repeat is the next number.
array<std::uint32_t, cpu> repeating_keys(const cpu& host, std::size_t count, double probability,
                                         std::uint64_t seed = default_seed);

}  // namespace skerry::datasets
