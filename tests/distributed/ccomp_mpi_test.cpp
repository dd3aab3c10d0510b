#include "apps/ccomp_samples.hpp"
#include "distributed/launching.hpp"

#include <gmock/gmock.h>

namespace skerry::test {
namespace {

using testing::HasSubstr;

// Less what only one of the two apps reports, or what varies.
nlohmann::json answers_in(const outcome& run) {
  nlohmann::json report = run.json();
  for (const char* key : {"backend", "ms", "ranks", "rounds", "bytes_sent", "peak_memory"}) {
    report.erase(key);
  }
  return report;
}

std::string signed_as_ccomp(std::string messages) {
  constexpr std::string_view suffix = "-mpi:";
  for (std::size_t at = 0; (at = messages.find(suffix)) != std::string::npos;) {
    messages.replace(at, suffix.size(), ":");
  }
  return messages;
}

template <class B>
class ccomp_mpi : public launching_test<B> {
 protected:
  // `source` is a command whose output both apps get. Returns ccomp's outcome.
  outcome expect_as_ccomp(const std::vector<int>& rank_counts, const std::string& arguments,
                          const std::string& own_flags = "", const std::string& source = ":") {
    const std::string flags = " " + arguments + " --json --labels labels.csv --sizes sizes.csv";
    const outcome expected = this->run(source + " | ccomp --backend cpu" + flags +
                                       " && mv labels.csv labels && mv sizes.csv sizes");
    for (const int ranks : rank_counts) {
      SCOPED_TRACE(std::to_string(ranks) + " ranks: " + arguments);
      std::string script = source + " | on_ranks " + std::to_string(ranks);
      const outcome found = this->run(
          script.append(" ccomp-mpi --backend $backend ").append(own_flags).append(flags));
      EXPECT_EQ(found.status, expected.status) << found;
      EXPECT_EQ(signed_as_ccomp(found.err), expected.err);
      if (found.status != 0 || expected.status != 0) {
        EXPECT_EQ(found.out, "");
        EXPECT_EQ(this->run("test -e labels.csv || test -e sizes.csv").status, 1);
        continue;
      }
      EXPECT_EQ(answers_in(found), answers_in(expected));
      EXPECT_EQ(found.json().at("ranks"), ranks);
      EXPECT_EQ(found.json().at("backend"), B::name);
      EXPECT_EQ(this->run("cmp labels labels.csv && cmp sizes sizes.csv && rm *s.csv").status, 0);
    }
    return expected;
  }
};
TYPED_TEST_SUITE(ccomp_mpi, backends, backend_names);

TYPED_TEST(ccomp_mpi, splits_a_file_of_many_slabs_and_batches) {
  ASSERT_EQ(this->run(R"(skerry-data generate clusters:17 --ids sparse -o plain.txt --quiet &&
                         sed -e '60000a ash\t-5' -e '120000a 012\tash' plain.txt >graph.txt)")
                .status,
            0);
  const outcome run =
      this->expect_as_ccomp(this->rank_counts(), "graph.txt", "--batch 20K --threads 2");
  EXPECT_THAT(run.err, HasSubstr("graph.txt:120002: "));
}

TYPED_TEST(ccomp_mpi, labels_each_form_of_id_as_boost_does_at_several_thresholds) {
  for (const id_form form : {id_form::numbers, id_form::text, id_form::bipartite}) {
    const sample_graph graph(form, 3000, 5);
    this->write("graph.txt", graph.file());
    const int ranks = std::same_as<TypeParam, cpu> ? 2 + static_cast<int>(form) : 2;
    this->expect_as_ccomp({ranks}, "graph.txt --weight 3 --threshold 0.5,0.25 --verify",
                          "--batch 1K");
    EXPECT_THAT(read_file(this->folder.path() / "labels"),
                testing::EndsWith(graph.label_rows({0.5, 0.25})));
  }
}

TYPED_TEST(ccomp_mpi, deals_out_shards_beside_a_pipe_and_a_shared_file) {
  ASSERT_EQ(this->run(R"(skerry-data generate clusters:14 -o all.txt --quiet &&
                         head -n 9000 all.txt >large.txt && tail -n +9001 all.txt >rest.txt &&
                         split -n l/6 rest.txt part- && echo '01 2' >>part-ad && gzip part-a[a-d])")
                .status,
            0);
  const outcome run = this->expect_as_ccomp(this->rank_counts(), "part-*.gz large.txt - part-af",
                                            "--batch 1K", "cat part-ae");
  EXPECT_EQ(run.json().at("vertices"), (1 << 14) + 1);
  EXPECT_THAT(run.err, HasSubstr("part-ad.gz"));
}

TYPED_TEST(ccomp_mpi, ends_every_rank_at_the_first_bad_line) {
  ASSERT_EQ(this->run(R"(skerry-data generate clusters:16 -o good.txt --quiet &&
                         sed -e '50000a 7' -e '70000a 8' good.txt >bad.txt && gzip -k good.txt bad.txt)")
                .status,
            0);
  for (const char* files : {"bad.txt", "good.txt.gz bad.txt.gz"}) {
    const outcome run = this->expect_as_ccomp({this->rank_counts().back()}, files, "--batch 4K");
    EXPECT_TRUE(run.failed_with(1, ":50001: the second id is missing")) << run;
  }
}

using ccomp_mpi_on_cpu = ccomp_mpi<cpu>;

TEST_F(ccomp_mpi_on_cpu, has_more_ranks_than_lines) {
  write("two.txt", "5 3\n=b 3");
  EXPECT_THAT(expect_as_ccomp({4, 7}, "two.txt").err, HasSubstr("would run '=b' as a formula"));
  expect_as_ccomp({3}, "two.txt --spreadsheet");
  write("words.csv", "giver,taker\nann,bo\ncy,di\nbo,cy\n");
  EXPECT_THAT(expect_as_ccomp({2}, "words.csv").err, HasSubstr("line 1 may be a header"));
  write("none.txt", "");
  EXPECT_EQ(expect_as_ccomp({3}, "none.txt").json().at("components"), 0);
}

TEST_F(ccomp_mpi_on_cpu, cuts_a_file_inside_quotes) {
  std::string text = "source,target,note\n1,2,\"";
  for (int line = 0; line < 500; ++line) text += "8,9\n";
  write("pairs.csv", text + "\"\n\"a\nb\",2,\n");
  EXPECT_EQ(expect_as_ccomp({4}, "pairs.csv").json().at("vertices"), 3);
}

TEST_F(ccomp_mpi_on_cpu, counts_declared_vertices_and_nodes) {
  write("square.mtx", "%%MatrixMarket matrix coordinate pattern general\n900 900 2\n7 3\n800 7\n");
  write("wide.mtx", "%%MatrixMarket matrix coordinate pattern general\n4 70 2\n2 60\n4 60\n");
  write("few.txt", "3 4\n9 4\n");
  write("nodes.txt", "id\n4\n77\nash\n");
  write("counts.txt", "2 12\n");
  const std::string metis = source_path("tests/cases/isolated.graph");
  for (const std::string& arguments :
       {std::string("square.mtx wide.mtx few.txt"), std::string("few.txt --nodes nodes.txt"),
        std::string("few.txt --parameters counts.txt --zero-based"), metis}) {
    EXPECT_EQ(expect_as_ccomp({3}, arguments).status, 0);
  }
  EXPECT_TRUE(expect_as_ccomp({3}, "few.txt --vertices 8").failed_with(1, "few.txt:2: "));
  EXPECT_TRUE(expect_as_ccomp({2}, "few.txt gone.txt").failed_with(1, "gone.txt"));
}

TEST_F(ccomp_mpi_on_cpu, counts_past_2_to_the_31_vertices) {
  const std::string banner = "%%MatrixMarket matrix coordinate pattern general\n";
  write("square.mtx", banner + "2000000000 2000000000 1\n1 2000000000\n");
  write("wide.mtx", banner + "1000000000 1000000001 1\n1 1\n");
  const auto report = run("on_ranks 3 ccomp-mpi square.mtx wide.mtx --json").json();
  EXPECT_EQ(report.at("vertices"), 4'000'000'001);
  EXPECT_EQ(report.at("components"), 3'999'999'999);
}

TEST_F(ccomp_mpi_on_cpu, settles_a_generated_path_in_few_rounds) {
  expect_as_ccomp({3}, "--generate rmat:12 --seed 3 --verify", "--batch 1K");
  expect_as_ccomp({2}, "--generate path:4", "--batch 9223372036854775807");
  const auto report = run("on_ranks 4 ccomp-mpi --generate path:18 --json").json();
  EXPECT_EQ(report.at("components"), 1);
  EXPECT_THAT(report.at("rounds").get<int>(), testing::AllOf(testing::Gt(8), testing::Le(22)));
}

TEST_F(ccomp_mpi_on_cpu, writes_labels_to_standard_output_and_reports_a_failed_write) {
  write("graph.txt", "1 2\n3 4\n5 1\n");
  EXPECT_EQ(run("on_ranks 3 ccomp-mpi graph.txt --labels - --quiet").out,
            "vertex,component\n1,1\n2,1\n3,3\n4,3\n5,1\n");
  for (const std::string path : {"/dev/full", "no/such/folder.csv"}) {
    EXPECT_PRED3(std::mem_fn(&outcome::failed_with),
                 run("on_ranks 3 ccomp-mpi graph.txt --labels " + path), 1, path);
  }
}

TEST_F(ccomp_mpi_on_cpu, refuses_by_name_what_it_does_not_support) {
  for (const std::string flag : {"--algorithm hook-jump", "--forest f.csv", "--gpu-memory 1G",
                                 "--largest l.txt", "--merges m.csv", "--previous p.csv",
                                 "--repeat 2", "--why 1 2", "--strong", "--bridges b.csv"}) {
    const outcome refused = run("on_ranks 2 ccomp-mpi graph.txt " + flag);
    EXPECT_TRUE(refused.failed_with(2, flag.substr(0, flag.find(' ')) + " is not supported"))
        << refused;
  }
  EXPECT_TRUE(run("on_ranks 2 ccomp-mpi - --verify").failed_with(2, "standard input"));
  EXPECT_EQ(run("on_ranks 3 ccomp-mpi --help | grep -c -e ^Finds -e --why").out, "1\n");
}

TEST_F(ccomp_mpi_on_cpu, is_the_only_form_that_links_mpi) {
  EXPECT_THAT(run(R"sh(ldd "$(command -v ccomp-mpi)")sh").out, HasSubstr("libmpi"));
  const outcome plain = run(R"sh(ldd "$(command -v ccomp)")sh");
  EXPECT_THAT(plain.out, HasSubstr("libskerry"));
  EXPECT_THAT(plain.out, testing::Not(HasSubstr("libmpi")));
}

}  // namespace
}  // namespace skerry::test
