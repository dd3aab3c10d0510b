#include "apps/spmv_chain_fixture.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace skerry::test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

template <class B>
class spmv_chain_test : public spmv_chain_fixture<B> {
 protected:
  // The listed norms are those of the product with the vector of `write_vector`.
  void expect_listed_norms(const std::filesystem::path& table) {
    auto rows = read_table(table);
    std::erase_if(rows, [](const auto& row) { return row.at("y_norm2") == "-"; });
    ASSERT_FALSE(rows.empty());
    std::vector<arguments> commands;
    commands.reserve(rows.size());
    for (const auto& row : rows) {
      commands.push_back(
          this->command({table.parent_path() / row.at("file"), this->write_vector(row.at("cols")),
                         "--verify", "--json", "--repeat", "1"}));
    }
    const std::vector<outcome> outcomes = run_apps(commands);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      SCOPED_TRACE(rows[i].at("file"));
      ASSERT_EQ(outcomes[i].status, 0) << outcomes[i];
      const json report = outcomes[i].json();
      EXPECT_EQ(report["verified"], true);
      EXPECT_EQ(report["rows"], std::stoi(rows[i].at("rows")));
      EXPECT_EQ(report["stages"][0]["nnz"], std::stoi(rows[i].at("nnz")));
      EXPECT_NEAR(report["norm2"].get<double>() / std::stod(rows[i].at("y_norm2")), 1, 1e-12);
    }
  }
};
TYPED_TEST_SUITE(spmv_chain_test, backends, backend_names);

TYPED_TEST(spmv_chain_test, applies_the_first_file_first_and_reports_in_json) {
  const outcome run = this->spmv_chain({this->a, this->b, this->x, "-o", this->y, "--json"});
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_THAT(this->result(), ElementsAre(13, 14, -6, 0));
  const json report = run.json();
  EXPECT_EQ(report["backend"], TypeParam::name);
  EXPECT_EQ(report["rows"], 4);
  EXPECT_DOUBLE_EQ(report["norm2"].get<double>(), std::sqrt(401));
  EXPECT_EQ(report["stages"][0]["cols"], 3);
  EXPECT_EQ(report["stages"][1]["nnz"], 4);
  EXPECT_TRUE(report["stages"][1].at("layout").is_string());
  for (const char* key : {"read", "plan", "apply", "mean"}) {
    EXPECT_TRUE(report["ms"].at(key).is_number());
  }
}

TYPED_TEST(spmv_chain_test, gives_the_listed_values_of_the_cases) {
  this->expect_listed_norms(source_path("tests/cases/cases.tsv"));
}

TYPED_TEST(spmv_chain_test, refuses_the_listed_cases_on_their_lines) {
  auto rows = read_table(source_path("tests/cases/cases.tsv"));
  std::erase_if(rows, [](const auto& row) {
    return row.at("kind") != "matrix" || row.at("expect") != "refuse";
  });
  ASSERT_FALSE(rows.empty());
  std::vector<arguments> commands;
  commands.reserve(rows.size());
  for (const auto& row : rows)
    commands.push_back(this->command({source_path("tests/cases") / row.at("file"), this->x}));
  const std::vector<outcome> outcomes = run_apps(commands);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    EXPECT_TRUE(outcomes[i].failed_with(1, rows[i].at("file") + ":" + rows[i].at("line") + ": "))
        << outcomes[i];
  }
}

TYPED_TEST(spmv_chain_test, gives_the_listed_values_of_the_corpus) {
  const auto corpus = corpus_folder();
  if (!corpus) GTEST_SKIP() << "SKERRY_CORPUS is not set";
  this->expect_listed_norms(*corpus / "matrices.tsv");
}

TYPED_TEST(spmv_chain_test, gives_a_result_for_each_column_of_x) {
  const std::string columns = this->folder.write("columns.txt", "1 0 1\n2 1 1\n3 0 1\n");
  this->y = this->folder.path() / "y.npy";
  const outcome run = this->spmv_chain({this->a, columns, "-o", this->y, "--verify"});
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_THAT(this->result(), ElementsAre(7, 6, 0, 3, 3, 3));
}

