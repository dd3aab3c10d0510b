#include "matrices/symmetry.hpp"

#include "backend/cpu_loops.hpp"
#include "matrices/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <numeric>
#include <tuple>
#include <vector>

namespace skerry::detail {
namespace {

using indices = view<const index_t, cpu>;

bool uses_both_triangles(const cpu& host, indices rows, indices columns) {
  std::atomic<bool> lower = false;
  std::atomic<bool> upper = false;
  for_each(host, std::ssize(rows), [&](std::int64_t i) {
    if (rows[i] > columns[i] && !lower) lower = true;
    if (rows[i] < columns[i] && !upper) upper = true;
  });
  return lower && upper;
}

// The first entry whose mirror image comes before it, or the number of entries.
std::int64_t first_mirrored_entry(const cpu& host, indices rows, indices columns) {
  std::int64_t first = std::ssize(rows);
  if (!uses_both_triangles(host, rows, columns)) return first;
  std::vector<std::tuple<index_t, index_t, std::int64_t>> folded;
  folded.reserve(rows.size());
  for (std::int64_t i = 0; i < std::ssize(rows); ++i) {
    folded.emplace_back(std::min(rows[i], columns[i]), std::max(rows[i], columns[i]), i);
  }
  std::ranges::sort(folded);
  for (std::size_t k = 1; k < folded.size(); ++k) {
    const std::int64_t earlier = std::get<2>(folded[k - 1]);
    const std::int64_t later = std::get<2>(folded[k]);
    if (rows[later] != columns[later] && rows[later] == columns[earlier] &&
        columns[later] == rows[earlier]) {
      first = std::min(first, later);
    }
  }
  return first;
}

template <scalar T>
T mirror_image(market_symmetry symmetry, T value) {
  if (symmetry == market_symmetry::skew_symmetric) return -value;
  if (symmetry == market_symmetry::hermitian) {
    return make_scalar<T>(std::real(value), -std::imag(value));
  }
  return value;
}

}  // namespace

template <scalar T>
std::optional<entry_fault> first_contradiction(const cpu& host, market_symmetry symmetry,
                                               coo_view<T, cpu> stored) {
  const indices rows = stored.row_indices;
  const indices columns = stored.column_indices;
  const std::int64_t mirrored = first_mirrored_entry(host, rows, columns);
  for (std::int64_t i = 0; i < mirrored && symmetry == market_symmetry::skew_symmetric; ++i) {
    if (rows[i] == columns[i] && stored.values[i] != T{}) {
      return entry_fault{i, fmt::format("({0},{0}) is on the diagonal, which is zero in a "
                                        "skew-symmetric matrix",
                                        rows[i] + 1)};
    }
  }
  if (mirrored == std::ssize(rows)) return std::nullopt;
  return entry_fault{mirrored,
                     fmt::format("({0},{1}) mirrors ({1},{0}) in a {2} file; if both triangles are "
                                 "stored, the banner must say general",
                                 rows[mirrored] + 1, columns[mirrored] + 1, name_of(symmetry))};
}

template <scalar T>
std::int64_t append_mirror_images(const cpu& host, market_symmetry symmetry,
                                  coo_matrix<T, cpu>& matrix, std::int64_t stored) {
  index_t* const rows = matrix.row_indices.data();
  index_t* const columns = matrix.column_indices.data();
  std::vector<std::int64_t> starts((stored + items_per_task - 1) / items_per_task + 1);
  starts.front() = stored;
  for_each_range(host, stored, items_per_task, [&](std::int64_t first, std::int64_t last) {
    std::int64_t images = 0;
    for (std::int64_t i = first; i < last; ++i) images += rows[i] != columns[i];
    starts[first / items_per_task + 1] = images;
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for_each_range(host, stored, items_per_task, [&](std::int64_t first, std::int64_t last) {
    std::int64_t image = starts[first / items_per_task];
    for (std::int64_t i = first; i < last; ++i) {
      if (rows[i] == columns[i]) continue;
      rows[image] = columns[i];
      columns[image] = rows[i];
      matrix.values[image++] = mirror_image(symmetry, matrix.values[i]);
    }
  });
  return starts.back();
}

#define SKERRY_INSTANTIATE(T)                                                                  \
  template std::optional<entry_fault> first_contradiction(const cpu&, market_symmetry,         \
                                                          coo_view<T, cpu>);                   \
  template std::int64_t append_mirror_images(const cpu&, market_symmetry, coo_matrix<T, cpu>&, \
                                             std::int64_t);
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)
#undef SKERRY_INSTANTIATE

}  // namespace skerry::detail
