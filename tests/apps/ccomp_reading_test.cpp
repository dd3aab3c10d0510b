// How `ccomp` reads the tables that people have: it proves its reading, or asks.
#include "apps/script_test.hpp"
#include "support/backends.hpp"

#include <cstdlib>

namespace skerry::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

void expect_answers(const std::filesystem::path& folder, const std::string& backend) {
  const auto rows = read_table(folder / "answers.tsv");
  ASSERT_FALSE(rows.empty());
  for (const auto& row : rows) {
    const std::string words =
        row.at("file") + " " + (row.at("flags") == "-" ? "" : row.at("flags"));
    const outcome run =
        run_script("cd \"$1\" && ccomp " + words + " --json --labels /dev/null --backend $2",
                   {folder, backend});
    SCOPED_TRACE(words + "\n" + run.err);
    if (run.err.find("built without libarchive") != std::string::npos) continue;
    if (row.at("expect") == "refuse" || (row.at("expect") == "either" && run.status != 0)) {
      EXPECT_EQ(run.status, 1);
      continue;
    }
    ASSERT_EQ(run.status, 0);
    for (const char* key : {"vertices", "edges", "components", "largest"})
      EXPECT_EQ(run.json().at(key).dump(), row.at(key)) << key;
    EXPECT_EQ(run.err.empty(), row.at("edges") != "0");
  }
}

template <class B>
using wild_tables = backend_test<B>;
TYPED_TEST_SUITE(wild_tables, backends, backend_names);

TYPED_TEST(wild_tables, of_our_own_are_read_rightly_or_refused) {
  expect_answers(source_path("tests/wild"), std::string(TypeParam::name));
}

TYPED_TEST(wild_tables, that_are_public_are_read_rightly_or_refused) {
  const char* const folder = std::getenv("SKERRY_WILD");
  if (folder == nullptr) GTEST_SKIP() << "SKERRY_WILD is not set";
  expect_answers(folder, std::string(TypeParam::name));
}

using ccomp_reading = script_test;

constexpr const char* splink = "source_dataset_l,unique_id_l,source_dataset_r,unique_id_r\n";

TEST_F(ccomp_reading, says_how_the_file_was_read) {
  EXPECT_THAT(output("ccomp pairs.csv"),
              HasSubstr("columns source and target, split at commas, under a header"));
  EXPECT_EQ(json::parse(output("printf '1 2\\n' | ccomp - --bipartite --json"))["reading"],
            json({{"format", "edges"},
                  {"separator", " "},
                  {"header", false},
                  {"columns", {"1", "2"}},
                  {"bipartite", true}}));
  EXPECT_EQ(
      json::parse(output("printf 'p sp 2 1\\na 1 2 1\\n' | ccomp - --json"))["reading"]["format"],
      "dimacs");
}

TEST_F(ccomp_reading, many_files_share_a_header_and_a_warning) {
  write("head.csv", "score,id_l,id_r\n");
  write("1.csv", "0.5,007,2\n");
  write("2.csv", "0.7,008,2\n0.1,009,4\n");
  write("3.csv", "");
  const outcome found = run("ccomp head.csv 1.csv 2.csv 3.csv --labels - --quiet");
  EXPECT_EQ(found.out, "vertex,component\n2,2\n4,4\n007,2\n008,2\n009,4\n");
  EXPECT_EQ(std::ranges::count(found.err, '\n'), 1) << found.err;
}

TEST_F(ccomp_reading, a_later_file_may_order_its_columns_otherwise) {
  write("1.csv", "user,friend,n\n1,2,7\n");
  write("2.csv", "user,n,friend\n3,7,4\n");
  EXPECT_EQ(output("ccomp 1.csv 2.csv --labels - --quiet"),
            "vertex,component\n1,1\n2,1\n3,3\n4,3\n");
  write("3.csv", "user,friend\ncy,dan\n");
  expect_failure("ccomp <(echo source,target; echo ann,bob) 3.csv", 1,
                 "3.csv:1: line 1 may be a header");
}

TEST_F(ccomp_reading, a_skipped_row_leaves_its_other_id_a_vertex_and_no_edge) {
  write("gaps.csv", "source,target\na,b\nc,None\n,d\n");
  const std::string job = "ccomp gaps.csv --missing-ids skip ";
  EXPECT_EQ(output(job + "--labels - --quiet"), "vertex,component\na,a\nb,a\nc,c\nd,d\n");
  EXPECT_EQ(output(job + "--forest - --quiet"), "source,target\na,b\n");
  EXPECT_EQ(output(job + "--largest - --quiet"), "source,target\na,b\n");
  EXPECT_EQ(json::parse(output(job + "--json --verify"))["skipped_rows"], 2);
  EXPECT_EQ(
      json::parse(output("skerry-data info gaps.csv --missing-ids skip --json --verify"))["loops"],
      0);
}