TYPED_TEST(spmv_chain_test, multiplies_as_complex_when_any_input_is) {
  using complex = std::complex<float>;
  const std::string row = this->folder.write(
      "row.mtx", "%%MatrixMarket matrix coordinate complex general\n1 3 2\n1 1 0 1\n1 2 2 -1\n");
  const outcome run = this->spmv_chain({this->a, row, "-o", this->y, "--precision", "f32"});
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_THAT(run.out, HasSubstr("complex f32"));
  EXPECT_THAT(this->template result<complex>(), ElementsAre(complex(0, 1), complex(6, -3)));
}

TYPED_TEST(spmv_chain_test, verifies_generated_chains_on_every_engine_and_precision) {
  arguments engines{"auto", "csr"};
  if (!std::same_as<TypeParam, cpu>) engines.emplace_back("cusparse");
  std::vector<arguments> commands;
  for (const std::string& engine : engines) {
    for (const auto& [spec, precision] : {std::pair("contacts:200", "f64"), {"rmat:9", "f32"}}) {
      commands.push_back(this->command({"--generate", spec, "--engine", engine, "--precision",
                                        precision, "--verify", "--json", "--repeat", "2"}));
    }
  }
  for (const outcome& run : run_apps(commands)) {
    ASSERT_EQ(run.status, 0) << run;
    EXPECT_EQ(run.json()["verified"], true);
  }
}

TYPED_TEST(spmv_chain_test, takes_empty_shapes) {
  const std::string none = this->folder.write("none.mtx", std::string(real_banner) + "0 3 0\n");
  const std::string back = this->folder.write("back.mtx", std::string(real_banner) + "2 0 0\n");
  const outcome run = this->spmv_chain({none, back, this->x, "-o", this->y, "--verify"});
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_THAT(this->result(), ElementsAre(0, 0));
}

class spmv_chain_app : public testing::Test, protected small_chain {};

TEST_F(spmv_chain_app, prints_a_summary_unless_quiet) {
  const outcome run = run_app({"spmv-chain", a, x});
  EXPECT_THAT(run.out, ContainsRegex("a.mtx: 2 x 3, 3 nonzeros.* 7, 6\n.*median of 9.*cpu"));
  EXPECT_EQ(run_app({"spmv-chain", a, x, "--quiet"}).out, "");
}

TEST_F(spmv_chain_app, works_in_a_pipeline) {
  const outcome run = run_script(
      R"(gzip < "$1" | spmv-chain - <(cat "$3") -o - | spmv-chain "$2" - -o - --quiet)", {a, b, x});
  EXPECT_EQ(run.out, "%%MatrixMarket matrix array real general\n4 1\n13\n14\n-6\n0\n") << run;
}

TEST_F(spmv_chain_app, has_a_norm_where_the_squares_overflow) {
  const std::string huge = folder.write("huge.txt", "3e300\n0\n0\n");
  EXPECT_DOUBLE_EQ(run_app({"spmv-chain", a, huge, "--json"}).json()["norm2"].get<double>(), 3e300);
}

TEST_F(spmv_chain_app, warns_of_a_result_that_is_not_finite) {
  const outcome run = run_app({"spmv-chain", a, folder.write("nan", "nan\n1\n1\n"), "--verify"});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.err, HasSubstr("1 value that is infinite or NaN"));
}

TEST_F(spmv_chain_app, names_both_files_and_shapes_of_a_mismatch) {
  for (const auto& [run, words] :
       {std::pair(run_app({"spmv-chain", a, a, x}), "a.mtx .2 x 3. cannot follow .*a.mtx .2 x 3."),
        {run_app({"spmv-chain", b, x}), "b.mtx .4 x 2. cannot multiply .*x.txt .3 x 1."}}) {
    EXPECT_TRUE(run.failed_with(1, "cannot")) << run;
    EXPECT_THAT(run.err, ContainsRegex(words));
  }
}

