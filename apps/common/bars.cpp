#include "common/bars.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace skerry::app {

std::vector<std::string> draw_bars(const std::vector<bar>& bars) {
  constexpr double longest_bar = 40;
  std::size_t label_width = 0;
  std::size_t amount_width = 0;
  double most = 0;
  for (const auto& [label, amount, amount_text] : bars) {
    label_width = std::max(label_width, label.size());
    amount_width = std::max(amount_width, amount_text.size());
    if (std::isfinite(amount)) most = std::max(most, std::abs(amount));
  }
  std::vector<std::string> lines;
  for (const auto& [label, amount, amount_text] : bars) {
    lines.push_back(fmt::format("{:>{}}  {:>{}}", label, label_width, amount_text, amount_width));
    if (amount == 0 || !std::isfinite(amount)) continue;
    const auto length = static_cast<std::size_t>(std::ceil(std::abs(amount) / most * longest_bar));
    lines.back() += "  " + std::string(length, amount < 0 ? '-' : '#');
  }
  return lines;
}

}  // namespace skerry::app
