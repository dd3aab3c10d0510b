#include "apps/process.hpp"
#include "support/files.hpp"

#include <gtest/gtest.h>

#include <iterator>

namespace skerry::test {
namespace {

class ccomp_failure : public testing::Test {
 protected:
  // Runs `script` in a folder with `edges.txt` and an older `labels.csv`, and expects it to fail
  // with one line and to leave the folder as it was.
  static void expect(const std::string& script, int status, const std::string& words) {
    SCOPED_TRACE(script);
    const scratch_folder folder;
    const std::string edges = folder.write("edges.txt", "1 2\n2 3\n");
    const std::string labels = folder.write("labels.csv", "vertex,component\n7,7\n");
    const outcome run = run_script(R"(cd "$1"; )" + script, {folder.path()});
    EXPECT_TRUE(run.failed_with(status, words)) << run;
    EXPECT_EQ(run.out, "");
    EXPECT_EQ(read_file(edges), "1 2\n2 3\n");
    EXPECT_EQ(read_file(labels), "vertex,component\n7,7\n");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);
  }
};

TEST_F(ccomp_failure, wrong_usage_exits_with_2) {
  expect("ccomp", 2, "give a graph file");
  expect("ccomp edges.txt --nonsense", 2, "--nonsense");
  expect("ccomp edges.txt --labels", 2, "--labels");
  expect("ccomp edges.txt --backend tpu", 2, "auto|cpu|gpu");
  expect("ccomp edges.txt --threads -1", 2, "--threads");
  expect("ccomp edges.txt --repeat 0", 2, "--repeat");
  expect("ccomp edges.txt --vertices 2147483648", 2, "2147483647");
  expect("ccomp edges.txt --vertices 0x10", 2, "whole number");
  expect("ccomp edges.txt --columns 1", 2, "A,B");
  expect("ccomp edges.txt --separator ::", 2, "one character");
  expect("ccomp --generate lattice:3", 2, "rmat");
  expect("ccomp edges.txt --labels labels.csv.bz2", 2, "ends in .gz or .zst");
  expect("ccomp edges.txt --labels labels.parquet.gz", 2, "cannot be compressed");
  expect("ccomp - -", 2, "only once");
}

TEST_F(ccomp_failure, flags_that_cannot_combine_say_so) {
  expect("ccomp edges.txt --generate rmat:3", 2, "not both");
  expect("ccomp edges.txt --seed 3", 2, "--generate");
  expect("ccomp edges.txt --zero-based", 2, "--vertices");
  expect("ccomp edges.txt --header --no-header", 2, "--no-header");
  expect("ccomp edges.txt --vertices 3 --ids text", 2, "--ids text");
  expect("ccomp --generate rmat:3 --skip 1", 2, "--skip");
}

TEST_F(ccomp_failure, an_output_never_replaces_an_input) {
  expect("ccomp edges.txt --labels ./edges.txt", 2, "would replace an input");
  expect("ccomp - --labels edges.txt <edges.txt", 2, "would replace an input");
  expect("ccomp edges.txt --parameters labels.csv --labels labels.csv", 2,
         "would replace an input");
}

TEST_F(ccomp_failure, bad_input_exits_with_1_and_names_its_place) {
  expect("ccomp edges.txt absent.txt --labels labels.csv", 1, "ccomp: absent.txt: ");
  expect("ccomp edges.txt --vertices 2 --labels labels.csv", 1, "ccomp: edges.txt:2: ");
  expect(R"(ccomp <(printf '1 2\n3\n4 5\n') --labels labels.csv)", 1, ":2: ");
  expect(R"(ccomp <(printf '%% bip\n1 2\n') --vertices 2)", 1, "bipartite");
  expect(R"(ccomp <(printf 'p sp 9 1\na 1 2 1\n') --vertices 2)", 1, "declares 9 vertices");
}

TEST_F(ccomp_failure, parameters_are_checked) {
  expect("ccomp edges.txt --parameters <(echo 3 3) --labels labels.csv", 1, "promises 3 edges");
  expect("ccomp edges.txt --parameters <(echo 2)", 1, "two numbers");
  expect("ccomp edges.txt --parameters <(echo 2 3.5)", 1, ":1: '3.5'");
  expect("ccomp edges.txt --parameters <(echo 2 3000000000)", 1, "limit");
  expect("ccomp edges.txt --parameters absent.txt", 1, "absent.txt: cannot open");
}

TEST_F(ccomp_failure, a_failed_write_exits_with_1_and_never_by_a_signal) {
  expect("ccomp edges.txt --labels labels.csv >/dev/full", 1, "No space left");
  expect("ccomp edges.txt --json >&-", 1, "standard output");
  expect("ccomp edges.txt --labels absent/labels.csv", 1, "absent/labels.csv");
  expect("ccomp --generate path:16 --labels - | true", 1, "Broken pipe");
  expect("ulimit -f 8; ccomp --generate path:16 --labels labels.csv", 1, "too large");
}

TEST_F(ccomp_failure, a_missing_gpu_exits_with_4) {
  expect("CUDA_VISIBLE_DEVICES= ccomp edges.txt --backend gpu --labels labels.csv", 4, "no GPU");
}

// AddressSanitizer cannot start under a limit on address space.
#ifndef __SANITIZE_ADDRESS__
TEST_F(ccomp_failure, running_out_of_memory_exits_with_4) {
  expect("ulimit -v 1000000; ccomp --generate rmat:26 --threads 2", 4, "out of memory");
}
#endif

}  // namespace
}  // namespace skerry::test
