// Bar charts in text.
#pragma once

#include <string>
#include <vector>

namespace skerry::app {

struct bar {
  std::string label;
  double amount = 0;
  std::string amount_text;
};

// A line for each bar, in columns. Any amount but 0 gets a mark, and a negative one has dashes.
std::vector<std::string> draw_bars(const std::vector<bar>& bars);

}  // namespace skerry::app
