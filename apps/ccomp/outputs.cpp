#include "ccomp/outputs.hpp"

#include "common/plot.hpp"
#include "common/text.hpp"

#include <skerry/formats/detail/table_writer.hpp>

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <ranges>

namespace skerry::ccomp {
namespace {

void write_sizes(const options& chosen, const partition_sizes& sizes, detail::output_file& file) {
  const bool several = sizes.size() > 1;
  std::vector<std::string> columns{"size", "count"};
  if (several) columns.emplace_back("threshold");
  detail::table_writer(file.path(), columns, chosen.formulas)
      .write(cpu(1), file, std::ssize(sizes), [&](std::int64_t i, std::int64_t last, auto& rows) {
        for (; i < last; ++i) {
          for (const auto [size, count] : sizes[i]) {
            several ? rows.add(size, count, detail::threshold_text(chosen.layout.thresholds[i]))
                    : rows.add(size, count);
          }
        }
      });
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

outputs::outputs(const options& chosen) : chosen_(chosen) {
  const auto updates = [&] {
    std::error_code missing;
    return chosen.labels && chosen.previous && detail::is_replaced(*chosen.labels) &&
           std::filesystem::equivalent(*chosen.previous == "-" ? "/dev/stdin" : *chosen.previous,
                                       *chosen.labels, missing);
  };
  if (updates()) {
    lock_.emplace(*chosen.labels, [&] {
      chosen.reading.on_warning(
          {*chosen.labels, 0, "waiting for another run to finish updating it"});
    });
    if (!updates()) throw error(*chosen.labels + ": another run has replaced it; run again");
  }
  for (const output_flag& each : output_flags) {
    const auto& path = chosen.*each.path;
    if (!path) continue;
    const bool is_update = lock_ && each.which == output::labels;
    if (!chosen.force && !is_update) detail::check_replaceable(each.flag, *path, each.header);
    files_.try_emplace(each.which, *path);
  }
}

void outputs::check_labels_follow_rows(std::int64_t edges) const {
  const auto& path = chosen_.labels;
  if (edges > 0 || chosen_.previous || chosen_.force || !path || !detail::is_replaced(*path))
    return;
  std::ifstream file(*path);
  std::string line;
  if (!std::getline(std::getline(file, line), line)) return;
  throw input_error(*path, 0,
                    "the input has no rows, so these labels were kept; --force replaces them");
}

detail::output_file* outputs::operator[](output which) {
  const auto found = files_.find(which);
  return found != files_.end() ? &found->second : nullptr;
}

void outputs::finish(app::report& report, const partition_sizes& sizes) {
  if (auto* file = (*this)[output::sizes]) write_sizes(chosen_, sizes, *file);
  if (auto* file = (*this)[output::plot]) file->write(sizes_as_svg(sizes.front()));

  bool takes_standard_output = false;
  for (const output_flag& each : output_flags) {
    const auto* file = (*this)[each.which];
    if (file == nullptr) continue;
    takes_standard_output |= file->is_standard_output();
    if (!file->is_standard_output()) report.line(each.name, file->path() + contents_[each.which]);
  }
  report.print(takes_standard_output);
  // Labels go last: once they have replaced `--previous`, the run cannot be repeated.
  std::vector<detail::output_file*> all;
  for (auto& [which, file] : std::views::reverse(files_)) all.push_back(&file);
  if (lock_) lock_->check_unchanged();
  detail::output_file::commit_together(all);
}

}  // namespace skerry::ccomp
