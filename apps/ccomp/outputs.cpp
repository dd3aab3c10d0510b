#include "ccomp/outputs.hpp"

#include "ccomp/summary.hpp"
#include "common/plot.hpp"
#include "common/text.hpp"

#include <fmt/core.h>

#include <array>

namespace skerry::ccomp {
namespace {

std::string sizes_as_csv(const std::vector<size_count>& sizes) {
  std::string text = "size,count\n";
  for (const auto [size, count] : sizes) text += fmt::format("{},{}\n", size, count);
  return text;
}

std::string sizes_as_svg(const std::vector<size_count>& sizes) {
  const auto [vertices, components] = totals_of(sizes);
  std::vector<app::count_point> points;
  points.reserve(sizes.size());
  for (const auto [size, count] : sizes) points.push_back({size, count});
  return app::as_svg(app::log_log_chart{
      fmt::format("{} in {}", app::counted(vertices, "vertex", "vertices"),
                  app::counted(components, "component", "components")),
      "vertices in the component", "components of that size", std::move(points)});
}

}  // namespace

outputs::outputs(const options& chosen) {
  if (chosen.labels) labels_.emplace(*chosen.labels);
  if (chosen.sizes) sizes_.emplace(*chosen.sizes);
  if (chosen.plot) plot_.emplace(*chosen.plot);
}

void outputs::finish(app::report& report, const std::vector<size_count>& sizes) {
  if (sizes_) sizes_->write(sizes_as_csv(sizes));
  if (plot_) plot_->write(sizes_as_svg(sizes));

  const std::array all{std::pair("labels", &labels_), std::pair("size table", &sizes_),
                       std::pair("plot", &plot_)};
  bool takes_standard_output = false;
  for (const auto& [name, slot] : all) {
    const auto& file = *slot;
    if (!file) continue;
    takes_standard_output |= file->is_standard_output();
    if (!file->is_standard_output()) report.line(name, file->path());
  }
  report.print(takes_standard_output);
  for (const auto& [name, slot] : all) {
    if (auto& file = *slot) file->commit();
  }
}

}  // namespace skerry::ccomp
