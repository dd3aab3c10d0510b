// What the commands' outputs may be called, what they may replace, and what a replaced file keeps.
#include "apps/script_test.hpp"

namespace skerry::test {
namespace {

using outputs = script_test;
using testing::HasSubstr;

constexpr const char* labels_of_pairs = "vertex,component\na,a\nb,a\nc,a\nd,d\ne,d\n";

TEST_F(outputs, a_wildcard_does_not_destroy_its_first_file) {
  const std::string day = "id_l,id_r\n1,2\n";
  write("day1.csv", day);
  write("day2.csv", day);
  for (const std::string flag : {"--labels", "--sizes", "--forest", "--largest"}) {
    expect_failure("ccomp " + flag + " day*.csv", 2, "--force");
    EXPECT_EQ(read("day1.csv"), day) << flag;
  }
  write("notes.txt", "notes\n");
  expect_failure("ccomp day2.csv --plot notes.txt", 2, "--force");
  expect_failure("histogram day2.csv --plot notes.txt", 2, "--force");
  expect_failure("skerry-data convert day2.csv out.mtx --map day1.csv", 2, "--force");
  EXPECT_EQ(output("ccomp --force --quiet --labels day*.csv; cat day1.csv"),
            "vertex,component\n1,1\n2,1\n");
}

TEST_F(outputs, a_wildcard_does_not_convert_one_input_over_the_next) {
  write("day09.csv", "source,target\n1,2\n");
  write("day10.csv", "source,target\n3,4\n");
  expect_failure("skerry-data convert day*.csv", 2, "--force");
  EXPECT_EQ(read("day10.csv"), "source,target\n3,4\n");
  expect_failure("skerry-data convert day09.csv pairs.csv", 2, "--force");
  EXPECT_EQ(output("for day in day*.csv; do skerry-data convert $day last.csv --quiet; done;"
                   "skerry-data convert day*.csv --force --quiet; cat last.csv day10.csv"),
            "source,target\n3,4\nsource,target\n1,2\n");
}

TEST_F(outputs, a_wildcard_does_not_put_a_product_in_place_of_a_matrix) {
  const std::string matrix = "%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 3\n";
  write("A.mtx", matrix);
  write("B.mtx", matrix);
  expect_failure("spmv-chain -o *.mtx ones", 2, "--force");
  EXPECT_EQ(read("A.mtx"), matrix);
  EXPECT_EQ(output("spmv-chain -o *.mtx ones --force --quiet;"
                   "spmv-chain B.mtx B.mtx ones -o A.mtx --quiet; tail -n 1 A.mtx"),
            "9\n");
}

TEST_F(outputs, an_empty_file_and_an_earlier_output_are_replaced) {
  write("l.csv", "");
  write("s.tsv", "\xEF\xBB\xBF\"size\";\"count\"\r\n9;9\r\n");
  const std::string job =
      "ccomp pairs.csv --labels l.csv --sizes s.tsv --forest f.csv --plot p.svg --quiet";
  EXPECT_EQ(output(job + " --weight score --threshold 0.5 --spreadsheet;" + job +
                   " --largest big.csv;" + job + " --largest big.csv; cat l.csv"),
            labels_of_pairs);
  EXPECT_EQ(read("s.tsv"), "size\tcount\n3\t1\n2\t1\n");
}

TEST_F(outputs, an_input_with_no_rows_does_not_replace_labels) {
  write("l.csv", labels_of_pairs);
  for (const std::string text : {"", "source,target\n"}) {
    write("none.csv", text);
    const outcome kept = run("ccomp none.csv --labels l.csv");
    EXPECT_EQ(kept.status, 1);
    EXPECT_THAT(kept.err, HasSubstr("no rows, so these labels were kept"));
    EXPECT_EQ(output("ccomp none.csv --previous l.csv --labels l.csv --quiet; cat l.csv"),
              labels_of_pairs);
  }
  EXPECT_EQ(output("ccomp none.csv --labels l.csv --force --quiet; cat l.csv"),
            "vertex,component\n");
}

// A pipe holds the first run inside its update until the second has said that it waits.
TEST_F(outputs, a_second_update_waits_for_the_first) {
  write("state.csv", "vertex,component\n1,1\n");
  write("second.txt", "3 4\n");
  EXPECT_EQ(output(R"(
    mkfifo first.txt messages
    ccomp first.txt --previous state.csv --labels state.csv --quiet & first=$!
    exec 3>first.txt
    ccomp second.txt --previous state.csv --labels state.csv --quiet 2>messages 3>&- & second=$!
    head -n 1 messages
    echo 1 2 >&3; exec 3>&-
    wait $first; wait $second; cat state.csv)"),
            "ccomp: warning: state.csv: waiting for another run to finish updating it\n"
            "vertex,component\n1,1\n2,1\n3,3\n4,3\n");
}

TEST_F(outputs, an_update_does_not_overwrite_a_change_made_meanwhile) {
  write("state.csv", "vertex,component\n1,1\n");
  expect_failure(R"(
    mkfifo new.txt
    ccomp new.txt --previous state.csv --labels state.csv --quiet & update=$!
    { printf 'vertex,component\n7,7\n' >other; mv other state.csv; echo 1 2; } >new.txt
    wait $update)",
                 1, "another program changed it");
  EXPECT_EQ(read("state.csv"), "vertex,component\n7,7\n");
}

TEST_F(outputs, two_outputs_cannot_be_one_file) {
  expect_failure("ln -s l.csv s.csv; ccomp pairs.csv --labels l.csv --sizes s.csv", 2,
                 "both write");
  expect_failure("ln -s . here; ccomp pairs.csv --labels m.csv --sizes here/m.csv", 2,
                 "both write");
  expect_failure("ccomp pairs.csv --labels - --sizes n.csv >n.csv", 2, "both write");
  expect_failure("ln -s o.mtx map; skerry-data convert pairs.csv o.mtx --map map", 2, "one file");
}

// The labels are put in place last, and by then a folder has taken their name.
TEST_F(outputs, a_set_of_files_is_replaced_whole_or_not_at_all) {
  write("s.csv", "size,count\n9,9\n");
  expect_failure(R"(
    mkfifo edges.txt
    ccomp edges.txt --labels l.csv --sizes s.csv --forest f.csv --quiet & job=$!
    { mkdir l.csv; echo 1 2; } >edges.txt
    wait $job)",
                 1, "l.csv: cannot write");
  EXPECT_EQ(read("s.csv"), "size,count\n9,9\n");
  EXPECT_EQ(output("LC_ALL=C ls -A"), "edges.txt\nl.csv\npairs.csv\ns.csv\n");
}

