#include "support/backends.hpp"

#include <skerry/error.hpp>

#include <cstdlib>
#include <string_view>

namespace skerry::test {

const std::optional<std::string>& missing_gpu() {
  static const auto reason = []() -> std::optional<std::string> {
#if SKERRY_HAS_CUDA
    try {
      shared_backend<gpu>();
      return std::nullopt;
    } catch (const backend_unavailable& failure) {
      return failure.what();
    }
#else
    return "this build has no GPU back end";
#endif
  }();
  return reason;
}

void need_gpu() {
  const auto& reason = missing_gpu();
  if (!reason) return;
  const char* required = std::getenv("SKERRY_REQUIRE_GPU");
  if (required != nullptr && std::string_view(required) == "1") FAIL() << *reason;
  GTEST_SKIP() << *reason;
}

}  // namespace skerry::test
