// Lines of two random ids.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <random>
#include <string>

namespace skerry::test {

// `form` takes two ids, of 1 to `most_bits` bits.
inline std::string random_lines(int count, std::string_view form, int most_bits = 64) {
  std::mt19937_64 random(count);
  const auto id = [&] {
    return std::max<std::uint64_t>(1, random() >> (63 - random() % most_bits));
  };
  std::string text;
  for (int line = 0; line < count; ++line) text += fmt::format(fmt::runtime(form), id(), id());
  return text;
}

}  // namespace skerry::test
