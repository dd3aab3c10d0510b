#include <skerry/formats/detail/plot.hpp>

#include "strings/tokens.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

namespace skerry::detail {
namespace {

// In pixels: the page, and the area of the data within it.
constexpr int page_width = 900;
constexpr int page_height = 480;
constexpr double left = 120;
constexpr double top = 56;
constexpr double area_width = 720;
constexpr double area_height = 356;
constexpr double bottom = top + area_height;

// XML must be valid UTF-8, with no control characters.
std::string as_xml(const std::string& text) {
  std::string xml;
  for (const char c : escaped(text)) {
    xml += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string(1, c);
  }
  return xml;
}

std::string label(double x, double y, std::string_view style, const std::string& text) {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", x, y, style, as_xml(text));
}

double x_at(double place) { return left + place * area_width; }
double y_at(double place) { return bottom - place * area_height; }

// The page around `marks`.
std::string frame(const std::string& title, const axis& across, const axis& up,
                  const std::string& marks) {
  std::string svg = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "role='img' font-family='sans-serif' font-size='12' fill='#222' text-anchor='middle'>\n"
      "<title>{2}</title>\n<rect width='{0}' height='{1}' fill='white'/>\n",
      page_width, page_height, as_xml(title));
  svg += label(x_at(0.5), top - 24, "font-size='16'", title);
  svg += label(x_at(0.5), bottom + 48, "font-size='13'", across.title);
  svg += label(-y_at(0.5), 22, "font-size='13' transform='rotate(-90)'", up.title);
  for (const auto& [place, text] : up.ticks) {
    svg += fmt::format("<path d='M{} {:.1f}h{}' stroke='#ddd'/>\n", left, y_at(place), area_width);
    svg += label(left - 8, y_at(place) + 4, "text-anchor='end'", text);
  }
  svg += marks;
  for (const auto& [place, text] : across.ticks) {
    svg += fmt::format("<path d='M{:.1f} {}v5' stroke='#222'/>\n", x_at(place), bottom);
    svg += label(x_at(place), bottom + 20, "", text);
  }
  return svg +
         fmt::format("<path d='M{} {}h{}' stroke='#222'/>\n</svg>\n", left, bottom, area_width);
}

// A bar for each column of pixels at most, and none that cannot be drawn.
std::vector<double> visible_heights(std::span<const double> heights) {
  std::vector<double> visible(std::min(heights.size(), static_cast<std::size_t>(area_width)));
  for (std::size_t i = 0; i < heights.size(); ++i) {
    double& tallest = visible[i * visible.size() / heights.size()];
    if (std::isfinite(heights[i]) && std::abs(heights[i]) > std::abs(tallest)) tallest = heights[i];
  }
  return visible;
}

// Runs from 1 to the first power of ten that holds `largest`.
class decade_scale {
 public:
  explicit decade_scale(std::int64_t largest)
      : decades_(std::max(1.0, std::ceil(std::log10(static_cast<double>(largest))))) {}

  // A margin keeps points at 1 off the axes.
  [[nodiscard]] double place(std::int64_t value) const {
    constexpr double margin = 0.04;
    return margin + (1 - margin) * std::log10(static_cast<double>(value)) / decades_;
  }

  [[nodiscard]] std::vector<tick> ticks() const {
    constexpr double most_spelled_out = 7;
    std::vector<tick> result;
    for (int decade = 0; decade <= decades_; ++decade) {
      const std::int64_t value = std::llround(std::pow(10, decade));
      const bool spelled_out = decades_ <= most_spelled_out || decade < 3;
      result.push_back(
          {place(value), spelled_out ? with_commas(value) : fmt::format("1e{}", decade)});
    }
    return result;
  }

 private:
  double decades_;
};

}  // namespace

std::vector<tick> round_ticks(double low, double high, bool whole_numbers) {
  constexpr int most_steps = 8;
  constexpr double longest_whole = 1e10;
  const double least_step = std::max(high / most_steps - low / most_steps, whole_numbers ? 1. : 0.);
  const double unit = std::pow(10, std::floor(std::log10(least_step)));
  const double share = least_step / unit;
  const double step = unit * (share <= 1 ? 1 : share <= 2 ? 2 : share <= 5 ? 5 : 10);
  std::vector<tick> ticks;
  for (int i = 0; i <= most_steps; ++i) {
    const double value = (std::ceil(low / step) + i) * step;
    const double place = (value / 2 - low / 2) / (high / 2 - low / 2);
    if (!std::isfinite(place) || place > 1 + 1e-9) break;
    const bool whole = step >= 1 && std::abs(value) < longest_whole;
    ticks.push_back(
        {place, whole ? with_commas(std::llround(value)) : fmt::format("{:.14g}", value)});
  }
  return ticks;
}

std::string as_svg(const bar_chart& chart) {
  const std::vector<double> heights = visible_heights(chart.heights);
  const double low = std::min(0.0, std::ranges::min(heights));
  const double high = std::max(low < 0 ? 0.0 : 1e-300, std::ranges::max(heights));
  const bool all_zero = std::ranges::count(heights, 0.0) == std::ssize(heights);
  const auto y_of = [&](double height) {
    return y_at((height / 2 - low / 2) / (high / 2 - low / 2));
  };
  const double pitch = area_width / static_cast<double>(heights.size());
  const double gap = pitch > 6 ? 1 : 0;
  std::string marks = "<g fill='#3b6ea5' shape-rendering='crispEdges'>\n";
  for (std::size_t i = 0; i < heights.size(); ++i) {
    if (heights[i] == 0) continue;
    const double length = std::max(1.0, std::abs(y_of(heights[i]) - y_of(0)));
    marks += fmt::format("<rect x='{:.2f}' y='{:.2f}' width='{:.2f}' height='{:.2f}'/>\n",
                         left + static_cast<double>(i) * pitch + gap / 2,
                         y_of(0) - (heights[i] > 0 ? length : 0), pitch - gap, length);
  }
  const bool whole =
      std::ranges::all_of(heights, [](double each) { return each == std::floor(each); });
  const bool thinned = heights.size() < chart.heights.size();
  const axis up{chart.height_title + (thinned ? ", the most of neighbouring bins" : ""),
                round_ticks(low, all_zero ? 1 : high, whole)};
  return frame(chart.title, chart.across, up, marks + "</g>\n");
}

std::string as_svg(const log_log_chart& chart) {
  count_point largest;
  for (const count_point point : chart.points) {
    largest = {std::max(largest.across, point.across), std::max(largest.up, point.up)};
  }
  const decade_scale across(largest.across);
  const decade_scale up(largest.up);
  std::string marks = "<g fill='#3b6ea5' fill-opacity='0.8'>\n";
  for (const count_point point : chart.points) {
    marks += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='4'><title>{}: {}</title></circle>\n",
                         x_at(across.place(point.across)), y_at(up.place(point.up)),
                         with_commas(point.across), with_commas(point.up));
  }
  return frame(chart.title, {chart.across_title, across.ticks()}, {chart.up_title, up.ticks()},
               marks + "</g>\n");
}

}  // namespace skerry::detail
