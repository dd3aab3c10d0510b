// Runs the program in examples/, which checks its own answer on the host.
#include "apps/process.hpp"
#include "support/backends.hpp"

#include <gmock/gmock.h>

namespace skerry::test {
namespace {

using example_gpu_test = backend_test<gpu>;

TEST_F(example_gpu_test, conjugate_gradients_solve_a_contact_system) {
  const outcome result = run_script(R"("$@")", {SKERRY_CONTACT_CG, "contacts:8000,joints=2"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out, testing::ContainsRegex("read-once.* true residual [0-9.]+e-(09|1.)"));
}

}  // namespace
}  // namespace skerry::test
