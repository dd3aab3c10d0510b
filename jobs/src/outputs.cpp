#include "outputs.hpp"

#include "strings/tokens.hpp"

#include <skerry/formats/detail/plot.hpp>

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <ranges>

namespace skerry::detail {
namespace {

void write_table(const components_request& request,
                 const std::vector<std::vector<size_count>>& sizes, output_file& file) {
  const bool several = sizes.size() > 1;
  std::vector<std::string> columns{"size", "count"};
  if (several) columns.emplace_back("threshold");
  table_writer(file.path(), columns, request.formulas)
      .write(cpu(1), file, std::ssize(sizes), [&](std::int64_t i, std::int64_t last, auto& rows) {
        for (; i < last; ++i) {
          for (const auto [size, count] : sizes[i]) {
            several ? rows.add(size, count, threshold_text(request.thresholds[i]))
                    : rows.add(size, count);
          }
        }
      });
}

std::string sizes_as_svg(const std::vector<size_count>& sizes) {
  std::int64_t components = 0;
  std::vector<count_point> points;
  points.reserve(sizes.size());
  for (const auto [size, count] : sizes) {
    points.push_back({size, count});
    components += count;
  }
  return as_svg(
      log_log_chart{fmt::format("{} in {}", counted(vertices_in(sizes), "vertex", "vertices"),
                                counted(components, "component", "components")),
                    "vertices in the component", "components of that size", std::move(points)});
}

// A copy of some edges has no header of its own, so an earlier one is known by being connected.
void check_is_one_component(const components_request& request, const std::string& path) {
  std::error_code missing;
  if (!is_replaced(path) || std::filesystem::file_size(path, missing) == 0) return;
  components_request earlier;
  earlier.files = {path};
  earlier.backend = host_of(request);
  earlier.keep_labels = false;
  earlier.reading = request.reading;
  earlier.reading.weight.reset();
  earlier.reading.on_warning = nullptr;
  const auto is_connected = [&] {
    try {
      const components_result found = find_components(earlier);
      const auto& sizes = found.sizes.front();
      // A format that declares its vertices keeps the others, alone.
      return found.reading && (sizes.empty() || ((sizes[0].count == 1 || sizes[0].size == 1) &&
                                                 (sizes.size() == 1 || sizes[1].size == 1)));
    } catch (const input_error&) {
      return false;
    }
  };
  if (is_connected()) return;
  // It may have been written from another input, with other flags.
  earlier.reading = {};
  if (!is_connected()) refuse_to_replace("--largest", path);
}

}  // namespace

std::int64_t vertices_in(std::span<const size_count> sizes) {
  std::int64_t vertices = 0;
  for (const auto [size, count] : sizes) vertices += size * count;
  return vertices;
}

outputs::outputs(const components_request& request, bool opens) : request_(request) {
  if (!opens) return;
  const std::string labels = request.labels.value_or("");
  const std::string previous = request.previous.value_or("");
  const auto updates = [&] {
    std::error_code missing;
    return is_replaced(labels) &&
           std::filesystem::equivalent(previous == "-" ? "/dev/stdin" : previous, labels, missing);
  };
  if (updates()) {
    lock_.emplace(labels, [&] {
      request.reading.on_warning({labels, 0, "waiting for another run to finish updating it"});
    });
    if (!updates()) throw error(labels + ": another run has replaced it; run again");
  }
  for (const output_kind& each : output_kinds) {
    const auto& path = request.*each.path;
    if (!path) continue;
    const bool is_update = lock_ && each.which == output::labels;
    if (!request.force && !is_update)
      each.header != nullptr ? check_replaceable(each.flag, *path, each.header)
                             : check_is_one_component(request, *path);
    files_.try_emplace(each.which, *path);
  }
}

void outputs::check_labels_follow_rows(std::int64_t rows) const {
  const auto& path = request_.labels;
  if (rows > 0 || !files_.contains(output::labels) || lock_ || request_.force || !path ||
      !is_replaced(*path))
    return;
  std::ifstream file(*path);
  std::string line;
  if (!std::getline(std::getline(file, line), line)) return;
  throw input_error(*path, 0,
                    "the input has no rows, so these labels were kept; --force replaces them");
}

output_file* outputs::operator[](output which) {
  const auto found = files_.find(which);
  return found != files_.end() ? &found->second : nullptr;
}

void outputs::write_sizes(components_result& result) {
  if (auto* file = (*this)[output::sizes]) write_table(request_, result.sizes, *file);
  if (auto* file = (*this)[output::plot]) file->write(sizes_as_svg(result.sizes.front()));
  for (const auto& [which, file] : files_) {
    if (file.is_standard_output()) result.on_standard_output.push_back(file.path());
  }
}

void outputs::commit() {
  // Labels go last: once they have replaced `--previous`, the run cannot be repeated.
  std::vector<output_file*> all;
  for (auto& [which, file] : std::views::reverse(files_)) all.push_back(&file);
  if (lock_) lock_->check_unchanged();
  output_file::commit_together(all);
}

}  // namespace skerry::detail
