#include "common/main.hpp"
#include "common/report.hpp"
#include "common/text.hpp"

#include <gmock/gmock.h>

#include <exception>
#include <new>

namespace skerry::app {
namespace {

using testing::HasSubstr;

TEST(text, control_characters_are_escaped_and_other_text_is_kept) {
  EXPECT_EQ(printable("a\nb\x1b[2J\xc2\x9b Öl"), R"(a\x0ab\x1b[2J\xc2\x9b Öl)");
}

TEST(text, numbers_read_well_at_the_edges_of_their_units) {
  EXPECT_EQ(with_commas(999), "999");
  EXPECT_EQ(with_commas(-100'000), "-100,000");
  EXPECT_EQ(counted(1, "edge", "edges"), "1 edge");
  EXPECT_EQ(counted(1'234'567, "edge", "edges"), "1,234,567 edges");
  EXPECT_EQ(duration_text(0.0175), "17.5 us");
  EXPECT_EQ(duration_text(999.9), "1.00 s");
  EXPECT_EQ(duration_text(4e6), "4000 s");
  EXPECT_EQ(bytes_text(999), "999 B");
  EXPECT_EQ(bytes_text(5'850'000'000), "5.85 GB");
}

// The exit status, then standard error.
template <class Exception>
std::string ending_of(const Exception& thrown) {
  testing::internal::CaptureStderr();
  const int status =
      run_main("app", [&] { std::rethrow_exception(std::make_exception_ptr(thrown)); });
  return std::to_string(status) + " " + testing::internal::GetCapturedStderr();
}

TEST(run_main, each_kind_of_failure_has_its_status_and_one_line) {
  EXPECT_EQ(ending_of(input_error("a\n.txt", 17, "bad")), "1 app: a\\x0a.txt:17: bad\n");
  EXPECT_EQ(ending_of(error("disk full")), "1 app: disk full\n");
  EXPECT_EQ(ending_of(usage_error("no")), "2 app: no\n");
  EXPECT_EQ(ending_of(verification_error("differs")), "3 app: differs\n");
  EXPECT_EQ(ending_of(backend_unavailable("no GPU")), "4 app: no GPU\n");
  EXPECT_EQ(ending_of(device_error("lost")), "4 app: lost\n");
  EXPECT_EQ(ending_of(out_of_memory("full")), "4 app: full\n");
  EXPECT_EQ(ending_of(std::bad_alloc()), "4 app: out of memory\n");
}

TEST(report, a_difference_is_printed_and_then_fails_the_run) {
  report result({.json = true}, cpu(1));
  result.verified("an oracle", "row 3 differs");
  testing::internal::CaptureStdout();
  EXPECT_THAT([&] { result.print(); },
              testing::ThrowsMessage<verification_error>(HasSubstr("row 3 differs")));
  EXPECT_EQ(nlohmann::json::parse(testing::internal::GetCapturedStdout()).at("verified"), false);
}

TEST(choose_backend, auto_stays_on_the_cpu_unless_the_gpu_would_repay_its_start) {
  EXPECT_FALSE(gpu_pays(0.2, 0, 0));
  EXPECT_FALSE(gpu_pays(2, 0.01, 80e9));
  EXPECT_TRUE(gpu_pays(2, 0.01, 1e9));
  EXPECT_EQ(std::get<cpu>(choose_backend({.threads = 5}, false)).threads(), 5);
  // No machine has this device.
  EXPECT_TRUE(std::holds_alternative<cpu>(choose_backend({.device = 9999}, true)));
}

}  // namespace
}  // namespace skerry::app
