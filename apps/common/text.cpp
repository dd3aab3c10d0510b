#include "common/text.hpp"

#include <fmt/core.h>

#include <array>
#include <span>

namespace skerry::app {
namespace {

// About three digits, in the largest of `units` that fits; each is 1,000 of the one before.
std::string scaled(double value, std::span<const std::string_view> units) {
  for (; value >= 999.5 && units.size() > 1; units = units.subspan(1)) value /= 1000;
  const int decimals = value < 9.995 ? 2 : value < 99.95 ? 1 : 0;
  return fmt::format("{:.{}f} {}", value, decimals, units.front());
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    // U+0080 to U+009F are control characters too.
    if (byte == 0xC2 && i + 1 < text.size() && (text[i + 1] & 0xE0) == 0x80) {
      result += fmt::format("\\xc2\\x{:02x}", static_cast<unsigned char>(text[++i]));
    } else if (byte < ' ' || byte == 0x7F) {
      result += fmt::format("\\x{:02x}", byte);
    } else {
      result += text[i];
    }
  }
  return result;
}

std::string duration_text(double milliseconds) {
  constexpr std::array<std::string_view, 3> units{"us", "ms", "s"};
  return scaled(milliseconds * 1000, units);
}

std::string bytes_text(std::uint64_t bytes) {
  constexpr std::array<std::string_view, 4> units{"kB", "MB", "GB", "TB"};
  if (bytes < 1000) return fmt::format("{} B", bytes);
  return scaled(static_cast<double>(bytes) / 1000, units);
}

}  // namespace skerry::app
