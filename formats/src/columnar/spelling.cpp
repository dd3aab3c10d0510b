#include "columnar/spelling.hpp"

#include "strings/tokens.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstring>
#include <locale>
#include <numeric>
#include <ranges>

namespace skerry::detail {
namespace {

constexpr std::string_view hex_digits = "0123456789abcdef";
constexpr std::string_view hex_mark = "\\x";
constexpr int uuid_bytes = 16;

// Enough for the widest decimal, with the lowest word first.
using wide_number = std::array<std::uint32_t, 8>;

void multiply_add(wide_number& number, std::uint64_t factor, std::uint64_t carry) {
  for (std::uint32_t& word : number) {
    carry += word * factor;
    word = static_cast<std::uint32_t>(carry);
    carry >>= 32;
  }
}

void negate(wide_number& number) {
  for (std::uint32_t& word : number) word = ~word;
  multiply_add(number, 1, 1);
}

template <class Real>
std::string spell_any_real(Real value) {
  constexpr Real first_gap = Real{2} / std::numeric_limits<Real>::epsilon();
  if (!std::isfinite(value))
    return std::isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity";
  const bool has_gaps = std::abs(value) >= first_gap;
  if (!has_gaps && value == std::trunc(value)) return fmt::format_int(std::int64_t(value)).str();
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.begin(), text.end(), value,
                        has_gaps ? std::chars_format::scientific : std::chars_format::general)
              .ptr};
}

constexpr bool follows_hyphen(std::size_t uuid_byte) {
  return uuid_byte >= 4 && uuid_byte <= 10 && uuid_byte % 2 == 0;
}

bool is_plain_text(std::string_view bytes) {
  return std::ranges::none_of(bytes, [](unsigned char byte) { return byte < ' '; }) &&
         !bytes.starts_with(hex_mark) && is_utf8(bytes);
}

}  // namespace

std::string spell_real(double value) { return spell_any_real(value); }
std::string spell_real(float value) { return spell_any_real(value); }

std::string spell_decimal(std::string_view bytes, int scale) {
  const bool is_negative = (bytes.back() & 0x80) != 0;
  wide_number number;
  number.fill(is_negative ? ~0U : 0U);
  std::memcpy(number.data(), bytes.data(), std::min(bytes.size(), sizeof(number)));
  if (is_negative) negate(number);
  // It is made from its last digit to its first.
  std::string text(std::clamp(-scale, 0, 76), '0');
  for (int digits = 0; number != wide_number{} || digits <= std::clamp(scale, 0, 76); ++digits) {
    if (digits == scale && scale > 0) text += '.';
    std::uint64_t rest = 0;
    for (std::uint32_t& word : std::views::reverse(number)) {
      rest = rest << 32 | word;
      word = static_cast<std::uint32_t>(rest / 10);
      rest %= 10;
    }
    text += static_cast<char>('0' + rest);
  }
  if (is_negative) text += '-';
  return {text.rbegin(), text.rend()};
}

bool append_decimal(std::string_view text, const column_type& type, std::string& bytes) {
  std::string digits(text.substr(text.starts_with('-') ? 1 : 0));
  const bool is_whole = std::erase(digits, '.') == 0;
  if (is_whole) digits.append(std::max(type.scale, 0), '0');
  if (!is_digits(digits) || std::ssize(digits) - (digits[0] == '0' ? 1 : 0) > type.precision)
    return false;
  wide_number number{};
  for (const char digit : digits) multiply_add(number, 10, digit - '0');
  if (text.starts_with('-')) negate(number);
  const std::string_view value(reinterpret_cast<const char*>(number.data()), type.bytes);
  bytes += value;
  const std::string spelled = spell_decimal(value, type.scale);
  return text == (is_whole ? spelled.substr(0, spelled.find('.')) : spelled);
}