TEST_F(spmv_chain_app, keeps_the_older_output_when_it_fails) {
  y = folder.write("y.mtx", "older");
  const outcome run =
      run_app({"spmv-chain", source_path("tests/cases/zero_based.mtx"), x, "-o", y});
  EXPECT_TRUE(run.failed_with(1, "zero_based.mtx:4: row index")) << run;
  EXPECT_EQ(run_script(R"(spmv-chain "$1" "$2" -o "$3" >/dev/full)", {a, x, y}).status, 1);
  EXPECT_EQ(read_file(y), "older");
  EXPECT_TRUE(run_app({"spmv-chain", a, x, "-o", "/dev/full"}).failed_with(1, "No space"));
}

TEST_F(spmv_chain_app, refuses_vectors_that_fit_no_memory) {
  const std::string wide = folder.write("wide.mtx", std::string(real_banner) + "3 2000000000 0\n");
  const std::string tall = folder.write("tall.mtx", std::string(real_banner) + "2000000000 3 0\n");
  const std::string square =
      folder.write("square.mtx", std::string(real_banner) + "2000000000 2000000000 0\n");
  EXPECT_TRUE(run_app({"spmv-chain", wide, square}).failed_with(4, "square.mtx"));
  EXPECT_TRUE(run_app({"spmv-chain", tall, tall}).failed_with(1, "cannot multiply"));
}

TEST_F(spmv_chain_app, refuses_wrong_usage) {
  const std::vector<std::pair<arguments, std::string>> faults{
      {{a}, "then a vector"},
      {{a, x, "--generate", "rmat:4"}, "not both"},
      {{"--generate", "contacts:1"}, "contacts:N"},
      {{a, x, "--engine", "cusparse", "--backend", "cpu"}, "cusparse"},
      {{a, x, "--repeat", "0"}, "--repeat"},
      {{a, x, "-o", x}, "replace an input"},
      {{a, x, "--transpose", "2"}, "the chain has 1 matrix"},
      {{"--generate", "contacts:8", "--transpose", "1,3"}, "the chain has 2 matrices"},
      {{a, x, "--transpose", "0"}, "counted from 1"},
      {{a, x, "--transpose", "1st"}, "not '1st'"},
      {{a, x, "--layout", "tiles", "--engine", "csr"}, "--engine auto"},
      {{a, x, "--diagonal", b, "-o", b}, "replace an input"},
      {{a, "-", "--diagonal", "-"}, "only once"},
      {{"-", "-"}, "only once"}};
  for (auto [command, words] : faults) {
    command.insert(command.begin(), "spmv-chain");
    const outcome run = run_app(command);
    EXPECT_TRUE(run.failed_with(2, words)) << run;
  }
}

TEST(spmv_chain_verify, does_not_pass_an_overflow) {
  const scratch_folder folder;
  const std::string big = folder.write("big.mtx", std::string(real_banner) + "1 1 1\n1 1 1e30\n");
  const std::string x = folder.write("x.txt", "1\n");
  const outcome narrow =
      run_app({"spmv-chain", big, big, x, "--verify", "--quiet", "--precision", "f32"});
  EXPECT_EQ(narrow.status, 3);
  EXPECT_THAT(narrow.err, testing::HasSubstr("1e+60: the product overflows"));
  EXPECT_EQ(run_app({"spmv-chain", big, big, x, "--verify"}).status, 0);
}

TEST(spmv_chain_verify, passes_an_underflow_only_where_it_does_no_harm) {
  const scratch_folder folder;
  const auto matrix = [&](const std::string& value) -> std::string {
    return folder.write(value + ".mtx", real_banner + ("1 1 1\n1 1 " + value + "\n"));
  };
  const std::string tiny = matrix("1e-30");
  const std::string big = matrix("1e30");
  const outcome lost =
      run_app({"spmv-chain", tiny, tiny, big, big, "ones", "--verify", "--precision", "f32"});
  EXPECT_EQ(lost.status, 3);
  EXPECT_THAT(lost.err, testing::HasSubstr("y(1,1) is 0, but long double gives 1"));
  EXPECT_EQ(run_app({"spmv-chain", tiny, tiny, big, big, "ones", "--verify"}).status, 0);
  // 0 is the nearest float to 1e-60.
  EXPECT_EQ(run_app({"spmv-chain", tiny, tiny, "ones", "--verify", "--precision", "f32"}).status,
            0);
}

}  // namespace
}  // namespace skerry::test
