// Charts as SVG documents that stand alone.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace skerry::detail {

struct tick {
  // From 0 at the start of the axis to 1 at its end.
  double place = 0;
  std::string text;
};

struct axis {
  std::string title;
  std::vector<tick> ticks;
};

// A few round numbers along an axis that runs from `low` to a greater `high`.
std::vector<tick> round_ticks(double low, double high, bool whole_numbers = false);

struct bar_chart {
  std::string title;
  axis across;
  std::string height_title;
  // The bars are equally wide. Of several too thin to see, the tallest stands for all.
  std::vector<double> heights;
};

// Both are at least 1.
struct count_point {
  std::int64_t across = 1;
  std::int64_t up = 1;
};

// Points on logarithmic axes, which start at 1.
struct log_log_chart {
  std::string title;
  std::string across_title;
  std::string up_title;
  std::vector<count_point> points;
};

// The text may be any bytes.
std::string as_svg(const bar_chart& chart);
std::string as_svg(const log_log_chart& chart);

}  // namespace skerry::detail