std::string spell_time(std::int64_t count, std::string_view format) {
  namespace chrono = std::chrono;
  const int digits = format[2] == 'D' ? 0 : 3 * int(std::string_view("smun").find(format[2]));
  const auto per_second = static_cast<std::int64_t>(std::pow(10, digits));
  const std::int64_t per_day = format == "tdD" ? 1 : 86400 * per_second;
  const auto fraction = [&](std::int64_t ticks) {
    // With no zeros at its end, a time is spelled alike in every unit.
    const std::string text = fmt::format(".{:0{}}", std::abs(ticks % per_second), digits);
    return text.substr(0, text.find_last_not_of(".0") + 1);
  };
  if (format[1] == 'D') {
    return fmt::format("{}PT{}{}S", count < 0 ? "-" : "", std::abs(count / per_second),
                       fraction(count));
  }
  const std::int64_t ticks = (count % per_day + per_day) % per_day;
  const std::int64_t days = count / per_day - (count % per_day < 0 ? 1 : 0);
  // The calendar repeats every 400 years, and the standard one has only 32,767.
  constexpr std::int64_t days_per_cycle = 146097;
  const chrono::year_month_day day{chrono::sys_days(chrono::days(days % days_per_cycle))};
  const std::string date =
      fmt::format("{:04}-{:02}-{:02}", int(day.year()) + days / days_per_cycle * 400,
                  unsigned(day.month()), unsigned(day.day()));
  const std::int64_t seconds = ticks / per_second;
  const std::string time = fmt::format("{:02}:{:02}:{:02}{}", seconds / 3600, seconds / 60 % 60,
                                       seconds % 60, fraction(ticks));
  if (format[1] != 's') return format[1] == 'd' ? date : time;
  return date + ' ' + time + (format.ends_with(':') ? "" : "Z");
}

void spell_bytes(std::string_view bytes, const column_type& type, std::string& text) {
  if (type.bytes == 0 && is_plain_text(bytes)) {
    text = bytes;
    return;
  }
  text = type.bytes == uuid_bytes ? "" : hex_mark;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (type.bytes == uuid_bytes && follows_hyphen(i)) text += '-';
    text += hex_digits[bytes[i] >> 4 & 0xF];
    text += hex_digits[bytes[i] & 0xF];
  }
}

bool append_bytes(std::string_view text, const column_type& type, std::string& bytes) {
  if (type.bytes == 0 && is_plain_text(text)) {
    bytes += text;
    return true;
  }
  const std::size_t start = bytes.size();
  if (type.bytes != uuid_bytes && !text.starts_with(hex_mark)) return false;
  for (std::size_t at = type.bytes == uuid_bytes ? 0 : hex_mark.size(); at < text.size(); at += 2) {
    if (type.bytes == uuid_bytes && follows_hyphen(bytes.size() - start) && text[at++] != '-')
      return false;
    if (at + 2 > text.size()) return false;
    const std::size_t high = hex_digits.find(text[at]);
    const std::size_t low = hex_digits.find(text[at + 1]);
    if (std::max(high, low) >= hex_digits.size()) return false;
    bytes += static_cast<char>(high << 4 | low);
  }
  const std::string_view value = std::string_view(bytes).substr(start);
  return type.bytes == 0 ? !is_plain_text(value) : std::ssize(value) == type.bytes;
}

bool is_utf8(std::string_view text) {
  if ((std::reduce(text.begin(), text.end(), char{}, std::bit_or<char>()) & 0x80) == 0) return true;
  using decoder = std::codecvt<char16_t, char8_t, std::mbstate_t>;
  std::mbstate_t state{};
  const auto* const first = reinterpret_cast<const char8_t*>(text.data());
  return std::use_facet<decoder>(std::locale::classic())
             .length(state, first, first + text.size(), text.size()) == std::ssize(text);
}

std::string json_value(std::string_view text, bool is_bare) {
  if (!is_bare || text.ends_with("Infinity")) return json_string(text);
  return std::string(text == "NaN" ? "null" : text);
}

std::string json_string(std::string_view text) {
  std::string json(1, '"');
  json.reserve(text.size() + 2);
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < ' ') {
      json += fmt::format("\\u{:04x}", int{c});
    } else {
      if (c == '"' || c == '\\') json += '\\';
      json += c;
    }
  }
  return json += '"';
}

}  // namespace skerry::detail
