// Transposed stages, E x, and the flags that direct or describe the planner.
#include "apps/spmv_chain_fixture.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace skerry::test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

const arguments layouts{"tiles", "offset-lists", "power-law", "read-once"};

template <class B>
class spmv_chain_plan : public spmv_chain_fixture<B> {};
TYPED_TEST_SUITE(spmv_chain_plan, backends, backend_names);

TYPED_TEST(spmv_chain_plan, adds_the_diagonal_to_each_column_of_a_transposed_chain) {
  const std::string columns = this->folder.write("columns.txt", "1 0\n2 1\n3 0\n");
  const std::string row = this->folder.write("e.txt", "10 20 30\n");
  const outcome run = this->spmv_chain({"--transpose", "2", this->a, this->a, columns, "--diagonal",
                                        row, "-o", this->y, "--verify", "--json"});
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_THAT(this->result(), ElementsAre(7 + 10, 18 + 40, 14 + 90, 0, 9 + 20, 0));
  const json report = run.json();
  EXPECT_EQ(report["verified"], true);
  EXPECT_EQ(report["stages"][1]["rows"], 3);
  EXPECT_EQ(report["stages"][1]["cols"], 2);
  EXPECT_DOUBLE_EQ(report["norm2"].get<double>(), std::hypot(std::hypot(17, 58, 104), 29));
}

TYPED_TEST(spmv_chain_plan, reads_a_file_once_that_is_given_twice) {
  const std::string m =
      this->folder.write("m.mtx", std::string(real_banner) + "3 3 3\n1 1 2\n2 2 1\n3 3 -1\n");
  const std::filesystem::path link = this->folder.path() / "link.mtx";
  std::filesystem::create_symlink(this->a, link);
  const outcome run =
      this->spmv_chain({this->a, m, link, this->folder.write("two.txt", "1\n2\n"), "--transpose",
                        "1", "--layout", "read-once", "-o", this->y, "--json"});
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_THAT(this->result(), ElementsAre(-2, 18));
  EXPECT_THAT(run.json()["stages"][0]["layout"].get<std::string>(), StartsWith("read-once"));
}

TYPED_TEST(spmv_chain_plan, compares_every_engine) {
  const std::string columns = this->folder.write("columns.txt", "1 0\n2 1\n3 0\n");
  const outcome run =
      this->spmv_chain({this->a, this->b, this->b, this->a, columns, "--transpose", "3,4",
                        "--diagonal", this->x, "--layout", "tiles", "--compare", "--json"});
  ASSERT_EQ(run.status, 0) << run;
  arguments expected{"cpu auto", "cpu forced", "cpu csr"};
  if (!std::same_as<TypeParam, cpu>) {
    expected.insert(expected.begin(),
                    {"gpu auto", "gpu forced", "gpu csr", "gpu cusparse", "gpu cusparse-best"});
  }
  const json report = run.json();
  arguments methods;
  for (const json& trial : report["compare"]) {
    methods.push_back(trial["backend"].get<std::string>() + " " +
                      trial["method"].get<std::string>());
    EXPECT_EQ(trial["agrees"], true) << trial;
    EXPECT_TRUE(trial["ms"].is_number() && trial["layout"].is_string()) << trial;
  }
  EXPECT_THAT(methods, ElementsAreArray(expected));
  EXPECT_EQ(report["agree"], true);
}

class spmv_chain_flags : public spmv_chain_fixture<cpu> {};

TEST_F(spmv_chain_flags, takes_stages_to_transpose_as_a_list_or_one_by_one) {
  const std::string four = folder.write("four.txt", "1\n1\n1\n1\n");
  for (const arguments& command :
       {arguments{"--transpose", "1,2", b, a, four, "-o", y},
        arguments{"--transpose", "2", "--transpose", "1", b, a, four, "-o", y}}) {
    const outcome run = spmv_chain(command);
    EXPECT_THAT(run.out, HasSubstr("b.mtx transposed: 2 x 4")) << run;
    EXPECT_THAT(result(), ElementsAre(3, 0, 6));
    std::filesystem::remove(y);
  }
}

TEST_F(spmv_chain_flags, takes_one_pipe_for_two_stages) {
  const outcome run = run_script(
      R"(twice() { spmv-chain "$1" "$1" "$2" --transpose 2 -o - --quiet; }; twice <(cat "$1") "$2")",
      {a, x});
  EXPECT_THAT(run.out, testing::EndsWith("3 1\n7\n18\n14\n")) << run;
}