TEST_F(outputs, a_bind_mounted_file_is_written_through) {
  write("outside.csv", "vertex,component\n" + std::string(100, 'x') + ",x\n");
  write("inside.csv", "");
  const std::string mounted = "unshare -rm bash -c 'mount --bind outside.csv inside.csv && ";
  if (run(mounted + "true'").status != 0) GTEST_SKIP() << "no mount namespace can be made here";
  EXPECT_EQ(output(mounted + "ccomp pairs.csv --labels inside.csv --quiet'; cat outside.csv"),
            labels_of_pairs);
}

TEST_F(outputs, the_name_picks_the_format_or_is_refused_before_any_work) {
  EXPECT_EQ(output("ccomp pairs.csv --labels l.TSV --forest f.tsv --quiet; cat f.tsv;"
                   "ccomp pairs.csv --previous l.TSV --labels - --quiet"),
            std::string("source\ttarget\na\tb\nb\tc\nd\te\n") + labels_of_pairs);
  for (const std::string command :
       {"ccomp absent --labels l.avro", "ccomp absent --sizes s.xlsx",
        "ccomp absent --forest f.graphml", "ccomp absent --plot p.png",
        "ccomp absent --largest l.json", "ccomp pairs.csv --largest l.mtx",
        "spmv-chain absent absent2 -o y.npz", "skerry-data convert absent out.orc",
        "skerry-data generate grid:2 -o g.graph", "histogram absent --plot h.pdf",
        "rle encode absent out.npy"}) {
    expect_failure(command, 2, "cannot be written as");
  }
}

