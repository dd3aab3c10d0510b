// Checks the symmetry of a Matrix Market file whose entries several readers hold.
#include "matrices/symmetry.hpp"
#include "text/shared_body.hpp"

#include <algorithm>

namespace skerry::detail {
namespace {

struct placed_entry {
  std::int64_t line;
  index_t row;
  index_t column;
};

bool uses_both_triangles(const file_share& share, view<const index_t, cpu> rows,
                         view<const index_t, cpu> columns) {
  file_tally lower;
  file_tally upper;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    lower.count += rows[i] > columns[i] ? 1 : 0;
    upper.count += rows[i] < columns[i] ? 1 : 0;
  }
  pool(share, lower);
  pool(share, upper);
  return lower.count > 0 && upper.count > 0;
}

// An entry and its mirror image go to the same reader, which gets them in file order.
std::vector<placed_entry> bring_pairs_together(const file_share& share,
                                               view<const index_t, cpu> rows,
                                               view<const index_t, cpu> columns,
                                               const entry_lines& lines) {
  std::vector<std::string> parcels(share.readers);
  for (std::int64_t i = 0; i < std::ssize(rows); ++i) {
    const auto [low, high] = std::minmax(rows[i], columns[i]);
    const std::uint64_t hash = (std::uint64_t{0x2545F491} * low + high) * 0x9E3779B97F4A7C15;
    parcels[(hash >> 32) % parcels.size()] +=
        bytes_of(placed_entry{lines.line_of(i), rows[i], columns[i]});
  }
  std::vector<placed_entry> entries;
  for (const std::string_view parcel : share.exchange(parcels)) {
    for (std::size_t at = 0; at < parcel.size(); at += sizeof(placed_entry)) {
      entries.push_back(from_bytes<placed_entry>(parcel.substr(at)));
    }
  }
  std::ranges::sort(entries, {}, &placed_entry::line);
  return entries;
}

file_tally first_mirrored(const cpu& host, market_symmetry symmetry,
                          const std::vector<placed_entry>& entries) {
  std::vector<index_t> rows(entries.size());
  std::vector<index_t> columns(entries.size());
  std::ranges::transform(entries, rows.begin(), &placed_entry::row);
  std::ranges::transform(entries, columns.begin(), &placed_entry::column);
  const std::vector<float> zeros(entries.size());
  const auto fault = first_contradiction<float>(
      host, symmetry, {.row_indices = rows, .column_indices = columns, .values = zeros});
  return fault ? file_tally{1, entries[fault->entry].line, fault->cause} : file_tally{};
}

}  // namespace

void pool_contradictions(const cpu& host, const file_share& share, market_symmetry symmetry,
                         view<const index_t, cpu> rows, view<const index_t, cpu> columns,
                         const entry_lines& lines, file_tally& fault) {
  if (share.readers > 1 && uses_both_triangles(share, rows, columns)) {
    const file_tally between =
        first_mirrored(host, symmetry, bring_pairs_together(share, rows, columns, lines));
    if (between.count > 0 && (fault.count == 0 || between.first_line <= fault.first_line))
      fault = between;
  }
  pool(share, fault);
}

}  // namespace skerry::detail