TEST_F(spmv_chain_flags, multiplies_as_complex_when_the_diagonal_is) {
  using complex = std::complex<double>;
  const std::string diagonal =
      folder.write("e.mtx", "%%MatrixMarket matrix coordinate complex general\n3 1 1\n2 1 0 1\n");
  const outcome run =
      spmv_chain({a, a, x, "--transpose", "2", "--diagonal", diagonal, "-o", y, "--verify"});
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_THAT(result<complex>(), ElementsAre(complex(7), complex(18, 2), complex(14)));
}

TEST_F(spmv_chain_flags, says_what_does_not_fit_and_what_would) {
  const std::string two = folder.write("two.txt", "1\n2\n");
  const std::string vast =
      folder.write("vast.mtx", std::string(real_banner) + "2000000000 2000000000 0\n");
  const std::vector<std::pair<arguments, std::string>> faults{
      {{a, a, x}, "cannot follow .* fit with --transpose 2"},
      {{a, two}, "cannot multiply .* fit with --transpose 1"},
      {{a, b, x, "--transpose", "2"},
       "b.mtx transposed .2 x 4. cannot follow .*a.mtx .2 x 3.* fit without --transpose 2"},
      {{"--generate", "contacts:100", "--transpose", "1"}, "M_invD transposed .* gamma"},
      {{a, x, "--diagonal", x}, "x.txt needs a square chain, but this one is 2 x 3"},
      {{a, a, x, "--transpose", "2", "--diagonal", two}, "two.txt .2 x 1. must be .* 3 values"},
      {{a, a, x, "--transpose", "2", "--diagonal", vast}, "vast.mtx .* one column or row"}};
  for (const auto& [command, words] : faults) {
    const outcome run = spmv_chain(command);
    EXPECT_TRUE(run.failed_with(1, "")) << run;
    EXPECT_THAT(run.err, ContainsRegex(words));
  }
}

TEST_F(spmv_chain_flags, explains_each_stage) {
  const json stage = spmv_chain({a, b, x, "--explain", "--json"}).json()["stages"][1];
  EXPECT_GE(stage["bytes"], 4 * sizeof(double));
  const std::string reason = stage["reason"];
  ASSERT_FALSE(reason.empty());
  const std::string text = spmv_chain({a, b, x, "--explain"}).out;
  EXPECT_THAT(text, ContainsRegex("stage 2: .*, moving [0-9]+ B a product"));
  EXPECT_THAT(text, HasSubstr(reason));
}

TEST_F(spmv_chain_flags, keeps_its_tables_when_quiet_and_out_of_a_piped_result) {
  const outcome quiet = spmv_chain({a, x, "--explain", "--compare", "--quiet"});
  EXPECT_THAT(quiet.out, ContainsRegex("stage 1: .*cpu +auto .* yes .*cpu +csr .* yes "));
  EXPECT_THAT(quiet.out, Not(HasSubstr("total time")));
  const outcome piped = spmv_chain({a, x, "--explain", "--compare", "-o", "-"});
  EXPECT_EQ(piped.out, "%%MatrixMarket matrix array real general\n2 1\n7\n6\n");
  EXPECT_THAT(piped.err, HasSubstr("agrees"));
}

TEST_F(spmv_chain_flags, takes_the_layout_that_it_is_given) {
  for (const std::string& layout : layouts) {
    const outcome run =
        spmv_chain({"--generate", "contacts:200", "--layout", layout, "--verify", "--json"});
    ASSERT_EQ(run.status, 0) << run;
    EXPECT_THAT(run.json()["stages"][1]["layout"].get<std::string>(), StartsWith(layout));
  }
}

TEST_F(spmv_chain_flags, verifies_the_normal_equations_of_the_corpus_in_every_layout) {
  const auto corpus = corpus_folder();
  if (!corpus) GTEST_SKIP() << "SKERRY_CORPUS is not set";
  std::vector<arguments> commands;
  for (const auto& row : read_table(*corpus / "matrices.tsv")) {
    const std::string matrix = *corpus / row.at("file");
    const std::string vector = write_vector(row.at("cols"));
    for (const std::string& layout : layouts) {
      commands.push_back(command({matrix, matrix, vector, "--transpose", "2", "--diagonal", vector,
                                  "--layout", layout, "--verify", "--repeat", "1"}));
    }
  }
  ASSERT_FALSE(commands.empty());
  const std::vector<outcome> outcomes = run_apps(commands);
  for (std::size_t i = 0; i < commands.size(); ++i) {
    EXPECT_EQ(outcomes[i].status, 0) << testing::PrintToString(commands[i]) << outcomes[i];
  }
}

}  // namespace
}  // namespace skerry::test
