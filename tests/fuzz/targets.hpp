// What the fuzzers, and the tests that replay their seeds, hold each parser to: any bytes are
// either read or refused in one line, and the chunk size changes neither the result, the warnings
// nor the refusal.
#pragma once

#include <span>
#include <string_view>

namespace skerry::test {

struct fuzz_target {
  std::string_view name;
  // Throws `std::logic_error` when the parser breaks a rule.
  void (*check)(std::string_view bytes);
};

std::span<const fuzz_target> fuzz_targets();

}  // namespace skerry::test
