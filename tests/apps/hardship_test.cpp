// Every app that reads and writes, among stray files, and under a cap on memory, a full disk, a
// closed pipe and an interrupt.
#include "apps/process.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>

#include <csignal>

namespace skerry::test {
namespace {

class hardship : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(
        run("skerry-data generate stencil:16 -o . --quiet && echo vertex,component > out").status,
        0);
  }
  outcome run(const std::string& script) {
    return run_script("cd \"$1\"\n" + script, {folder.path()});
  }

  void expect_untouched() {
    EXPECT_EQ(read_file(folder.path() / "out"), "vertex,component\n");
    EXPECT_EQ(run("LC_ALL=C ls -A").out, "A.mtx\nout\nx.mtx\n");
  }

  // Each reads a matrix on standard input, and writes the file named after it.
  static constexpr std::array writers{"ccomp - --labels", "spmv-chain - x.mtx -o",
                                      "skerry-data convert -"};
  scratch_folder folder;
};

TEST_F(hardship, no_library_is_loaded_from_the_working_folder) {
  const outcome result = run(R"(
    echo text > libm.so.6
    for command in ccomp skerry-data spmv-chain; do $command --version || exit; done)");
  EXPECT_EQ(result.status, 0) << result.err;
}

TEST_F(hardship, huge_claims_are_refused_within_a_cap_on_memory) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer cannot start under a cap on address space";
#endif
  const std::string banner = "echo '%%MatrixMarket matrix coordinate real general'; ";
  const std::vector<std::pair<std::string, std::string>> faults{
      {banner + "echo 3 3 1000000000000; echo 1 1 1", ":2: the size line promises"},
      {banner + "echo 1000000000000 3 1; echo 1 1 1", "limit"},
      {"gzip < A.mtx | head -c -8; echo checksum", "gzip"}};
  const std::string cap = "ulimit -v 4194304; ";
  for (const std::string writer : writers) {
    const std::string reader = cap + writer + " out --threads 4 < <(";
    for (const auto& [input, cause] : faults) {
      const outcome refusal = run(std::string(reader).append(input).append(")"));
      EXPECT_TRUE(refusal.failed_with(1, cause)) << writer << refusal;
    }
  }
  const outcome long_id =
      run(cap + "ccomp - < <(echo 1 2; head -c 1000000 /dev/zero | tr '\\0' x; echo ' 1')");
  EXPECT_TRUE(long_id.failed_with(1, ":2: ") && long_id.failed_with(1, "64 KiB")) << long_id;
  expect_untouched();
}

TEST_F(hardship, a_full_disk_leaves_the_older_output) {
  for (const std::string writer : writers) {
    const outcome full = run("ulimit -f 4; " + writer + " out < A.mtx");
    EXPECT_TRUE(full.failed_with(1, "out: cannot write")) << writer << full;
    expect_untouched();
  }
}

TEST_F(hardship, a_closed_pipe_leaves_the_older_output) {
  for (const std::string writer : writers) {
    const outcome closed = run("exec 3> >(true); wait $!; " + writer + " out < A.mtx >&3");
    EXPECT_EQ(closed.status, 1) << writer << closed;
    EXPECT_TRUE(closed.err.ends_with("Broken pipe\n")) << writer << closed;
    expect_untouched();
  }
}

TEST_F(hardship, an_interrupt_leaves_the_older_output) {
  for (const std::string writer : writers) {
    // More than a pipe holds is written first, so the app is past opening its output. With job
    // control on, it does not ignore the signal.
    const outcome interrupted = run("set -m; coproc { exec " + writer + R"( out; }
        app=$!; head -c 2000000 A.mtx >&${COPROC[1]}; kill -INT $app; set +m; wait $app)");
    EXPECT_EQ(interrupted.status, 128 + SIGINT) << writer << interrupted;
    expect_untouched();
  }
}

TEST_F(hardship, a_long_read_shows_progress_on_a_terminal_alone) {
  const std::string slow_read =
      "{ head -c 2000000 A.mtx; sleep 1.5; tail -c +2000001 A.mtx; } | ccomp -";
  EXPECT_THAT(run("SHELL=bash script -qec '" + slow_read + "' /dev/null").out,
              testing::ContainsRegex("reading .*MB"));
  EXPECT_EQ(run(slow_read).err, "");
}

TEST_F(hardship, many_threads_finish_under_a_cap_on_memory) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer cannot start under a cap on address space";
#endif
  const outcome capped = run("ulimit -v 1500000; ccomp --generate path:20 --threads 512 --json");
  ASSERT_EQ(capped.status, 0) << capped;
  EXPECT_EQ(capped.json().at("largest"), 1 << 20);
}

TEST_F(hardship, a_limit_on_threads_outranks_the_count_that_is_asked_for) {
  const auto under = [&](const std::string& limit) {
    return run("OMP_THREAD_LIMIT=" + limit + " ccomp A.mtx --backend cpu --threads 3").out;
  };
  EXPECT_THAT(under("2"), testing::HasSubstr("cpu (2 threads)"));
  EXPECT_THAT(under("4"), testing::HasSubstr("cpu (3 threads)"));
  EXPECT_THAT(under(""), testing::HasSubstr("cpu (3 threads)"));
}

// The test's own files stand in for the kernel's, in a mount namespace.
TEST_F(hardship, the_limits_of_a_container_are_followed) {
  const std::string contained = R"(unshare -rm bash -c 'mount -t tmpfs none /sys/fs/cgroup &&
      echo 100000 100000 >/sys/fs/cgroup/cpu.max && echo 100000000 >/sys/fs/cgroup/memory.max && )";
  if (run(contained + "grep ^0:: /proc/self/cgroup'").status != 0) {
    GTEST_SKIP() << "no mount namespace can be made here, or there is no cgroup of version 2";
  }
  EXPECT_THAT(run(contained + "env -u OMP_NUM_THREADS ccomp A.mtx'").out,
              testing::HasSubstr("cpu (1 thread)"));
  const outcome large = run(contained + "ccomp --generate path:24 --backend cpu'");
  EXPECT_TRUE(large.failed_with(4, "out of memory")) << large;
}

}  // namespace
}  // namespace skerry::test
