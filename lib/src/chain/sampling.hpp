// Questions that a sample of a matrix answers, so that a layout that cannot pay costs no survey.
#pragma once

#include "backend/collectives.hpp"

#include <algorithm>
#include <vector>

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

inline constexpr std::int64_t sample_size = 1 << 10;

// `answer(i)` for each i below `sample_size`. Each is a long search, so it has a thread. Waits.
template <class T, class Answer>
std::vector<T> ask_sample(const this_backend& on, const Answer& answer) {
  return to_host(on, tabulate<T, 1>(on, sample_size, answer));
}

// The part of the numbers below `sample_size` for which `holds`. Waits.
template <class Predicate>
double share_of_sample(const this_backend& on, const Predicate& holds) {
  const auto answers = ask_sample<std::uint8_t>(on, holds);
  return static_cast<double>(std::ranges::count(answers, 1)) / sample_size;
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
