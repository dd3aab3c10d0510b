// Every value of a file gets the bits that `std::from_chars` gives it, whichever path reads its
// line.
#include <skerry/formats/matrices.hpp>

#include "support/files.hpp"

#include <gtest/gtest.h>

#include <charconv>
#include <cmath>
#include <random>

namespace skerry::test {
namespace {

template <class Real>
void expect_bits(const std::vector<std::string>& texts) {
  std::string file = "%%MatrixMarket matrix coordinate real general\n1000000 1000000 " +
                     std::to_string(texts.size()) + "\n";
  for (std::size_t i = 0; i < texts.size(); ++i) {
    file += std::to_string(i + 1) + (i % 7 == 0 ? "\t" : " ") + std::to_string(i % 1234 + 1) + " " +
            texts[i] + (i % 5 == 0 ? "\r\n" : "\n");
  }
  const scratch_folder folder;
  const auto matrix = read_matrix<Real>(folder.write("a.mtx", file));
  ASSERT_EQ(matrix.values.size(), texts.size());
  for (std::size_t i = 0; i < texts.size(); ++i) {
    Real expected = 0;  // Which is also what a value that is too small becomes.
    std::from_chars(texts[i].data(), texts[i].data() + texts[i].size(), expected);
    ASSERT_EQ(matrix.values[i], expected) << texts[i];
    ASSERT_EQ(std::signbit(matrix.values[i]), texts[i].front() == '-') << texts[i];
    ASSERT_EQ(std::pair(matrix.row_indices[i], matrix.column_indices[i]),
              std::pair(int(i), int(i % 1234)));
  }
}

// Numbers within a digit of the middle between two neighbours are the hard ones to round.
template <class Real>
std::vector<std::string> near_halfway(int least_exponent, int exponents) {
  std::mt19937_64 random(1);
  std::vector<std::string> texts(200'000, std::string(40, ' '));
  for (std::string& text : texts) {
    const Real value = std::ldexp(std::uniform_real_distribution<Real>(-1, 1)(random),
                                  least_exponent + int(random() % exponents));
    const long double halfway =
        (static_cast<long double>(value) + std::nextafter(value, Real(0))) / 2;
    const int digits = random() % 2 == 0 ? 19 : int(1 + random() % 22);
    text.resize(std::to_chars(text.data(), text.data() + text.size(), halfway,
                              std::chars_format::general, digits)
                    .ptr -
                text.data());
  }
  return texts;
}

TEST(rounding, is_right_near_halfway) {
  expect_bits<double>(near_halfway<double>(-170, 450));
  expect_bits<float>(near_halfway<float>(-135, 262));
}

TEST(rounding, is_right_for_digits_of_any_length_around_the_point) {
  std::mt19937_64 random(2);
  const auto digits = [&](std::size_t count) {
    std::string text(count, '0');
    for (std::size_t i = random() % (count + 1); i < count; ++i)
      text[i] = char('0' + random() % 10);
    return text;
  };
  std::vector<std::string> texts(200'000);
  for (std::string& text : texts) {
    text = (random() % 2 == 0 ? "-" : "") + digits(1 + random() % 24);
    if (random() % 4 != 0) text += "." + digits(random() % 36);
    if (random() % 2 == 0)
      text += std::array{"e", "E-", "e+"}[random() % 3] + digits(random() % 2) + digits(1);
  }
  expect_bits<double>(texts);
}

}  // namespace
}  // namespace skerry::test
