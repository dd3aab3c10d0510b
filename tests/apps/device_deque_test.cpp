#include "apps/process.hpp"
#include "support/backends.hpp"

#include <gmock/gmock.h>

namespace skerry::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

// Two blocks of three threads.
outcome run_small(std::string_view backend_name, const std::string& flags) {
  return run_script("device-deque --blocks 2 --block-size 3 --backend $1 " + flags,
                    {std::string(backend_name)});
}

template <class B>
using device_deque_test = backend_test<B>;
TYPED_TEST_SUITE(device_deque_test, backends, backend_names);

TYPED_TEST(device_deque_test, times_and_verifies_each_storage_and_layout) {
  const outcome result = run_small(TypeParam::name, "--capacity 7 --json --print --verify");
  ASSERT_EQ(result.status, 0) << result;
  const json report = result.json();
  EXPECT_EQ(report["backend"], TypeParam::name);
  EXPECT_EQ(report["rounds"], TypeParam::name == "gpu" ? 100'000 : 10);
  EXPECT_EQ(report["verified"], true);
  EXPECT_EQ(report["fronts"], json({2, 3, 4, 2, 3, 4}));
  std::string order;
  for (const json& run : report["runs"]) {
    order += run["storage"].get<std::string>() + " " + run["layout"].get<std::string>() + ";";
    EXPECT_EQ(run["checksum"], report["runs"][0]["checksum"]);
  }
  EXPECT_EQ(order,
            "local contiguous;shared contiguous;shared interleaved;global contiguous;"
            "global interleaved;");
  EXPECT_EQ(report["ms"]["shared"], report["runs"][2]["ms"]);
}

TEST(device_deque_app_test, prints_fronts_apart_from_the_summary) {
  const outcome result = run_small("cpu", "--print --storage global");
  EXPECT_EQ(result.out, "31\n32\n33\n31\n32\n33\n");
  EXPECT_THAT(result.err, HasSubstr("global, interleaved"));
  EXPECT_THAT(result.err, testing::Not(HasSubstr("shared")));
}

TEST(device_deque_app_test, gives_a_capacity_of_one_a_front) {
  const outcome result = run_small("cpu", "--capacity 1 --print --quiet --verify");
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.out, "0\n1\n2\n0\n1\n2\n");
  EXPECT_EQ(result.err, "");
}

TEST(device_deque_app_test, leaves_out_a_storage_that_is_too_small_unless_it_was_named) {
  const json report = run_small("cpu", "--capacity 1025 --json").json();
  EXPECT_EQ(report["runs"].size(), 4);
  EXPECT_EQ(report["left_out"],
            json({{"local", "local storage holds a capacity of at most 1024"}}));
  EXPECT_TRUE(run_small("cpu", "--capacity 1025 --storage local").failed_with(4, "at most 1024"));
}

TEST(device_deque_app_test, refuses_shapes_that_cannot_run) {
  for (const std::string flags : {"--capacity 0", "--blocks 0", "--block-size 1025", "--rounds -1",
                                  "--storage texture", "--blocks 16777216"}) {
    const outcome result = run_script("device-deque " + flags);
    EXPECT_TRUE(result.failed_with(2, flags.substr(0, flags.find(' ')))) << result;
  }
}

}  // namespace
}  // namespace skerry::test
