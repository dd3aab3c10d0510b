#include "apps/process.hpp"
#include "support/backends.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>

#include <algorithm>

namespace skerry::test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;
using table_row = std::map<std::string, std::string>;

template <class B>
class ccomp_test : public backend_test<B> {
 protected:
  static outcome ccomp(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"ccomp", "--backend", std::string(B::name)});
    return run_app(arguments);
  }

  static std::vector<outcome> ccomp_each(std::vector<std::vector<std::string>> commands) {
    for (auto& words : commands) {
      words.insert(words.begin(), {"ccomp", "--backend", std::string(B::name)});
    }
    return run_apps(commands);
  }

  static void expect_listed_values(const std::filesystem::path& folder,
                                   const std::vector<table_row>& rows) {
    ASSERT_FALSE(rows.empty());
    std::vector<std::vector<std::string>> commands;
    commands.reserve(rows.size());
    for (const table_row& row : rows)
      commands.push_back({folder / row.at("file"), "--json", "--verify"});
    const std::vector<outcome> outcomes = ccomp_each(commands);
    for (std::size_t i = 0; i < rows.size(); ++i) expect_row(rows[i], outcomes[i]);
  }

  static void expect_row(const table_row& row, const outcome& run) {
    SCOPED_TRACE(row.at("file"));
    if (row.contains("expect") && row.at("expect") == "refuse") {
      const std::string line = row.at("line") == "-" ? "" : row.at("line") + ": ";
      EXPECT_TRUE(run.failed_with(1, row.at("file") + ":" + line)) << run;
      return;
    }
    ASSERT_EQ(run.status, 0) << run;
    const json result = run.json();
    for (const char* key : {"vertices", "edges", "components", "largest"}) {
      EXPECT_EQ(result.at(key), std::stoll(row.at(key))) << key;
    }
    EXPECT_EQ(result.at("verified"), true);
    EXPECT_EQ(result.at("backend"), std::string(B::name));
  }

  scratch_folder folder;
};
TYPED_TEST_SUITE(ccomp_test, backends, backend_names);

TYPED_TEST(ccomp_test, gives_the_listed_values_for_the_cases) {
  auto rows = read_table(source_path("tests/cases/cases.tsv"));
  std::erase_if(rows, [](const table_row& row) { return row.at("kind") != "graph"; });
  this->expect_listed_values(source_path("tests/cases"), rows);
}

TYPED_TEST(ccomp_test, gives_the_listed_values_for_the_corpus) {
  const auto corpus = corpus_folder();
  if (!corpus) GTEST_SKIP() << "SKERRY_CORPUS is not set";
  this->expect_listed_values(*corpus, read_table(*corpus / "graphs.tsv"));
}

TYPED_TEST(ccomp_test, labels_are_the_same_bytes_on_every_path) {
  const std::string first = this->folder.write("a.txt", "10 9\nb 18446744073709551615\n-3 a\n");
  const std::string second = this->folder.write("b.txt", "9 -20\n007 b\n7 7\n");
  std::vector<std::vector<std::string>> commands{
      {}, {"--threads", "1"}, {"--algorithm", "hook-jump"}, {"--repeat", "2", "--verify"}};
  for (auto& command : commands) command.insert(command.end(), {first, second, "--labels", "-"});
  for (const outcome& run : this->ccomp_each(commands)) {
    EXPECT_EQ(run.out,
              "vertex,component\n-20,-20\n-3,-3\n7,7\n9,-20\n10,-20\n"
              "18446744073709551615,18446744073709551615\n007,18446744073709551615\n"
              "a,-3\nb,18446744073709551615\n")
        << run;
    EXPECT_THAT(run.err, ContainsRegex("components +4\n"));
  }
}

