// One test source for every back end:
//
//   template <class B>
//   using transpose_test = backend_test<B>;
//   TYPED_TEST_SUITE(transpose_test, backends, backend_names);
#pragma once

#include <skerry/backend.hpp>

#include <gtest/gtest.h>

#include <optional>
#include <string>

namespace skerry::test {

// Why there is no GPU to test on, or nothing when there is one.
const std::optional<std::string>& missing_gpu();

// From a fixture's SetUp: skips the test when there is no GPU, or fails it under
// SKERRY_REQUIRE_GPU=1.
void need_gpu();

// The back end that tests share. The `cpu` has more threads than a small machine has cores.
template <backend B>
const B& shared_backend() {
  static const B instance(std::same_as<B, cpu> ? 3 : 0);
  return instance;
}

template <backend B>
class backend_test : public testing::Test {
 protected:
  void SetUp() override {
    if constexpr (!std::same_as<B, cpu>) need_gpu();
  }
  static const B& on() { return shared_backend<B>(); }
};

#if SKERRY_HAS_CUDA
using backends = testing::Types<cpu, gpu>;
#else
using backends = testing::Types<cpu>;
#endif

struct backend_names {
  template <backend B>
  static std::string GetName(int /*index*/) {  // NOLINT(readability-identifier-naming)
    return std::string(B::name);
  }
};

}  // namespace skerry::test
