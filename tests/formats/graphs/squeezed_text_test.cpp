// Text comes back from four bits a character as it was, or is declined.
#include "fetching_lines.hpp"
#include "random_lines.hpp"

namespace skerry::test {
namespace {

TEST(squeezed_text_test, keeps_each_character_of_the_alphabet_and_declines_every_other) {
  if (!squeezed_and_back("1", ' ')) GTEST_SKIP() << "this processor does not squeeze text";
  for (const char separator : {' ', '\t', ',', ';', '|', '-', '\xA7'}) {
    const std::string alphabet = std::string("0123456789\r\n-.e") + separator;
    for (int byte = 0; byte < 256; ++byte) {
      for (const std::size_t at : {0, 31, 32, 63, 64, 99}) {
        std::string text(100, '7');
        text[at] = static_cast<char>(byte);
        EXPECT_EQ(squeezed_and_back(text, separator), alphabet.find(text[at]) != std::string::npos
                                                          ? std::optional(text)
                                                          : std::nullopt);
      }
    }
  }
  const std::string pieces = random_lines(20'000, "{},{}\n");
  EXPECT_TRUE(squeezed_and_back(pieces, ',') == pieces);
  EXPECT_FALSE(squeezed_and_back(pieces + 'x', ','));
}

}  // namespace
}  // namespace skerry::test