TYPED_TEST(ccomp_test, no_edges_mean_no_components_and_a_warning) {
  const std::string empty = this->folder.write("empty.txt", "# nothing\n");
  for (const outcome& run :
       this->ccomp_each({{empty, "--json", "--verify"}, {empty, "--json", "--repeat", "2"}})) {
    ASSERT_EQ(run.status, 0) << run;
    EXPECT_EQ(run.json().at("components"), 0);
    EXPECT_EQ(run.json().at("sizes"), json::array());
    EXPECT_THAT(run.err, HasSubstr("warning"));
  }
}

TYPED_TEST(ccomp_test, a_wrong_vertex_count_in_a_snap_header_is_a_warning) {
  const auto runs =
      this->ccomp_each({{this->folder.write("right.txt", "# Nodes: 2 Edges: 1\n1 2\n")},
                        {this->folder.write("wrong.txt", "# Nodes: 5 Edges: 1\n1 2\n")}});
  EXPECT_EQ(runs[0].err, "");
  EXPECT_THAT(runs[1].err, HasSubstr("states 5 vertices, but the graph has 2"));
}

TYPED_TEST(ccomp_test, generated_graphs_are_timed_and_verified) {
  const auto runs =
      this->ccomp_each({{"--generate", "rmat:12", "--repeat", "3", "--verify", "--json"},
                        {"--generate", "rmat:12", "--algorithm", "hook-jump", "--verify", "--json"},
                        {"--generate", "rmat:12", "--seed", "9", "--verify", "--json"}});
  for (const outcome& run : runs) {
    ASSERT_EQ(run.status, 0) << run;
    const json result = run.json();
    EXPECT_EQ(result.at("vertices"), 1 << 12);
    EXPECT_EQ(result.at("edges"), 16 << 12);
    EXPECT_EQ(result.at("verified"), true);
    EXPECT_LT(result.at("ms").at("compute"), result.at("ms").at("total"));
  }
  EXPECT_EQ(runs[0].json().at("sizes"), runs[1].json().at("sizes"));
  EXPECT_NE(runs[0].json().at("sizes"), runs[2].json().at("sizes"));
}

// The rest does not depend on the back end.

// Runs `ccomp` with `flags` on `text`, through a pipe.
outcome piped(const std::string& text, const std::string& flags) {
  return run_script(R"(printf %s "$1" | ccomp - )" + flags, {text});
}

std::string labels_of(const std::string& text, const std::string& flags = "") {
  const outcome run = piped(text, "--labels - --quiet " + flags);
  EXPECT_EQ(run.status, 0) << run;
  return run.out.substr(run.out.find('\n') + 1);
}

TEST(ccomp, json_has_every_key_and_auto_keeps_a_small_graph_on_the_cpu) {
  json result = piped("1 2\n2 3\n3 1\n5 6\n7 8\n9 9\n", "--json").json();
  EXPECT_GT(result.at("ms").at("total"), 0);
  result.erase("ms");
  EXPECT_EQ(result, json::parse(R"({"backend": "cpu", "vertices": 8, "edges": 6, "components": 4,
      "largest": 3, "singletons": 1, "sizes": [[3, 1], [2, 2], [1, 1]],
      "reading": {"format": "edges", "separator": " ", "header": false, "columns": ["1", "2"],
                  "bipartite": false}})"));
}

TEST(ccomp, the_summary_gives_counts_shares_and_the_back_end) {
  const outcome run = piped("1 2\n2 3\n", "--vertices 2000 --threads 2");
  for (const char* line : {"vertices +2,000\n", "largest +3 vertices \\(0.1%\\)\n",
                           " 1 +1,997 +99.8%\n", "back end +cpu \\(2 threads\\)\n"}) {
    EXPECT_THAT(run.out, ContainsRegex(line));
  }
  EXPECT_EQ(run.err, "");
}

TEST(ccomp, quiet_drops_the_summary_but_no_result) {
  EXPECT_EQ(piped("1 2\n", "--quiet").out, "");
  EXPECT_EQ(piped("1 2\n", "--quiet --json").json().at("edges"), 1);
  EXPECT_EQ(piped("1 2\n", "--quiet --labels -").err, "");
}