TEST_F(ccomp_reading, the_first_part_of_an_id_is_spelled_once_it_has_two_values_anywhere) {
  std::string same = splink;
  for (int i = 0; i < 20'000; ++i) same += "crm,1,crm,2\n";
  write("same.csv", same);
  write("late.csv", same + "erp,1,erp,3\n");
  write("other.csv", std::string(splink) + "erp,1,erp,3\n");
  const std::string both = "vertex,component\ncrm:1,crm:1\ncrm:2,crm:1\nerp:1,erp:1\nerp:3,erp:1\n";
  EXPECT_EQ(output("ccomp same.csv --labels - --quiet"), "vertex,component\n1,1\n2,1\n");
  EXPECT_EQ(output("ccomp late.csv --labels both.csv --quiet; cat both.csv"), both);
  EXPECT_EQ(output("ccomp same.csv other.csv --labels - --quiet"), both);
  EXPECT_EQ(output("ccomp other.csv --previous both.csv --labels - --quiet"), both);
  write("records.csv", "source_dataset,unique_id\ncrm,1\nerp,1\n");
  EXPECT_EQ(output("ccomp same.csv --nodes records.csv --labels - --quiet"),
            "vertex,component\ncrm:1,crm:1\ncrm:2,crm:1\nerp:1,erp:1\n");
  expect_failure("ccomp <(cat late.csv)", 1, "save it to a file");
  expect_failure("ccomp same.csv --labels bare.csv --quiet; ccomp late.csv --previous bare.csv", 1,
                 "lack the first part");
}

TEST_F(ccomp_reading, line_1_of_the_nodes_is_an_id_if_the_graph_has_it) {
  write("listed.txt", "a\nz\n");
  write("headed.txt", "sku\nz\n");
  EXPECT_EQ(json::parse(output("ccomp pairs.csv --nodes listed.txt --json"))["vertices"], 6);
  expect_failure("ccomp pairs.csv --nodes headed.txt", 1, "headed.txt:1: line 1 may be a header");
}

TEST_F(ccomp_reading, earlier_labels_may_hold_ids_that_an_edge_list_may_not) {
  const std::string labels = "vertex,component\n5,5\n1.5e+300,5\n1e+20,5\nleft:1,5\nnan,5\n";
  write("old.csv", labels);
  EXPECT_EQ(output("echo 5 5 | ccomp - --previous old.csv --labels - --quiet | tr -d '\"'"),
            labels);
}

TEST_F(ccomp_reading, asks_whether_earlier_labels_have_sides) {
  write("day.txt", "1 2\n");
  EXPECT_EQ(output("ccomp day.txt --bipartite --labels l.csv --quiet; ccomp day.txt --previous "
                   "l.csv --bipartite --labels - --quiet"),
            "vertex,component\nleft:1,left:1\nright:2,left:1\n");
  expect_failure("ccomp day.txt --previous l.csv", 1, "--no-bipartite if they are text");
  EXPECT_EQ(json::parse(output("ccomp day.txt --previous l.csv --no-bipartite --json"))["vertices"],
            4);
}

TEST_F(ccomp_reading, the_largest_component_of_any_form_reads_back_whole) {
  write("a.adjlist", "1 2 3\n4 5\n3 6\n7\n");
  write("b.sif", "a pp b c\nd pp e\nc pd f\n");
  write("c.txt", " src | dst \n-----+-----\n 1 | 2\n 4 | 5\n 1 | 3\n 3 | 6\n(4 rows)\n");
  write("d.csv", std::string(splink) + "x,1,y,1\nx,2,y,2\nx,1,y,3\ny,3,x,4\n");
  for (const std::string name : {"a.adjlist", "b.sif", "c.txt", "d.csv"}) {
    const json copy = json::parse(
        output("f=" + name + "; ccomp $f --largest big-$f --quiet; ccomp big-$f --json"));
    EXPECT_EQ(std::tuple(copy["vertices"], copy["edges"], copy["components"]), std::tuple(4, 3, 1))
        << name;
  }
}

}  // namespace
}  // namespace skerry::test
