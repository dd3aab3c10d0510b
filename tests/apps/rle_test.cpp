#include "apps/process.hpp"
#include "support/backends.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>

#include <csignal>

namespace skerry::test {
namespace {

using testing::HasSubstr;

class rle_app : public testing::Test {
 protected:
  // Three blocks and an odd byte: text, zeros, and text with runs.
  void SetUp() override {
    const outcome made = shell(R"(set +o pipefail
        { seq 200000; head -c 1500000 /dev/zero; yes aaaaaaaaaaaaaaaaaaaaaab; } | head -c 3145729 > in
        rle encode in in.rle --quiet && echo older > out)");
    ASSERT_EQ(made.status, 0) << made;
  }
  outcome shell(const std::string& script) {
    return run_script("cd \"$1\" || exit\n" + script, {folder.path()});
  }

  void expect_failure(const std::string& script, int status, const std::string& words) {
    const outcome result = shell(script);
    EXPECT_TRUE(result.failed_with(status, words)) << script << result;
    EXPECT_EQ(shell("cat out; LC_ALL=C ls -A").out, "older\nin\nin.rle\nout\n") << script;
  }

  scratch_folder folder;
};

TEST_F(rle_app, restores_files_and_pipes_at_every_width) {
  const outcome result = shell(R"(set -e; for width in 1 2 4 8; do
      rle encode in a --width $width --quiet --verify --threads 3
      rle decode a b --quiet --verify
      cmp in b
      cat in | rle encode - - --width $width --threads 1 --quiet | cmp - a
      cat a | rle decode - - --quiet --verify | cmp - in
    done)");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.out + result.err, "");
}

TEST_F(rle_app, every_subcommand_reports_the_same_facts) {
  for (const std::string command : {"encode - a --width 2", "decode a b", "info a"}) {
    auto found = shell("printf 123456789 | rle " + command + " --json --verify").json();
    EXPECT_TRUE(found["ms"]["total"].is_number());
    found.erase("ms");
    EXPECT_EQ(found, nlohmann::json({{"backend", "cpu"},
                                     {"version", 1},
                                     {"width", 2},
                                     {"original_bytes", 9},
                                     {"encoded_bytes", 16 + 40 + 33 + 32},
                                     {"runs", 4},
                                     {"crc32", 0xcbf43926},
                                     {"verified", true}}));
  }
}

TEST_F(rle_app, keeps_the_summary_out_of_a_result_on_standard_output) {
  const outcome result = shell("printf aab | rle encode - - --quiet | rle decode - -");
  EXPECT_EQ(result.out, "aab");
  EXPECT_THAT(result.err, HasSubstr("3 bytes"));
}

TEST_F(rle_app, takes_and_restores_a_compressed_file_as_it_is) {
  const outcome result =
      shell("gzip -1k in && rle encode in.gz a && rle decode a b.gz && cmp in.gz b.gz");
  EXPECT_EQ(result.status, 0) << result;
}

TEST_F(rle_app, streams_more_than_its_memory) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer cannot start under a cap on memory";
#endif
  const outcome result = shell(R"(ulimit -d 100000; head -c 300000000 /dev/zero |
      rle encode - - --threads 2 --quiet | tee a | rle decode - - --threads 2 --quiet | wc -c
      wc -c < a)");
  EXPECT_EQ(result.out, "300000000\n81\n") << result;
}

TEST_F(rle_app, a_faulty_input_leaves_the_older_output) {
  expect_failure("rle decode - out < <(head -c -1 in.rle)", 1, "the file is cut off");
  expect_failure("rle info - < <(head -c 99 in.rle; echo -n @; tail -c +101 in.rle 2>&-)", 1,
                 "rle: standard input: at byte 16: the block that starts here is damaged");
  expect_failure("rle decode in out", 1, "rle: in: at byte 0: this is not an RLE file");
  expect_failure("rle encode missing out", 1, "missing: cannot open");
}

TEST_F(rle_app, a_fault_is_reported_without_waiting_for_a_silent_pipe) {
  expect_failure(R"(printf abc | rle encode - a --quiet; exec 3< a; rm a
      coproc { exec rle decode - out --threads 2; }
      app=$!; { head -c 48 <&3; printf xyz; } >&${COPROC[1]}; wait $app)",
                 1, "at byte 16: the block");
}

