// Plans the product with a block of vectors. The block outweighs the matrix, so that stays in CSR,
// and the plan is an order of its rows in which neighbours read the same rows of x.
#include "chain/derived.hpp"
#include "chain/locality.hpp"
#include "chain/stage.hpp"
#ifdef __CUDACC__
#include "chain/blocks/multiply_gpu.cuh"
#else
#include "chain/blocks/multiply_cpu.hpp"
#endif

namespace skerry::detail {
namespace {

// One pass. The next adds up the pieces of its long rows, and may have long rows of its own.
struct piece_pass {
  local_array<row_piece> pieces;
  // The long rows, and where the partial sums of each start.
  local_array<index_t> long_rows;
  local_array<std::int64_t> first_partials;
  std::int64_t partials;
};

// Takes the rows of `shape` in `order`, for the rows of y in `targets`. Either may be null.
piece_pass cut_rows(const this_backend& on, row_pattern shape, const index_t* order,
                    const index_t* targets) {
  const auto row_at = [=] SKERRY_PORTABLE(std::int64_t place) {
    return order != nullptr ? order[place] : static_cast<index_t>(place);
  };
  const auto pieces_at = [=] SKERRY_PORTABLE(std::int64_t place) {
    return std::max<std::int64_t>(1, divide_up(shape.length(row_at(place)), longest_piece));
  };
  const auto first_array = sums_before(on, shape.rows, pieces_at);
  const row_pattern cut{
      .rows = shape.rows, .entries = last_of(on, first_array), .wide_offsets = first_array.data()};
  const auto place_array = entry_rows(on, cut);
  const index_t* places = place_array.data();
  const auto long_array = indices_where<index_t>(
      on, shape.rows, [=] SKERRY_PORTABLE(std::int64_t place) { return cut.length(place) > 1; });
  const index_t* long_places = long_array.data();
  const std::int64_t long_count = std::ssize(long_array);
  auto partial_array = sums_before(
      on, long_count, [=] SKERRY_PORTABLE(std::int64_t i) { return cut.length(long_places[i]); });
  const std::int64_t* first_partials = partial_array.data();
  const std::int64_t partials = last_of(on, partial_array);

  const auto target_at = [=] SKERRY_PORTABLE(std::int64_t place) {
    return targets != nullptr ? targets[place] : row_at(place);
  };
  const auto piece_at = [=] SKERRY_PORTABLE(std::int64_t i) {
    const index_t place = places[i];
    const std::int64_t along = i - cut.start(place);
    const std::int64_t first = shape.start(row_at(place)) + along * longest_piece;
    const std::int64_t target =
        cut.length(place) == 1
            ? target_at(place)
            : ~(first_partials[count_below(long_places, long_count, place)] + along);
    return row_piece{first,
                     static_cast<int>(std::min<std::int64_t>(
                         longest_piece, shape.start(row_at(place) + 1) - first)),
                     static_cast<std::int32_t>(target)};
  };
  return {
      tabulate<row_piece>(on, cut.entries, piece_at),
      tabulate<index_t>(on, long_count,
                        [=] SKERRY_PORTABLE(std::int64_t i) { return target_at(long_places[i]); }),
      std::move(partial_array), partials};
}

// The lanes of a warp wait for its longest piece, so neighbours are sorted by length.
local_array<row_piece> sorted_by_length(const this_backend& on,
                                        const local_array<row_piece>& piece_array) {
  constexpr std::int64_t window = 2048;
  const row_piece* pieces = piece_array.data();
  const std::int64_t count = std::ssize(piece_array);
  const std::int64_t lengths = longest_piece + 1;
  const sorted_keys sorted =
      sort_keys(on, count, divide_up(count, window) * lengths, [=] SKERRY_PORTABLE(std::int64_t i) {
        return (i / window + 1) * lengths - 1 - pieces[i].length;
      });
  const std::int64_t* origins = sorted.origins.data();
  return tabulate<row_piece>(on, count,
                             [=] SKERRY_PORTABLE(std::int64_t i) { return pieces[origins[i]]; });
}

// Empty where the matrix's own order is good, or none better is found.
local_array<index_t> better_order(const this_backend& on, row_pattern matrix) {
  constexpr std::int64_t window = 1 << 13;
  if (matrix.entries < 4 * window || matrix.entries > most_copied_entries) return {};
  const ordered_rows given(on, matrix);
  const double columns = distinct_reads(on, given.borrow(), window, 1);
  if (columns <= most_columns_in_good_order) return {};
  auto regions = grow_regions(on, given.borrow(), 2 * window);
  if (!regions) return {};
  ordered_rows grouped(on, matrix, std::move(regions->order));
  if (distinct_reads(on, grouped.borrow(), window, 1) > columns * 3 / 4) return {};
  return std::move(grouped).take_order();
}

std::vector<piece_pass> plan_passes(const this_backend& on, row_pattern matrix) {
  std::vector<piece_pass> passes;
  // The host prefetches x along the matrix's own order, which gains more than another order does.
  constexpr bool reorders = !std::same_as<this_backend, cpu>;
  const auto order = reorders ? better_order(on, matrix) : local_array<index_t>();
  passes.push_back(cut_rows(on, matrix, order.data(), nullptr));
  if (reorders) passes.back().pieces = sorted_by_length(on, passes.back().pieces);
  while (passes.back().partials != 0) {
    const piece_pass& last = passes.back();
    const row_pattern sums{.rows = static_cast<index_t>(last.long_rows.size()),
                           .wide_offsets = last.first_partials.data()};
    passes.push_back(cut_rows(on, sums, nullptr, last.long_rows.data()));
  }
  return passes;
}

template <scalar T>
class pieces_stage final : public block_stage<T> {
 public:
  pieces_stage(const this_backend& on, sparse_rows<T> matrix)
      : on_(on), matrix_(matrix), passes_(plan_passes(on, matrix)), partials_(passes_.size()) {}

  void apply(const number<T>* x, const output<number<T>>& y, int width) override {
    for (std::size_t i = 0; i < passes_.size(); ++i) {
      const auto size = static_cast<std::size_t>(passes_[i].partials * width);
      if (partials_[i].size() < size) partials_[i] = {on_, size};
      multiply_pieces<number<T>>(on_,
                                 {passes_[i].pieces.data(), std::ssize(passes_[i].pieces),
                                  i == 0 ? matrix_.indices : nullptr, matrix_.values,
                                  matrix_.entries, width, partials_[i].data()},
                                 i == 0 ? x : partials_[i - 1].data(), y);
    }
  }

 private:
  this_backend on_;
  sparse_rows<T> matrix_;
  std::vector<piece_pass> passes_;
  std::vector<local_array<number<T>>> partials_;
};

}  // namespace

template <scalar T, backend B>
std::unique_ptr<block_stage<T>> plan_blocks(const B& on, sparse_rows<T> matrix) {
  return std::make_unique<pieces_stage<T>>(on, matrix);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define SKERRY_INSTANTIATE(T) \
  template std::unique_ptr<block_stage<T>> plan_blocks(const this_backend&, sparse_rows<T>);
// NOLINTEND(bugprone-macro-parentheses)
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
