#include "histogram/samples.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

#include <charconv>
#include <numeric>
#include <sstream>

namespace skerry::test {
namespace {

template <class T>
std::vector<T> numbers_in(const std::string& text) {
  std::vector<T> numbers;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    std::from_chars(word.data(), word.data() + word.size(), numbers.emplace_back());
  }
  return numbers;
}

template <sample T>
void expect_numpys_answer(const std::map<std::string, std::string>& answer) {
  const cpu host;
  const auto values = numbers_in<T>(answer.at("values"));
  const auto counts = numbers_in<std::uint64_t>(answer.at("counts"));
  const auto range = numbers_in<double>(answer.at("range"));
  histogram<T, cpu> counter(host, answer.at("range") == "data"
                                      ? even_edges(host, values, std::ssize(counts))
                                      : even_edges<T>(std::ssize(counts), range[0], range[1]));
  counter.add(values);
  EXPECT_EQ(counter.edges(), numbers_in<double>(answer.at("edges")));
  EXPECT_EQ(counter.counts().bins, counts);
}

TEST(histogram_edges, edges_and_counts_are_numpys) {
  const std::map<std::string, decltype(&expect_numpys_answer<float>)> checks{
      {"uint8", expect_numpys_answer<std::uint8_t>},
      {"int32", expect_numpys_answer<std::int32_t>},
      {"uint32", expect_numpys_answer<std::uint32_t>},
      {"int64", expect_numpys_answer<std::int64_t>},
      {"uint64", expect_numpys_answer<std::uint64_t>},
      {"float32", expect_numpys_answer<float>},
      {"float64", expect_numpys_answer<double>}};
  const auto answers = read_table(source_path("tests/histogram/numpy_answers.tsv"));
  ASSERT_FALSE(answers.empty());
  for (const auto& answer : answers) {
    SCOPED_TRACE(answer.at("type") + " over " + answer.at("range"));
    checks.at(answer.at("type"))(answer);
  }
}

TEST(histogram_edges, impossible_ranges_are_refused) {
  EXPECT_THAT([] { even_edges<double>(0, 0, 1); }, is_refused("from 1 to 134217728 bins, not 0"));
  EXPECT_THAT([] { even_edges<double>(max_bins + 1, 0, 1); }, is_refused("not 134217729"));
  EXPECT_THAT([] { even_edges<double>(3, 2, 1); }, is_refused("from 2 to 1 is reversed"));
  EXPECT_THAT([] { even_edges<double>(3, 0, infinity); }, is_refused("not finite"));
  EXPECT_THAT([] { even_edges<double>(3, std::nan(""), 1); }, is_refused("not finite"));
  EXPECT_THAT([] { even_edges<double>(3, -1e308, 1e308); }, is_refused("too wide for 64-bit"));
  EXPECT_THAT([] { even_edges<float>(3, 0, 1e39); }, is_refused("too wide for 32-bit"));
  EXPECT_THAT([] { even_edges<float>(99, 1, 1.000001); }, is_refused("too narrow for 99 bins"));
  EXPECT_THAT([] { letter_edges(0); }, is_refused("from 1 to 26 letters"));
  EXPECT_THAT([] { letter_edges(27); }, is_refused("from 1 to 26 letters"));
}

TEST(histogram_edges, letter_groups_hold_the_letters_and_nothing_else) {
  std::vector<std::uint8_t> bytes(256);
  std::iota(bytes.begin(), bytes.end(), 0);
  for (int width = 1; width <= 26; ++width) {
    binned<std::uint64_t> expected{std::vector<std::uint64_t>(25 / width + 1), 'a', 255 - 'z'};
    for (int letter = 0; letter < 26; ++letter) ++expected.bins[letter / width];
    histogram<std::uint8_t, cpu> counter(cpu(), letter_edges(width));
    counter.add(bytes);
    EXPECT_TRUE(agree(counter.counts(), expected)) << width;
  }
}

}  // namespace
}  // namespace skerry::test