TEST_F(rle_app, a_failed_write_or_an_interrupt_leaves_the_older_output) {
  expect_failure("ulimit -f 4; rle encode in out", 1, "out: cannot write");
  expect_failure("ulimit -f 4; rle decode in.rle out", 1, "out: cannot write");
  expect_failure("exec 3> >(true); wait $!; rle decode in.rle - >&3", 1, "Broken pipe");
  const outcome interrupted = shell(R"(set -m; coproc { exec rle encode - out; }
      app=$!; cat in >&${COPROC[1]}; kill -INT $app; set +m; wait $app)");
  EXPECT_EQ(interrupted.status, 128 + SIGINT) << interrupted;
  EXPECT_EQ(read_file(folder.path() / "out"), "older\n");
}

TEST_F(rle_app, wrong_usage_is_explained) {
  expect_failure("rle", 2, "give a subcommand");
  expect_failure("rle encode in", 2, "OUT is required");
  expect_failure("rle encode in out --width 3", 2, "1|2|4|8");
  expect_failure("rle encode out ./out", 2, "would replace an input");
  expect_failure("rle encode out - >> out", 2, "would replace an input");
  expect_failure("rle decode - out < out", 2, "would replace an input");
  for (const std::string size : {"''", "M", "1.5G", "-1", "1MM", "8388608T"}) {
    expect_failure("rle compare --size " + size, 2, "--size takes");
  }
  for (const std::string probability : {"''", "1.01", "nan", "0,5"}) {
    expect_failure("rle compare --repeat-probability " + probability, 2, "from 0 to 1");
  }
  expect_failure("rle compare --size 8000000T --backend cpu", 4, "memory");
}

TEST(rle_compare, counts_the_runs_that_the_probability_implies) {
  const auto runs = [](const std::string& flags) {
    const auto found = run_script("rle compare --backend cpu --json --verify " + flags).json();
    EXPECT_EQ(found["agree"], true);
    EXPECT_EQ(found["verified"], true);
    EXPECT_TRUE(found["ms"]["cpu"].is_number() && found["ms"]["gpu"].is_null()) << found;
    return found["runs"].get<double>();
  };
  EXPECT_EQ(runs("--size 1M --repeat-probability 0"), 1 << 20);
  EXPECT_EQ(runs("--size 300k --repeat-probability 1"), 1);
  EXPECT_EQ(runs("--size 0"), 0);
  const double by_default = runs("--size 1000000");
  EXPECT_NEAR(by_default, 100'000, 1500);
  EXPECT_NE(runs("--size 1000000 --seed 2"), by_default);
}

TEST(rle_compare, says_so_when_there_is_no_device) {
  const std::string hidden = "CUDA_VISIBLE_DEVICES= rle compare --size 1K";
  EXPECT_THAT(run_script(hidden).out, testing::ContainsRegex("CUB +not run: no GPU"));
  EXPECT_EQ(run_script(hidden + " --backend gpu").status, 4);
}

class rle_app_on_gpu : public rle_app {
 protected:
  void SetUp() override {
    need_gpu();
    if (!missing_gpu()) rle_app::SetUp();
  }
};

TEST_F(rle_app_on_gpu, gives_the_results_of_the_cpu) {
  const auto path = [&](const char* name) { return (folder.path() / name).string(); };
  const auto results =
      run_apps({{"rle", "compare", "--size", "3M", "--json", "--verify"},
                {"rle", "encode", path("in"), path("a"), "--backend", "gpu", "--json"},
                {"rle", "decode", path("in.rle"), path("b"), "--backend", "gpu", "--json"}});
  for (const outcome& result : results) {
    ASSERT_EQ(result.status, 0) << result;
    EXPECT_EQ(result.json()["backend"], "gpu");
  }
  EXPECT_EQ(results[0].json()["agree"], true);
  EXPECT_GT(results[0].json()["ms"]["cub"], 0);
  EXPECT_EQ(shell("cmp a in.rle && cmp b in").status, 0);
}

TEST(rle_compare, prints_its_table_under_quiet) {
  const outcome result = run_app({"rle", "compare", "--size", "1K", "--backend", "cpu", "--quiet"});
  EXPECT_THAT(result.out, testing::HasSubstr("yes, with a plain loop")) << result;
}

}  // namespace
}  // namespace skerry::test
