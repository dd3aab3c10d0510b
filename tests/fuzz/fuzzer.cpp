// The libFuzzer entry point for the target that SKERRY_FUZZ_TARGET names.
#include "fuzz/targets.hpp"

#include <algorithm>
#include <cstdint>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using skerry::test::fuzz_target;
  static const fuzz_target& target =
      *std::ranges::find(skerry::test::fuzz_targets(), SKERRY_FUZZ_TARGET, &fuzz_target::name);
  target.check({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
