// The corners of ccomp's jobs, and what it refuses. None of this depends on the back end.
#include "apps/script_test.hpp"

namespace skerry::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

using ccomp_job_rules = script_test;

TEST_F(ccomp_job_rules, a_tie_for_the_largest_goes_to_the_smallest_label) {
  write("ties.txt", "x y\n100 10\n11 9\nx y\n");
  EXPECT_EQ(output("ccomp ties.txt --largest -"), "11 9\n");
  EXPECT_EQ(output("ccomp ties.txt --ids text --largest -"), "100 10\n");
}

TEST_F(ccomp_job_rules, the_largest_of_a_pipe_is_that_of_the_file_and_reads_again) {
  const std::string largest = "source,target,score\na,b,0.9\nb,c,0.4\n";
  EXPECT_EQ(output("gzip <pairs.csv | ccomp - --largest -"), largest);
  EXPECT_EQ(output("ccomp <(cat pairs.csv) --largest -"), largest);
  const json again = json::parse(output("ccomp pairs.csv --largest - | ccomp - --json"));
  EXPECT_EQ(again.at("sizes"), json::parse("[[3, 1]]"));
}

TEST_F(ccomp_job_rules, rows_that_a_threshold_drops_for_want_of_a_weight_are_counted) {
  write("gaps.csv", "source,target,score\na,b,1\nb,c,NA\nc,d,nan\nd,e,\n");
  EXPECT_THAT(run("ccomp gaps.csv --weight score --threshold -1").err,
              HasSubstr("gaps.csv:3: dropped 3 rows"));
}

TEST_F(ccomp_job_rules, without_a_threshold_an_edge_with_no_weight_still_links) {
  const json result = json::parse(output("ccomp pairs.csv --weight score --why e d --json"));
  EXPECT_EQ(result.at("components"), 2);
  EXPECT_EQ(result.at("missing_weights"), 1);
  EXPECT_EQ(result.at("path"), json({"e", "d"}));
}

TEST_F(ccomp_job_rules, a_path_is_null_between_components_and_one_id_from_itself) {
  const auto path = [&](const std::string& flags) {
    return json::parse(output("ccomp pairs.csv --json " + flags)).at("path");
  };
  write("nodes.txt", "id\nz\n");
  EXPECT_EQ(path("--why a d"), nullptr);
  EXPECT_EQ(path("--why a c --weight score --threshold 0.5"), nullptr);
  EXPECT_EQ(path("--why a z --nodes nodes.txt"), nullptr);
  EXPECT_EQ(path("--why c c"), json::array({"c"}));
}

TEST_F(ccomp_job_rules, the_chain_is_a_result_that_quiet_keeps) {
  EXPECT_THAT(output("ccomp pairs.csv --weight score --why a c --quiet"),
              testing::ContainsRegex("a -- b +0.9\n.*b -- c +0.4 .*weakest"));
}

TEST_F(ccomp_job_rules, bad_input_is_named_in_one_line) {
  write("clean.csv", "source,target,score\na,b,1\n");
  write("words.csv", "source,target,score\na,b,1\nb,c,high\n");
  write("nodes.txt", "id\na\nNA\n");
  expect_failure("ccomp words.csv --weight score --threshold 1", 1, "words.csv:3: ");
  expect_failure("ccomp clean.csv --weight price --threshold 1", 1, "'price'");
  expect_failure("ccomp clean.csv --nodes nodes.txt", 1, "nodes.txt:3: ");
  expect_failure("ccomp clean.csv --previous absent.csv", 1, "absent.csv");
  expect_failure("ccomp clean.csv --why a zebra --forest forest.csv", 1, "'zebra'");
  EXPECT_EQ(output("ls"), "clean.csv\nnodes.txt\npairs.csv\nwords.csv\n");
}

TEST_F(ccomp_job_rules, a_failed_update_leaves_the_labels_as_they_were) {
  const std::string labels = "vertex,component\na,a\nz,a\n";
  write("labels.csv", labels);
  write("good.csv", "source,target,score\na,b,1\n");
  write("bad.csv", "source,target\na,b\nc,\n");
  const std::string update = "ccomp --previous labels.csv --labels labels.csv ";
  expect_failure(update + "bad.csv", 1, "bad.csv:3: ");
  expect_failure(update + "good.csv --weight score --threshold 1", 1, "with no --threshold");
  expect_failure(update + "good.csv --merges /dev/full --quiet", 1, "/dev/full");
  EXPECT_EQ(read("labels.csv"), labels);
}

TEST_F(ccomp_job_rules, labels_that_were_cut_inside_a_name_are_refused) {
  write("cut.csv", "vertex,component\nash,ash\nelm,as\n");
  expect_failure("ccomp pairs.csv --previous cut.csv", 1, "cut short");
  for (const std::string text :
       {"vertex,component\n1,1\n12,12\n13,1", "vertex,component\n-12,-12\n-1,-1",
        "vertex,component\na,a\nb,\"a\"", "vertex,component"}) {
    write("cut.csv", text);
    expect_failure("ccomp pairs.csv --previous cut.csv", 1, "no line end");
  }
}

TEST_F(ccomp_job_rules, a_day_with_no_edges_changes_no_label) {
  for (const std::string name : {"plain.csv", "bipartite.csv"}) {
    write("none.txt", name == "plain.csv" ? "" : "% bip\n");
    const std::string labels = read_file(source_path("tests/formats/labels/version_1") / name);
    write(name, labels);
    EXPECT_EQ(
        output("ccomp none.txt --previous " + name + " --labels - --merges m.csv --exact-ids"),
        labels);
    EXPECT_EQ(read("m.csv"), "old,new\n");
  }
}

