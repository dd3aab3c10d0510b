#include "apps/process.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>

namespace skerry::test {
namespace {

using nlohmann::json;

json info(const std::string& text, const std::vector<std::string>& flags = {}) {
  const scratch_folder folder;
  std::vector<std::string> command{"skerry-data", "info", folder.write("data", text), "--json",
                                   "--verify"};
  command.insert(command.end(), flags.begin(), flags.end());
  const outcome run = run_app(command);
  EXPECT_EQ(run.status, 0) << run;
  json report = run.json();
  EXPECT_EQ(report["verified"], true);
  for (const char* common : {"backend", "ms", "verified"}) report.erase(common);
  return report;
}

TEST(info, gives_the_degrees_of_a_graph) {
  EXPECT_EQ(info("from,to\nash,elm\nash,7\nash,ash\n"), json::parse(R"({"format": "edges",
      "vertices": 3, "edges": 3, "loops": 1, "degrees": [[1, 2], [4, 1]]})"));
  EXPECT_EQ(info("p sp 5 1\na 1 2 9\n")["degrees"], json::parse("[[0, 3], [1, 2]]"));
  EXPECT_EQ(info("9 1 2\n9 3 4\n", {"--columns", "2,3"})["vertices"], 4);
  EXPECT_EQ(info("")["degrees"], json::array());
}

TEST(info, gives_row_lengths_with_symmetry_expanded_and_duplicates_summed) {
  EXPECT_EQ(info("%%MatrixMarket matrix coordinate integer symmetric\n4 4 4\n1 1 1\n2 1 1\n2 1 "
                 "1\n3 1 5\n"),
            json::parse(R"({"format": "mtx", "rows": 4, "cols": 4, "storage": "coordinate",
                "field": "integer", "symmetry": "symmetric", "nnz": 5,
                "row_lengths": [[0, 1], [1, 2], [3, 1]]})"));
}

TEST(info, takes_no_memory_for_empty_rows) {
  EXPECT_EQ(info("%%MatrixMarket matrix coordinate pattern general\n2000000000 9 3\n"
                 "1999999999 2\n7 1\n1999999999 3\n")["row_lengths"],
            json::parse("[[0, 1999999998], [1, 1], [2, 1]]"));
}

TEST(info, knows_a_plain_vector) {
  const json report = info("# x\n1.5\n-2\n3e2\n");
  EXPECT_EQ(report["format"], "numbers");
  EXPECT_EQ(report["rows"], 3);
}

TEST(info, draws_bars_for_a_pipe) {
  const outcome run = run_script(R"(printf '1 2\n1 3\n1 4\n1 5\n' | gzip | skerry-data info -)");
  EXPECT_THAT(run.out, testing::HasSubstr("least 1, median 1, mean 1.6, most 4"));
  EXPECT_THAT(run.out, testing::HasSubstr("4-7  1  ##########\n"));
}

TEST(info, names_the_line_of_a_fault) {
  const outcome run = run_app({"skerry-data", "info", source_path("tests/cases/zero_based.mtx")});
  EXPECT_TRUE(run.failed_with(1, "zero_based.mtx:4: ")) << run;
}

}  // namespace
}  // namespace skerry::test
