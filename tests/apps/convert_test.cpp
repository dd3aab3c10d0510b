#include "apps/process.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>

namespace skerry::test {
namespace {

using testing::HasSubstr;

class convert : public testing::Test {
 protected:
  [[nodiscard]] std::string path(const std::string& name) const { return folder.path() / name; }

  // Converts `input` to the file `name`, and returns that file.
  std::string converted(const std::string& input, const std::string& name,
                        const std::vector<std::string>& flags = {}) {
    std::vector<std::string> command{"skerry-data", "convert", input, path(name), "--verify"};
    command.insert(command.end(), flags.begin(), flags.end());
    last = run_app(command);
    EXPECT_EQ(last.status, 0) << last;
    return last.status == 0 ? read_file(path(name)) : "";
  }

  scratch_folder folder;
  outcome last;
};

TEST_F(convert, keeps_the_ids_and_order_of_an_edge_list) {
  const std::string input =
      folder.write("in", "To;From;w\n\"#a\";\"b,c\";1\n007;-5;2\n\"NA\";9;3\n");
  EXPECT_EQ(converted(input, "out.csv"),
            "source,target,weight\n\"b,c\",\"#a\",1\n-5,007,2\n9,\"NA\",3\n");
  EXPECT_EQ(converted(input, "out.tsv", {"--no-weights"}),
            "# source\ttarget\n\"b,c\"\t\"#a\"\n-5\t007\n9\t\"NA\"\n");
}

TEST_F(convert, keeps_the_order_of_a_file_of_many_chunks) {
  std::string edges = "# source\ttarget\n";
  for (int i = 0; i < 200'000; ++i)
    edges += std::to_string(i) + "\t" + std::to_string(i % 977) + "\n";
  converted(folder.write("in", edges), "edges.npy", {"--threads", "4"});
  EXPECT_TRUE(converted(path("edges.npy"), "out", {"--threads", "4"}) == edges);
}

TEST_F(convert, numbers_vertices_in_id_order_for_matrix_market) {
  const std::string input = folder.write("in", "source,target\nelm,30\n30,-4\n");
  EXPECT_EQ(converted(input, "out.mtx", {"--map", path("map.csv")}),
            "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n3 2\n2 1\n");
  EXPECT_EQ(read_file(path("map.csv")), "row,vertex\n1,-4\n2,30\n3,elm\n");
  EXPECT_EQ(last.err, "");
  converted(input, "out.mtx");
  EXPECT_THAT(last.err, HasSubstr("--map keeps their ids"));
}

TEST_F(convert, keeps_declared_vertices_or_says_that_it_cannot) {
  const std::string input = folder.write("in", "p sp 9 1\na 7 3 1\n");
  EXPECT_THAT(converted(input, "out.mtx"), testing::EndsWith("\n9 9 1\n7 3 1\n"));
  EXPECT_EQ(last.err, "");
  converted(input, "out.txt");
  EXPECT_THAT(last.err, HasSubstr("has no edge is left out"));
}

TEST_F(convert, keeps_the_components_or_the_entries_of_every_case) {
  int accepted = 0;
  for (const auto& row : read_table(source_path("tests/cases/cases.tsv"))) {
    // Mirrored pairs are harmless in a graph, but a matrix that has them has no clear values.
    if (row.at("expect") != "accept" || row.at("file") == "symmetric_both_graph.mtx") continue;
    SCOPED_TRACE(row.at("file"));
    ++accepted;
    converted(source_path("tests/cases") / row.at("file"), "out.mtx");
    if (row.at("kind") == "matrix") {
      EXPECT_EQ(run_app({"skerry-data", "info", path("out.mtx"), "--json"}).json()["nnz"],
                std::stoi(row.at("nnz")));
      continue;
    }
    const auto report = run_app({"ccomp", path("out.mtx"), "--json"}).json();
    for (const char* key : {"vertices", "components", "largest"})
      EXPECT_EQ(report[key], std::stoi(row.at(key)));
  }
  EXPECT_GT(accepted, 30);
}

TEST_F(convert, writes_a_matrix_in_the_plainest_form) {
  const std::string input = folder.write(
      "in", "%matrixmarket matrix coordinate real skew-symmetric\r\n2 2 1\r\n2 1 1.5D2\r\n");
  EXPECT_EQ(converted(input, "out.mtx"),
            "%%MatrixMarket matrix coordinate real general\n2 2 2\n2 1 150\n1 2 -150\n");
}

TEST_F(convert, takes_a_vector_through_numpy_and_back) {
  converted(folder.write("in", "0.1\n-3\n"), "x.npy");
  EXPECT_EQ(converted(path("x.npy"), "x.mtx"),
            "%%MatrixMarket matrix array real general\n2 1\n0.1\n-3\n");
}

TEST_F(convert, verifies_ids_that_are_text_by_request) {
  EXPECT_EQ(
      converted(folder.write("in", "from,to\n5.0,1.23457E+11\n"), "out.csv", {"--ids", "text"}),
      "source,target\n5.0,1.23457E+11\n");
}

TEST_F(convert, takes_an_array_of_pairs_as_a_graph_when_asked_for_a_map) {
  converted(folder.write("in", "10 20\n20 30\n"), "edges.npy");
  EXPECT_THAT(converted(path("edges.npy"), "out.mtx", {"--map", path("map")}),
              testing::EndsWith("\n3 3 2\n1 2\n2 3\n"));
  converted(path("edges.npy"), "out.mtx");
  EXPECT_THAT(last.err, HasSubstr("if its rows are edges"));
}

TEST_F(convert, rounds_no_whole_number) {
  converted(folder.write("in", "9007199254740993 2\n"), "edges.npy");
  const outcome run = run_app({"skerry-data", "convert", path("edges.npy"), path("again.npy")});
  EXPECT_TRUE(run.failed_with(1, "would be rounded")) << run;
}

TEST_F(convert, refuses_what_it_cannot_keep_and_writes_nothing) {
  const std::string names = folder.write("names", "source,target\nash,elm\n");
  const std::string matrix = source_path("tests/cases/skew.mtx");
  const auto expect = [](std::vector<std::string> command, int status, const std::string& words) {
    command.insert(command.begin(), {"skerry-data", "convert"});
    const outcome run = run_app(command);
    EXPECT_TRUE(run.failed_with(status, words)) << run;
  };
  expect({names, path("out.npy")}, 1, "do not fit one array");
  expect({matrix, path("out.npy")}, 1, "sparse matrix");
  expect({names, names}, 2, "would replace an input");
  expect({names, path("out.graph")}, 2, "cannot be written as .graph");
  expect({names, path("out.csv"), "--map", path("map")}, 2, ".mtx");
  expect({names, path("out.mtx"), "--map", path("./out.mtx")}, 2,
         "--map cannot be written as .mtx");
  expect({matrix, path("out.mtx"), "--map", path("map")}, 2, "--map is for graphs");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

}  // namespace
}  // namespace skerry::test
