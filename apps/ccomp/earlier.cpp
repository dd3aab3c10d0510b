#include "ccomp/earlier.hpp"

#include "common/text.hpp"

#include <skerry/formats/detail/table_writer.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace skerry::ccomp {

void earlier_components::add(const detail::numbered_edges& piece) {
  const std::scoped_lock held(mutex_);
  if (std::ssize(seen_) < piece.graph.vertices) seen_.resize(piece.graph.vertices);
  for (std::size_t i = 0; i < piece.graph.edges.size(); ++i) {
    const auto [source, target] = piece.graph.edges[i];
    seen_[source] = true;
    seen_[target] = true;
    if (source != target || !chosen_.merges) continue;
    names_.push_back({source, piece.weights.empty() ? 0 : piece.weights[i]});
  }
}

void earlier_components::check_rows(std::int64_t rows) const {
  const std::int64_t ids = std::ranges::count(seen_, true);
  if (ids == rows) return;
  throw input_error(
      chosen_.previous.value_or(""), 0,
      fmt::format(
          "has {} for {}, so {}", app::counted(rows, "row", "rows"), app::counted(ids, "id", "ids"),
          ids > rows
              ? "a name has no row of its own; the file was cut short or edited"
              : "an id has several; if the file was written with --ids text, give that again"));
}

std::int64_t earlier_components::write_merges(detail::output_file& file,
                                              const detail::id_labels& ids) const {
  const auto& thresholds = chosen_.layout.thresholds;
  const auto places = ids.places_of_numbers();
  // An old name's place, and a partition in which it has a new one.
  std::vector<std::pair<vertex_t, std::size_t>> merges;
  for (std::size_t partition = 0; partition < chosen_.partitions(); ++partition) {
    for (const auto [number, lowest_threshold] : names_) {
      const bool was_name = thresholds.empty() || thresholds[partition] >= lowest_threshold;
      const vertex_t place = places[number];
      if (was_name && ids.component_of(place, partition) != place)
        merges.emplace_back(place, partition);
    }
  }
  std::ranges::sort(merges);
  merges.erase(std::ranges::unique(merges).begin(), merges.end());

  const bool several = thresholds.size() > 1;
  std::vector<std::string> columns{"old", "new"};
  if (several) columns.emplace_back("threshold");
  detail::table_writer(file.path(), columns, chosen_.formulas)
      .write(
          chosen_.common.host(), file, std::ssize(merges),
          [&](std::int64_t first, std::int64_t last, auto& rows) {
            for (const auto& [place, partition] : std::span(merges).subspan(first, last - first)) {
              const detail::vertex_id now = ids.id_at(ids.component_of(place, partition));
              several
                  ? rows.add(ids.id_at(place), now, detail::threshold_text(thresholds[partition]))
                  : rows.add(ids.id_at(place), now);
            }
          });
  return std::ssize(merges);
}

}  // namespace skerry::ccomp