TEST_F(ccomp_job_rules, formulas_are_guarded_in_every_csv_on_request) {
  write("old.csv", "source,target\n@b,'=c\n-5,-5\n");
  write("new.csv", "source,target\n=a,@b\n+d,=a\n");
  const outcome exact = run("ccomp old.csv --labels -");
  EXPECT_EQ(exact.out, "vertex,component\n-5,-5\n'=c,'=c\n@b,'=c\n");
  EXPECT_THAT(exact.err, testing::Not(HasSubstr("--spreadsheet")));

  const outcome guarded = run(
      "ccomp new.csv --spreadsheet --labels labels.csv --forest forest.csv &&"
      "ccomp old.csv --spreadsheet --previous labels.csv --labels labels.csv --merges merges.csv");
  EXPECT_THAT(guarded.err, testing::Not(HasSubstr("--spreadsheet")));
  EXPECT_EQ(read("forest.csv"), "source,target\n\"'=a\",\"'@b\"\n\"'+d\",\"'=a\"\n");
  EXPECT_EQ(read("merges.csv"), "old,new\n\"'+d\",\"''=c\"\n");
  EXPECT_EQ(read("labels.csv"), output("ccomp old.csv new.csv --spreadsheet --labels -"));
}

TEST_F(ccomp_job_rules, under_ids_text_spellings_of_one_number_stay_apart_through_an_update) {
  write("old.csv", "source,target\n5,NA\n5.0,1.23457E+11\n");
  write("new.csv", "source,target\n05,10\n");
  EXPECT_EQ(output("ccomp old.csv --ids text --missing-ids keep --labels - | "
                   "ccomp new.csv --ids text --previous - --labels -"),
            "vertex,component\n05,05\n1.23457E+11,1.23457E+11\n10,05\n5,5\n5.0,1.23457E+11\n"
            "\"NA\",5\n");
}

TEST_F(ccomp_job_rules, the_ids_of_a_matrix_stay_numbers_under_ids_text) {
  write("m.mtx", "%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2\n");
  EXPECT_EQ(output("ccomp m.mtx --ids text --labels - --quiet |\n"
                   "ccomp m.mtx --ids text --previous - --labels - --quiet"),
            "vertex,component\n1,1\n2,1\n");
}

TEST_F(ccomp_job_rules, earlier_labels_that_show_other_rules_for_ids_are_refused) {
  write("numbers.csv", "vertex,component\n9,9\n10,9\n");
  expect_failure("ccomp pairs.csv --ids text --previous numbers.csv", 1,
                 "numbers.csv:3: the name '9'");
  write("texts.csv", "vertex,component\n5,5\n5.0,5.0\n");
  const outcome result = run("ccomp pairs.csv --previous texts.csv");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("has 2 rows for 1 id"));
}

TEST_F(ccomp_job_rules, flags_that_cannot_combine_say_so) {
  write("old.csv", "vertex,component\n");
  for (const auto& [flags, words] : std::vector<std::pair<std::string, std::string>>{
           {"--threshold 0.5", "--threshold needs --weight"},
           {"--weight score --threshold high", "'high'"},
           {"--weight score --threshold nan", "'nan'"},
           {"--weight score --threshold 0.5,0.50", "twice"},
           {"--weight score --threshold 0.5,0.9 --largest out", "--largest"},
           {"--weight score --threshold 0.5,0.9 --plot out", "--plot"},
           {"--previous old.csv --largest out", "--largest cannot combine with --previous"},
           {"--previous old.csv --why a b", "--why cannot combine with --previous"},
           {"--previous old.csv --forest out", "--forest cannot combine with --previous"},
           {"--merges out", "--merges needs --previous"},
           {"--why a", "--why"},
           {"--largest pairs.csv", "would replace an input"},
           {"--previous old.csv --merges old.csv", "would replace an input"},
           {"--nodes old.csv --labels old.csv", "would replace an input"},
           {"--forest out --largest out", "would both write"},
           {"--nodes - --previous -", "standard input can be read only once"},
       }) {
    expect_failure("ccomp pairs.csv " + flags, 2, words);
  }
  expect_failure("ccomp --generate grid:4 --why 0 1", 2, "--why");
}

TEST_F(ccomp_job_rules, a_threshold_with_a_decimal_comma_is_refused_where_the_file_has_them) {
  write("commas.csv", "source;target;score\na;b;0,9\nb;c;0,4\n");
  expect_failure("ccomp commas.csv --weight score --threshold 0,8", 2, "decimal point");
  EXPECT_EQ(output("ccomp commas.csv --weight score --threshold 0.8 --sizes -"),
            "size,count\n2,1\n1,1\n");
  write("counts.csv", "source,target,calls\na,b,9\nb,c,4\n");
  EXPECT_EQ(output("ccomp counts.csv --weight calls --threshold 0,8 --labels -"),
            "vertex,component_0,component_8\na,a,a\nb,a,a\nc,a,c\n");
}

TEST_F(ccomp_job_rules, a_weight_that_nothing_uses_is_wrong_usage) {
  expect_failure("ccomp pairs.csv --weight score --labels -", 2, "--weight has no use");
}

TEST_F(ccomp_job_rules, lines_keep_their_numbers_after_many_blank_ones) {
  for (const std::string blank : {"\n", "\r\n", " \t\r"}) {
    std::string blanks;
    for (int line = 0; line < 700'000; ++line) blanks += blank;
    write("late.txt", blanks + "1 2\n3 4\n5\n");
    expect_failure("ccomp late.txt", 1, "late.txt:700003:");
    write("late.mtx",
          "%%MatrixMarket matrix coordinate pattern general\n" + blanks + "2 2 1\n1 3\n");
    expect_failure("ccomp late.mtx", 1, "late.mtx:700003:");
  }
}

}  // namespace
}  // namespace skerry::test
