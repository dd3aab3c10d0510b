#include "outputs.hpp"

#include "strings/tokens.hpp"

#include <skerry/formats/detail/plot.hpp>

#include <fmt/core.h>

#include <filesystem>
#include <ranges>
#include <set>

namespace skerry::detail {
namespace {

namespace fs = std::filesystem;

void write_table(const components_request& request,
                 const std::vector<std::vector<size_count>>& sizes, output_file& file) {
  const bool several = sizes.size() > 1;
  std::vector<table_column> columns{{"size"}, {"count"}};
  if (several) columns.push_back({"threshold", double_type});
  table_writer(file.path(), columns, request.formulas)
      .write(cpu(1), file, std::ssize(sizes), [&](std::int64_t i, std::int64_t last, auto& rows) {
        for (; i < last; ++i) {
          for (const auto [size, count] : sizes[i]) {
            several ? rows.add(size, count,
                               cell{cell::kind::bare, threshold_text(request.thresholds[i])})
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
  if (!is_replaced(path) || fs::file_size(path, missing) == 0) return;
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

bool writes_typed_ids(const components_request& request) {
  return std::ranges::any_of(output_kinds, [&](const output_kind& each) {
    const auto& path = request.*each.path;
    return path && each.which != output::largest &&
           table_format_of(names_parts(*path) ? part_in(*path, 0) : *path) !=
               table_format::delimited;
  });
}

table_writer vertex_table_for(const components_request& request, output which,
                              const column_type& id_type) {
  std::string path = (request.*output_kinds[std::size_t(which)].path).value_or("");
  if (names_parts(path)) path = part_in(path, 0);
  const bool guards =
      request.formulas == formula_ids::guard && table_format_of(path) == table_format::delimited;
  return {path,
          which == output::labels
              ? label_columns({request.thresholds, guards}, id_type)
              : std::vector<table_column>{{"vertex", id_type}, {"survivor", id_type}},
          request.formulas};
}

void outputs::open_part(const output_kind& kind, const std::string& folder) {
  std::error_code failure;
  if (fs::create_directory(folder, failure)) new_folders_.push_back(folder);
  if (failure) throw error(fmt::format("{}: cannot write: {}", folder, failure.message()));
  std::set<std::string> parts;
  for (int process = 0; process < place_.count; ++process) parts.insert(part_in(folder, process));
  for (const fs::path& path :
       place_.index == 0 ? fs::directory_iterator(folder) : fs::directory_iterator()) {
    const std::string name = path.filename();
    if (name.starts_with('.') || name.starts_with('_')) continue;
    const bool is_part = name.starts_with("part-") && fs::is_regular_file(path);
    if (!request_.force)
      is_part ? check_replaceable(kind.flag, path, kind.header)
              : refuse_to_replace(kind.flag, folder);
    if (is_part && !parts.contains(path)) stale_parts_.push_back(path);
  }
  files_.try_emplace(kind.which, part_in(folder, place_.index));
}

outputs::~outputs() {
  files_.clear();
  // Only one that is still empty goes.
  for (std::error_code has_parts; const std::string& folder : new_folders_)
    fs::remove(folder, has_parts);
}

outputs::outputs(const components_request& request, process_place place)
    : request_(request), place_(place) {
  const std::string labels = request.labels.value_or("");
  const std::string previous = request.previous.value_or("");
  const auto updates = [&] {
    std::error_code missing;
    return is_replaced(labels) &&
           fs::equivalent(previous == "-" ? "/dev/stdin" : previous, labels, missing);
  };
  if (updates()) {
    lock_.emplace(labels, [&] {
      request.reading.on_warning({labels, 0, "waiting for another run to finish updating it"});
    });
    if (!updates()) throw error(labels + ": another run has replaced it; run again");
  }
  for (const output_kind& each : output_kinds) {
    const auto& path = request.*each.path;
    if (path && each.takes_parts() && names_parts(*path)) open_part(each, *path);
    if (!path || place.index > 0 || files_.contains(each.which)) continue;
    const bool is_update = lock_ && each.which == output::labels;
    if (!request.force && !is_update)
      each.header != nullptr ? check_replaceable(each.flag, *path, each.header)
                             : check_is_one_component(request, *path);
    files_.try_emplace(each.which, *path);
  }
}

void outputs::check_labels_follow_rows(std::int64_t rows) const {
  const auto file = files_.find(output::labels);
  if (rows > 0 || file == files_.end() || lock_ || request_.force) return;
  const auto has_labels = [](const std::string& path) {
    return is_replaced(path) && has_rows(path);
  };
  if (!has_labels(file->second.path()) && std::ranges::none_of(stale_parts_, has_labels)) return;
  throw input_error(file->second.path(), 0,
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
  new_folders_.clear();
  for (const std::string& part : stale_parts_) {
    if (std::error_code failure; !fs::remove(part, failure) && failure)
      throw error(fmt::format("{}: cannot remove this earlier part: {}", part, failure.message()));
  }
}

}  // namespace skerry::detail
