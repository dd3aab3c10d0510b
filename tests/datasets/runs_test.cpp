#include "support/errors.hpp"

#include <datasets/runs.hpp>

#include <algorithm>
#include <cmath>
#include <map>

namespace skerry::test {
namespace {

using datasets::repeating_keys;
using datasets::repeating_letters;

constexpr std::size_t count = 300'000;

TEST(repeating_letters, repeat_with_the_probability_given) {
  for (const double probability : {0.0, 0.5, 0.9, 1.0}) {
    const auto letters = repeating_letters(cpu(3), count, probability);
    double repeats = 0;
    for (std::size_t i = 1; i < count; ++i) repeats += letters[i] == letters[i - 1] ? 1 : 0;
    const double deviation = std::sqrt(count * probability * (1 - probability));
    EXPECT_NEAR(repeats, (count - 1) * probability, 4 * deviation);
  }
  EXPECT_THAT([] { repeating_letters(cpu(1), 1, 1.5); }, is_refused("from 0 to 1"));
}

TEST(repeating_letters, use_the_alphabet_evenly) {
  std::map<int, double> counts;
  for (const int letter : repeating_letters(cpu(3), count, 0)) ++counts[letter];
  EXPECT_EQ(counts.size(), 26);
  for (int letter = 'a'; letter <= 'z'; ++letter) EXPECT_NEAR(counts[letter], count / 26.0, 500);
}

TEST(repeating_letters, depend_on_the_seed_alone) {
  const auto letters = repeating_letters(cpu(1), count, 0.5, 7);
  EXPECT_TRUE(std::ranges::equal(std::span(letters).first(100'000),
                                 repeating_letters(cpu(3), 100'000, 0.5, 7)));
  EXPECT_FALSE(std::ranges::equal(letters, repeating_letters(cpu(1), count, 0.5, 8)));
}

TEST(repeating_keys, are_sorted_with_the_mean_run_asked_for) {
  const auto keys = repeating_keys(cpu(3), count, 15.0 / 16);
  EXPECT_TRUE(std::ranges::is_sorted(keys));
  EXPECT_NEAR(keys[count - 1], count / 16.0, 600);
}

}  // namespace
}  // namespace skerry::test
