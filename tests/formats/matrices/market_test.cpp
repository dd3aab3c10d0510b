#include "formats/matrices/fixture.hpp"

#include <cmath>
#include <limits>
#include <map>

namespace skerry::test {
namespace {

using complex = std::complex<double>;
using table_row = std::map<std::string, std::string>;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using market_reader = matrix_file_test;

const std::string real_general = "coordinate real general";

// The listed values are those of the product with x[j] = 1 + (j mod 7) / 8.
void expect_listed_values(const std::filesystem::path& folder, const table_row& row) {
  SCOPED_TRACE(row.at("file"));
  const auto matrix = read_matrix<complex>(folder / row.at("file"));
  std::map<std::pair<index_t, index_t>, complex> summed;
  for (const auto& [i, j, value] : triples_of(matrix)) summed[{i - 1, j - 1}] += value;
  std::vector<complex> y(matrix.rows);
  double sum_abs = 0;
  for (const auto& [at, value] : summed) {
    const double x = 1 + (at.second % 7) / 8.0;
    y.at(at.first) += value * x;
    sum_abs += std::abs(value) * x;
  }
  double squares = 0;
  for (const complex item : y) squares += std::norm(item);
  EXPECT_EQ(matrix.rows, std::stoi(row.at("rows")));
  EXPECT_EQ(matrix.columns, std::stoi(row.at("cols")));
  EXPECT_EQ(summed.size(), std::stoul(row.at("nnz")));
  EXPECT_NEAR(std::sqrt(squares) / std::stod(row.at("y_norm2")), 1, 1e-12);
  EXPECT_NEAR(sum_abs / std::stod(row.at("sum_abs")), 1, 1e-11);
}

TEST_F(market_reader, gives_the_listed_outcome_of_every_case) {
  const std::map<std::string, std::string> causes{{"no_banner.mtx", "no %%MatrixMarket banner"},
                                                  {"fractional_index.mtx", "not a whole number"},
                                                  {"too_few_entries.mtx", "after 4 (line 6)"},
                                                  {"cut_mid_line.mtx", "cut short"},
                                                  {"zero_based.mtx", "start at 1"},
                                                  {"symmetric_both.mtx", "(1,2) mirrors (2,1)"},
                                                  {"array_skew_diagonal.mtx", "diagonal"},
                                                  {"decimal_comma.mtx", "decimal comma"},
                                                  {"harwell_boeing.mtx", "Harwell-Boeing"}};
  const auto cases = source_path("tests/cases");
  std::size_t refused = 0;
  for (const table_row& row : read_table(cases / "cases.tsv")) {
    if (row.at("kind") != "matrix") continue;
    if (row.at("expect") == "accept") {
      expect_listed_values(cases, row);
      continue;
    }
    ++refused;
    EXPECT_THAT([&] { read_matrix<double>(cases / row.at("file")); },
                refuses(std::stoi(row.at("line")), causes.at(row.at("file"))));
  }
  EXPECT_EQ(refused, causes.size());
}

TEST_F(market_reader, gives_the_listed_values_of_the_corpus) {
  const auto corpus = corpus_folder();
  if (!corpus) GTEST_SKIP() << "SKERRY_CORPUS is not set";
  const auto rows = read_table(*corpus / "matrices.tsv");
  ASSERT_FALSE(rows.empty());
  for (const table_row& row : rows) expect_listed_values(*corpus, row);
}

TEST_F(market_reader, reads_every_spelling_of_a_value) {
  constexpr double inf = std::numeric_limits<double>::infinity();
  const std::map<std::string, double> spellings{
      {"+1.5", 1.5}, {"1.5D+02", 150}, {"-.5d0", -0.5}, {"5.", 5},           {"1E3", 1000},
      {"007", 7},    {"+Inf", inf},    {"2 % note", 2}, {"-Infinity", -inf}, {"5e-324", 5e-324}};
  for (const auto& [text, value] : spellings) {
    EXPECT_THAT(values(market(real_general, "1 1 1\n+1 1.0 " + text)), ElementsAre(value)) << text;
  }
  EXPECT_THAT(values(market(real_general, "1 1 1\n1 1 NaN\n")), ElementsAre(testing::IsNan()));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(market_reader, accepts_no_part_of_a_token) {
  for (const std::string text :
       {"1.5x", "1e", "0x10", "+-1", "1.2.3", "--1", "1_000", "NA", "2i"}) {
    EXPECT_THAT([&] { entries(market(real_general, "2 2 2\n1 1 " + text + "\n2 2 1\n")); },
                refuses(3, "'" + text + "' is not a number"));
  }
  EXPECT_THAT([&] { entries(market(real_general, "2 2 1\n1 2-1\n")); }, refuses(3, "'2-1'"));
  EXPECT_THAT([&] { entries<complex>(market("coordinate complex general", "2 2 1\n1 2 3-4\n")); },
              refuses(3, "'3-4'"));
}

TEST_F(market_reader, names_the_fault_of_an_entry) {
  const std::map<std::string, std::string> causes{{"3 1 1\n", "past the 2 rows"},
                                                  {"1 4 1\n", "past the 3 columns"},
                                                  {"1 4294967297 1\n", "past the 3 columns"},
                                                  {"1e30 1 1\n", "past the 2 rows"},
                                                  {"-1 1 1\n", "start at 1"},
                                                  {"1,1,1\n", "separate numbers by spaces"},
                                                  {"1\n", "no column index"},
                                                  {"1 1 2 3\n", "complex"},
                                                  {"1 1 1e999\n", "too large for f64"},
                                                  {"1 1 1.5e-", "cut short"}};
  for (const auto& fault : causes) {
    EXPECT_THAT([&] { entries(market(real_general, "2 3 1\n" + fault.first)); },
                refuses(3, fault.second));
  }
  EXPECT_THAT([&] { entries(market(real_general, "2 3 1\n1 1 1\n\n% more\n2 2 2\n")); },
              refuses(6, "promises 1 entry"));
}

TEST_F(market_reader, names_the_fault_of_a_header) {
  const std::vector<std::tuple<std::string, int, std::string>> faults{
      {"", 0, "empty"},
      {market("coordinate real", "1 1 0\n"), 1, "symmetry is missing"},
      {market("coordinate quaternion general", "1 1 0\n"), 1, "'quaternion'"},
      {market("array pattern general", "1 1\n"), 1, "pattern"},
      {"%%MatrixMarket\u00a0matrix array real general\n1 1\n1\n", 1, "\\xa0matrix"},
      {market(real_general, "% nothing\n"), 2, "before its size line"},
      {market(real_general, "2 -2 1\n"), 2, "'-2' is not a count"},
      {market("array real general", "2 1 2\n1\n2\n"), 2, "needs rows and columns"},
      {market("coordinate real symmetric", "2 3 0\n"), 2, "square"}};
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { entries(std::get<0>(fault)); },
                refuses(std::get<1>(fault), std::get<2>(fault)));
  }
}

TEST_F(market_reader, allocates_nothing_for_a_declared_count) {
  EXPECT_THAT([&] { entries(market(real_general, "2 2 1000000000000000\n1 1 1\n")); },
              refuses(2, "ends after 1"));
  EXPECT_THAT([&] { entries(market("array real symmetric", "2000000000 2000000000\n1\n")); },
              refuses(2, "ends after 1"));
  EXPECT_THAT([&] { entries(market(real_general, "1000000000000 2 1\n1 1 1\n")); },
              refuses(2, "2^31 - 1"));
}

TEST_F(market_reader, keeps_to_the_range_of_its_precision) {
  const std::string text = market(real_general, "1 2 2\n1 1 -1e-60\n1 2 1e39\n");
  EXPECT_THAT(values(text), ElementsAre(-1e-60, 1e39));
  EXPECT_THAT([&] { values<float>(text); }, refuses(4, "'1e39' is too large for f32"));
  EXPECT_THAT(values<float>(market(real_general, "1 1 1\n1 1 1D-60\n")), ElementsAre(0));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("3: 1 value too small")));
}