TEST(ccomp, unused_vertices_count_when_they_are_declared) {
  EXPECT_EQ(labels_of("3 2\n", "--vertices 4"), "1,1\n2,2\n3,2\n4,4\n");
  EXPECT_EQ(labels_of("2 0\n", "--vertices 3 --zero-based"), "0,0\n1,1\n2,0\n");
  EXPECT_EQ(labels_of("3 2\n", R"(--parameters <(printf '1\r\n4\r\n'))"), "1,1\n2,2\n3,2\n4,4\n");
  EXPECT_EQ(piped("1 2\n", "--vertices 2147483647 --json").json().at("singletons"), 2147483645);
}

TEST(ccomp, a_rectangular_matrix_has_rows_on_the_left_and_columns_on_the_right) {
  EXPECT_EQ(labels_of("%%MatrixMarket matrix coordinate pattern general\n1 2 1\n1 2\n"),
            "left:1,left:1\nright:1,right:1\nright:2,left:1\n");
}

TEST(ccomp, labels_quote_ids_so_that_they_read_back) {
  const std::string loops =
      "\" a\",\" a\"\n\"#b\",\"#b\"\n\"NA\",\"NA\"\n\"c\nd\",\"c\nd\"\n\"e\"\"\",\"e\"\"\"\n"
      "\"f,g\",\"f,g\"\nh i,h i\n";
  EXPECT_EQ(labels_of("source,target\n" + loops), loops);
}

TEST(ccomp, a_generated_graph_has_a_label_for_each_vertex) {
  EXPECT_EQ(run_app({"ccomp", "--generate", "path:2", "--labels", "-"}).out,
            "vertex,component\n0,0\n1,0\n2,0\n3,0\n");
}

TEST(ccomp, flags_override_what_is_inferred) {
  EXPECT_EQ(labels_of("a b|c\n", "--separator '|' --no-header"), "a b,a b\nc,a b\n");
  EXPECT_EQ(labels_of("x y\na b\n", "--header"), "a,a\nb,a\n");
  EXPECT_EQ(labels_of("from to\n", "--no-header"), "from,from\nto,from\n");
  EXPECT_EQ(labels_of("1 2\n3 4\n", "--skip 1"), "3,3\n4,3\n");
  EXPECT_EQ(labels_of("w,p,q\n5,1,2\n", "--columns p,3"), "1,1\n2,1\n");
  EXPECT_EQ(labels_of("9 10\n", "--ids text"), "10,10\n9,10\n");
  EXPECT_EQ(labels_of("3 1\n2\n1\n\n", "--format metis"), "1,1\n2,1\n3,3\n");
}

TEST(ccomp, a_large_file_gives_the_same_labels_on_any_thread_count) {
  constexpr std::int64_t edges = 200'000;
  std::string text;
  for (std::int64_t i = 0; i < edges; ++i) {
    text += std::to_string(i << 32) + '\t' + std::to_string((i - i % 5) << 32) + '\n';
  }
  std::string expected = "vertex,component\n" + text;
  std::ranges::replace(expected, '\t', ',');
  const scratch_folder folder;
  const std::string file = folder.write("stars.txt", text);
  for (const char* threads : {"1", "7"}) {
    EXPECT_TRUE(run_app({"ccomp", file, "--labels", "-", "--threads", threads}).out == expected);
  }
}

TEST(ccomp, help_has_examples_and_version_has_the_version) {
  const outcome help = run_app({"ccomp", "--help"});
  EXPECT_EQ(help.status, 0);
  EXPECT_THAT(help.out, HasSubstr("Examples:"));
  EXPECT_THAT(run_app({"ccomp", "--version"}).out, testing::StartsWith("ccomp " SKERRY_VERSION));
}

}  // namespace
}  // namespace skerry::test
