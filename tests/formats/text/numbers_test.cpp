#include "text/numbers.hpp"

#include "strings/digits.hpp"
#include "strings/tokens.hpp"
#include "text/chunk.hpp"

#include <gmock/gmock.h>

#include <charconv>
#include <random>

namespace skerry::detail {
namespace {

static_assert(read_digits("1234567890\t1                   ").value == 1234567890);

void expect_as_from_chars(const std::string& digits, char after) {
  const std::string text = digits + after + std::string(chunk_padding, '7');
  std::uint64_t value = 0;
  const bool fits = std::from_chars(text.data(), &text.back(), value).ec == std::errc{};
  const digit_run run = read_digits(text.data());
  EXPECT_EQ(run.length, fits && digits.size() <= 20 ? digits.size() : 0) << digits;
  EXPECT_EQ(run.value, run.length > 0 ? value : 0) << digits;
}

TEST(digits, agree_with_from_chars_at_every_length_before_every_byte) {
  std::mt19937 random(1);
  for (std::size_t length = 0; length <= 26; ++length) {
    for (int after = 0; after < 256; ++after) {
      std::string digits(length, '0');
      for (char& digit : digits) digit = char('0' + random() % 10);
      if (!is_digit(char(after))) expect_as_from_chars(digits, char(after));
    }
  }
  expect_as_from_chars("18446744073709551615", ' ');
  expect_as_from_chars("18446744073709551616", ' ');
}

TEST(decimal, is_exact_beyond_what_a_double_holds) {
  const std::pair<const char*, std::uint64_t> numbers[] = {
      {"5.0", 5},
      {"+05", 5},
      {"5.", 5},
      {"1e+05", 100000},
      {"1.5D2", 150},
      {"1200e-2", 12},
      {"0e99999999999999999999", 0},
      {"9007199254740993.0", 9007199254740993U},
      {"1.8446744073709551615e19", 18446744073709551615U},
  };
  for (const auto& [token, value] : numbers) {
    EXPECT_EQ(read_decimal(token).kind, number_kind::whole) << token;
    EXPECT_EQ(read_decimal(token).magnitude, value) << token;
  }
}

TEST(decimal, tells_why_a_token_is_not_a_whole_number) {
  for (const char* token : {"2.5", "1e-3", "1.00000000000000000001", "1e-99999999999999999999"}) {
    EXPECT_EQ(read_decimal(token).kind, number_kind::fraction) << token;
  }
  for (const char* token : {"18446744073709551616", "2e19", "1e99999999999999999999"}) {
    EXPECT_EQ(read_decimal(token).kind, number_kind::too_large) << token;
  }
  for (const char* token : {"", "-", ".", "e5", "1e", "1e+", "1,5", "5x", "1.0.0", "--1", "inf"}) {
    EXPECT_EQ(read_decimal(token).kind, number_kind::none) << token;
  }
}

TEST(quote, makes_any_bytes_short_and_safe_for_a_terminal) {
  EXPECT_EQ(quote("\x1b[2J\n\xff"), R"('\x1b[2J\n\xff')");
  EXPECT_EQ(quote("Öl"), "'Öl'");
  EXPECT_EQ(quote(std::string(5000, 'x')), "'" + std::string(60, 'x') + "...'");
}

}  // namespace
}  // namespace skerry::detail