TEST_F(market_reader, reports_each_reinterpretation_once_with_a_count) {
  EXPECT_THAT(values(market("coordinate integer general", "1 3 3\n1 1 1\n1 2 .5\n1 3 2.5\n")),
              ElementsAre(1, 0.5, 2.5));
  EXPECT_THAT(values(market("coordinate pattern general", "1 2 2\n1 1 7\n1 2 8\n")),
              ElementsAre(1, 1));
  EXPECT_THAT(values<complex>(market("coordinate complex hermitian", "1 1 1\n1 1 7 1\n")),
              ElementsAre(complex(7, 1)));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("4: the banner says integer; kept 2 values"),
                                    HasSubstr("3: the banner says pattern; ignored 2 values"),
                                    HasSubstr("3: the banner says hermitian; kept 1 diagonal")));
}

TEST_F(market_reader, finds_the_banner_among_comments_and_before_other_words) {
  EXPECT_THAT(values("\n% MatrixMarket file\n%% MatrixMarket matrix array real general v2\n1 1\n7"),
              ElementsAre(7));
  EXPECT_THAT(warnings, ElementsAre("3: ignored 'v2' at the end of the banner"));
}

TEST_F(market_reader, tells_a_commented_size_line_from_a_comment_of_numbers) {
  using entry = triple<double>;
  EXPECT_THAT(entries(market(real_general, "% 2020 1 2\n2 2 1\n2 1 5\n")),
              ElementsAre(entry(2, 1, 5)));
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_THAT(entries(market(real_general, "% 3 3 2\n1 1 1\n3 2 5\n")),
              ElementsAre(entry(1, 1, 1), entry(3, 2, 5)));
  EXPECT_THAT(warnings, ElementsAre("2: the size line is inside a comment"));
}

TEST_F(market_reader, mirrors_entries_of_either_triangle) {
  EXPECT_THAT(values(market("coordinate real skew-symmetric", "3 3 3\n1 2 5\n3 1 7\n3 1 1\n")),
              ElementsAre(0, -5, 8, 5, 0, 0, -8, 0, 0));
  EXPECT_THAT(values<complex>(market("array complex hermitian", "2 2\n1 0\n2 3\n4 0\n")),
              ElementsAre(complex(1, 0), complex(2, 3), complex(2, -3), complex(4, 0)));
  EXPECT_THAT(values(market("array real skew-symmetric", "1 1\n")), ElementsAre(0));
}

TEST_F(market_reader, reports_a_broken_symmetry_before_any_later_fault) {
  EXPECT_THAT(
      [&] { entries(market("coordinate real symmetric", "3 3 4\n2 1 1\n%\n\n1 2 1\n3 3 x\n")); },
      refuses(6, "mirrors"));
  EXPECT_THAT([&] { entries(market("coordinate real skew-symmetric", "2 2 2\n1 1 0\n2 2 3\n")); },
              refuses(4, "diagonal"));
}

TEST_F(market_reader, drops_no_imaginary_part) {
  EXPECT_THAT([&] { entries(market("coordinate complex general", "1 1 1\n1 1 2 3\n")); },
              refuses(0, "complex"));
}

}  // namespace
}  // namespace skerry::test
