#include <datasets/graphs.hpp>

#include "apps/process.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>

namespace skerry::test {
namespace {

using testing::ContainsRegex;
using testing::StartsWith;

class skerry_data : public testing::Test {
 protected:
  static outcome generate(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"skerry-data", "generate"});
    return run_app(arguments);
  }
  [[nodiscard]] std::string path(const std::string& name) const { return folder.path() / name; }

  scratch_folder folder;
};

TEST_F(skerry_data, makes_the_bundled_samples) {
  ASSERT_EQ(generate({"grid:48", "-o", path("edges.txt")}).status, 0);
  ASSERT_EQ(generate({"contacts:27", "-o", folder.path()}).status, 0);
  for (const std::string name : {"edges.txt", "M_invD.mtx", "D_T.mtx", "gamma.mtx"}) {
    EXPECT_TRUE(read_file(path(name)) == read_file(source_path("datasets/samples") / name)) << name;
  }
}

TEST_F(skerry_data, writes_the_generated_edges_in_order) {
  std::string expected;
  for (const edge each : datasets::generate_graph(cpu(1), "clusters:15", 9).edges) {
    expected += std::to_string(each.source) + " " + std::to_string(each.target) + "\n";
  }
  const outcome run = generate({"clusters:15", "-o", "-", "--seed", "9", "--threads", "3"});
  EXPECT_TRUE(run.out == expected);
  EXPECT_THAT(run.err, ContainsRegex("edges among 32,768 vertices"));
}

TEST_F(skerry_data, writes_each_style_of_id) {
  EXPECT_THAT(generate({"path:1", "-o", "-", "--ids", "sparse"}).out,
              testing::MatchesRegex("[0-9]{6,10}\t[0-9]{6,10}\n"));
  EXPECT_THAT(generate({"path:1", "-o", "-", "--ids", "text"}).out,
              testing::MatchesRegex("[-0-9a-f]{36}\t[-0-9a-f]{36}\n"));
}

TEST_F(skerry_data, writes_files_that_read_back) {
  const std::vector<std::vector<std::string>> commands{
      {"grid:30", "-o", path("grid.mtx")},
      {"rmat:8", "-o", path("rmat.npy"), "--ids", "sparse"},
      {"uniform:8", "-o", path("uniform.tsv"), "--ids", "text"},
      {"stencil:4", "-o", path("stencil.mtx")},
      {"contacts-general:50", "-o", path("new/pile")}};
  for (auto command : commands) {
    command.insert(command.end(), {"--verify", "--json"});
    const outcome run = generate(command);
    ASSERT_EQ(run.status, 0) << run;
    EXPECT_EQ(run.json()["verified"], true);
  }
  EXPECT_THAT(read_file(path("grid.mtx")),
              StartsWith("%%MatrixMarket matrix coordinate pattern general\n900 900 "));
}

TEST_F(skerry_data, writes_the_chain_that_spmv_chain_generates) {
  const outcome run = run_script(R"(cd "$1" &&
      skerry-data generate contacts:100 --seed 5 -o . &&
      spmv-chain M_invD.mtx D_T.mtx gamma.mtx -o read.mtx &&
      spmv-chain --generate contacts:100 --seed 5 -o generated.mtx)",
                                 {folder.path()});
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_EQ(read_file(path("read.mtx")), read_file(path("generated.mtx")));
}

TEST_F(skerry_data, stops_at_a_closed_pipe_or_a_full_disk) {
  const outcome closed = run_script("skerry-data generate rmat:30 -o - | head -1");
  EXPECT_TRUE(closed.failed_with(1, "Broken pipe")) << closed;
  const std::string older = folder.write("edges.txt", "older");
  const outcome full = run_script(R"(ulimit -f 8; skerry-data generate rmat:12 -o "$1")", {older});
  EXPECT_TRUE(full.failed_with(1, "edges.txt: cannot write")) << full;
  EXPECT_EQ(read_file(older), "older");
}

TEST_F(skerry_data, refuses_wrong_usage_and_writes_nothing) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> faults{
      {{"rmat:4"}, "--output"},
      {{"ring:4", "-o", path("a")}, "rmat:S"},
      {{"rmat:4", "-o", path("a.mtx"), "--ids", "sparse"}, "--ids"},
      {{"rmat:4", "-o", path("a.txt.xz")}, "cannot be compressed"},
      {{"rmat:4", "-o", "-", "--verify"}, "--verify"},
      {{"contacts:9", "-o", path("a.mtx")}, "folder"}};
  for (const auto& [command, words] : faults) {
    const outcome run = generate(command);
    EXPECT_TRUE(run.failed_with(2, words)) << run;
  }
  EXPECT_TRUE(run_app({"skerry-data"}).failed_with(2, "generate"));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

}  // namespace
}  // namespace skerry::test
