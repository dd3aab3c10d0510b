#include "earlier.hpp"

#include "strings/tokens.hpp"

#include <skerry/formats/detail/table_writer.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace skerry::detail {

void earlier_components::add(const numbered_edges& piece) {
  const std::scoped_lock held(mutex_);
  if (std::ssize(seen_) < piece.graph.vertices) seen_.resize(piece.graph.vertices);
  for (std::size_t i = 0; i < piece.graph.edges.size(); ++i) {
    const auto [source, target] = piece.graph.edges[i];
    seen_[source] = true;
    seen_[target] = true;
    if (source != target || !(request_.merges || request_.keep_labels)) continue;
    names_.push_back({source, piece.weights.empty() ? 0 : piece.weights[i]});
  }
}

void earlier_components::check_rows(std::int64_t rows) const {
  const std::int64_t ids = std::ranges::count(seen_, true);
  if (ids == rows) return;
  throw input_error(
      request_.previous.value_or(""), 0,
      fmt::format(
          "has {} for {}, so {}", counted(rows, "row", "rows"), counted(ids, "id", "ids"),
          ids > rows
              ? "a name has no row of its own; the file was cut short or edited"
              : "an id has several; if the file was written with --ids text, give that again"));
}

std::vector<std::vector<renaming>> earlier_components::renamings(const id_labels& ids) const {
  const std::vector<double> thresholds = cuts_of(request_);
  const auto places = ids.places_of_numbers();
  std::vector<std::vector<renaming>> all(partitions_of(request_));
  for (std::size_t partition = 0; partition < all.size(); ++partition) {
    for (const auto [number, lowest_threshold] : names_) {
      const renaming each{places[number], ids.component_of(places[number], partition)};
      if (each.from != each.to && (thresholds.empty() || thresholds[partition] >= lowest_threshold))
        all[partition].push_back(each);
    }
    std::ranges::sort(all[partition], {}, &renaming::from);
  }
  return all;
}

std::int64_t earlier_components::write_merges(const id_labels& ids, const column_type& id_type,
                                              output_file& file) const {
  const auto& thresholds = request_.thresholds;
  // An old name's place, and a partition in which it has a new one.
  std::vector<std::pair<vertex_t, std::size_t>> merges;
  for (std::size_t partition = 0; const auto& renamed : renamings(ids)) {
    for (const renaming each : renamed) merges.emplace_back(each.from, partition);
    ++partition;
  }
  std::ranges::sort(merges);

  const bool several = thresholds.size() > 1;
  std::vector<table_column> columns{{"old", id_type}, {"new", id_type}};
  if (several) columns.push_back({"threshold", double_type});
  table_writer(file.path(), columns, request_.formulas)
      .write(
          host_of(request_), file, std::ssize(merges),
          [&](std::int64_t first, std::int64_t last, auto& rows) {
            for (const auto& [place, partition] : std::span(merges).subspan(first, last - first)) {
              const vertex_id now = ids.id_at(ids.component_of(place, partition));
              several ? rows.add(ids.id_at(place), now,
                                 cell{cell::kind::bare, threshold_text(thresholds[partition])})
                      : rows.add(ids.id_at(place), now);
            }
          });
  return std::ssize(merges);
}

}  // namespace skerry::detail