TEST_F(outputs, an_id_that_a_spreadsheet_would_run_stops_a_table) {
  write("f.csv", "source,target\n=SUM(A1),b\n");
  for (const std::string command :
       {"ccomp f.csv --labels o.csv", "ccomp f.csv --forest o.tsv",
        "skerry-data convert f.csv o.csv", "skerry-data convert f.csv o.mtx --map o.csv"}) {
    expect_failure(command, 1, "--spreadsheet to guard such cells, or --exact-ids");
  }
  expect_failure("ccomp f.csv --largest o.csv", 1, "--exact-ids");
  EXPECT_EQ(output("ls"), "f.csv\npairs.csv\n");
  EXPECT_EQ(output("ccomp f.csv --exact-ids --labels l.csv --quiet; cat l.csv"),
            "vertex,component\n=SUM(A1),=SUM(A1)\nb,=SUM(A1)\n");
  // Exact labels open, and can be guarded from then on.
  EXPECT_EQ(output("ccomp f.csv --previous l.csv --spreadsheet --labels - --quiet"),
            "vertex_guarded,component\n\"'=SUM(A1)\",\"'=SUM(A1)\"\nb,\"'=SUM(A1)\"\n");
}

TEST_F(outputs, handles_phone_numbers_and_negative_numbers_are_written_exactly) {
  write("people.csv", "source,target\n@ann,+1 (555) 010-0199\n-5,-x\n");
  const outcome written = run("ccomp people.csv --forest - --quiet");
  EXPECT_EQ(written.out, read("people.csv"));
  EXPECT_EQ(written.err, "");
}

TEST_F(outputs, convert_keeps_weights_or_asks) {
  const std::string text = "source,target,weight\n1,2,0.5\n2,3,7\n";
  for (const auto& [name, content] : std::map<std::string, std::string>{
           {"bare.txt", "1 2 0.5 1700000000\n2 3 7 1700000001\n"},
           {"named.csv", "source,target,year,score\n1,2,1999,0.5\n2,3,2000,7\n"},
           {"nx.txt", "1 2 {'weight': 0.5}\n2 3 {'weight': 7}\n"},
           {"m.mtx", "%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 0.5\n2 3 7\n"},
           {"roads.gr", "p sp 3 2\nc arcs\na 1 2 0.5\na 2 3 7\n"},
           {"mesh.graph", "3 2 1\n2 0.5\n1 0.5 3 7\n2 7\n"}}) {
    write(name, content);
    EXPECT_EQ(output("skerry-data convert " + name + " o.csv --verify --quiet; cat o.csv"), text)
        << name;
  }
  EXPECT_EQ(output("skerry-data convert o.csv o.mtx --verify --quiet; cat o.mtx"), read("m.mtx"));
  expect_failure("skerry-data convert o.csv o.npy", 1, "--no-weights");
  write("two.csv", "source,target,x,y\n1,2,3,4\n");
  expect_failure("skerry-data convert two.csv o.csv", 1, "--weight COL");
  EXPECT_EQ(output("skerry-data convert two.csv o.csv --weight y --quiet; cat o.csv"),
            "source,target,weight\n1,2,4\n");
  EXPECT_EQ(output("skerry-data convert two.csv o.csv --no-weights --quiet; cat o.csv"),
            "source,target\n1,2\n");
}

TEST_F(outputs, a_copy_of_edges_replaces_only_what_may_be_an_earlier_one) {
  write("notes.txt", "Some notes\nthat took long to write\n");
  write("day1.csv", "source,target\na,b\nc,d\n");
  expect_failure("ccomp pairs.csv --largest notes.txt", 2, "holds something else");
  expect_failure("ccomp pairs.csv --largest day1.csv", 2, "holds something else");
  expect_failure("ccomp --forest day1.csv pairs.csv", 2, "may be one of the inputs");
  expect_failure("ccomp pairs.csv --largest big.tsv", 2, "no tabs");
  EXPECT_EQ(read("day1.csv"), "source,target\na,b\nc,d\n");
}

TEST_F(outputs, rows_that_are_all_skipped_do_not_replace_labels) {
  write("l.csv", labels_of_pairs);
  write("gaps.csv", "source,target\nNA,NA\n");
  EXPECT_EQ(run("ccomp gaps.csv --missing-ids skip --labels l.csv").status, 1);
  EXPECT_EQ(read("l.csv"), labels_of_pairs);
}

}  // namespace
}  // namespace skerry::test
