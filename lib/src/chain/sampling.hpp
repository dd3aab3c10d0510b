// Questions that a sample of a matrix answers, so that a layout that cannot pay costs no survey.
#pragma once

#include "backend/collectives.hpp"

#include <algorithm>

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

inline constexpr std::int64_t sample_size = 1 << 10;

// The part of the numbers below `sample_size` for which `holds`. Waits.
template <class Predicate>
double share_of_sample(const this_backend& on, const Predicate& holds) {
  const auto answers = to_host(on, tabulate<std::uint8_t>(on, sample_size, holds));
  return static_cast<double>(std::ranges::count(answers, 1)) / sample_size;
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
