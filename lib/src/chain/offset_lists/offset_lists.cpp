// The `offset-lists` layout. The rows of a stencil or a regular mesh repeat one list of distances
// from the diagonal, so the list is stored once and a nonzero costs little more than its value.
#include "chain/sampling.hpp"
#include "chain/stage.hpp"
#ifdef __CUDACC__
#include "chain/offset_lists/multiply_gpu.cuh"
#else
#include "chain/offset_lists/multiply_cpu.hpp"
#endif

namespace skerry::detail {
namespace {

// One thread walks a row, so a longer list would keep the rest waiting.
constexpr int most_steps = 256;
constexpr int not_taken = -1;

// Merges the rows of a slice by their offsets. Rows need not be sorted: they only merge worse.
class slice_walk {
 public:
  SKERRY_PORTABLE slice_walk(const row_pattern& matrix, std::int64_t slice)
      : indices_(matrix.indices),
        first_row_(static_cast<index_t>(slice * rows_per_slice)),
        rows_(std::min(+rows_per_slice, matrix.rows - first_row_)) {
    for (int row = 0; row < rows_; ++row) {
      next_[row] = static_cast<source_t>(matrix.start(first_row_ + row));
      ends_[row] = static_cast<source_t>(matrix.start(first_row_ + row + 1));
      look(row);
    }
  }

  static constexpr std::int32_t done = INT32_MAX;

  [[nodiscard]] SKERRY_PORTABLE std::int32_t next_offset() const {
    std::int32_t least = done;
    for (int row = 0; row < rows_; ++row) least = std::min(least, offsets_[row]);
    return least;
  }

  // Calls `visit(row, entry)` for the rows whose next entry is at `offset`, and moves them on.
  template <class Visitor>
  SKERRY_PORTABLE void take(std::int32_t offset, const Visitor& visit) {
    for (int row = 0; row < rows_; ++row) {
      if (offsets_[row] != offset) continue;
      visit(row, next_[row]++);
      look(row);
    }
  }

 private:
  SKERRY_PORTABLE void look(int row) {
    offsets_[row] = next_[row] == ends_[row] ? done : indices_[next_[row]] - (first_row_ + row);
  }

  const index_t* indices_;
  index_t first_row_;
  int rows_;
  source_t next_[rows_per_slice];
  source_t ends_[rows_per_slice];
  std::int32_t offsets_[rows_per_slice];
};

constexpr std::int64_t end_row_of(const row_pattern& matrix, std::int64_t slice) {
  return std::min<std::int64_t>(matrix.rows, (slice + 1) * rows_per_slice);
}

constexpr std::int64_t entries_of(const row_pattern& matrix, std::int64_t slice) {
  return matrix.start(end_row_of(matrix, slice)) - matrix.start(slice * rows_per_slice);
}

SKERRY_PORTABLE int steps_of(const row_pattern& matrix, std::int64_t slice, int value_bytes,
                             row_coverage wanted) {
  const std::int64_t paying = csr_bytes(rows_per_slice, entries_of(matrix, slice), value_bytes) /
                              (rows_per_slice * value_bytes + int{sizeof(index_t)});
  const std::int64_t most =
      wanted == row_coverage::where_it_pays && paying < most_steps ? paying : most_steps;
  slice_walk walk(matrix, slice);
  for (int steps = 0; steps <= most; ++steps) {
    const std::int32_t offset = walk.next_offset();
    if (offset == slice_walk::done) return steps;
    walk.take(offset, [](int /*row*/, source_t /*entry*/) {});
  }
  return not_taken;
}

// Whether some rows of a sample are the next row moved by one, which spares most matrices the walk.
bool has_shifted_rows(const this_backend& on, row_pattern matrix) {
  const auto is_shifted = [=] SKERRY_PORTABLE(std::int64_t sample) {
    const std::int64_t entry = matrix.sampled_entry(sample);
    const std::int64_t row = matrix.row_of(entry);
    const std::int64_t length = matrix.length(row);
    const auto shifts = [&](std::int64_t i) {
      return matrix.indices[i + length] == matrix.indices[i] + 1;
    };
    return row + 1 < matrix.rows && matrix.length(row + 1) == length && shifts(entry) &&
           shifts(matrix.start(row));
  };
  return share_of_sample(on, is_shifted) >= 1.0 / 32;
}

// The steps of each slice, or `not_taken`.
local_array<int> count_steps(const this_backend& on, row_pattern matrix, int value_bytes,
                             row_coverage wanted) {
  return tabulate<int>(on, divide_up(matrix.rows, rows_per_slice),
                       [=] SKERRY_PORTABLE(std::int64_t slice) {
                         return steps_of(matrix, slice, value_bytes, wanted);
                       });
}

struct slice_pattern {
  local_array<row_slice> slices;
  local_array<std::int32_t> offsets;
  local_array<source_t> sources;
};

// Points each slice to the earliest list with its hash, if the two are equal.
void share_lists(const this_backend& on, slice_pattern& pattern) {
  constexpr std::int64_t buckets = 1 << 14;
  auto earliest_array = filled<std::uint32_t>(on, buckets, UINT32_MAX);
  std::uint32_t* earliest = earliest_array.data();
  row_slice* slices = pattern.slices.data();
  const std::int32_t* offsets = pattern.offsets.data();
  const auto bucket_array =
      tabulate<int>(on, std::ssize(pattern.slices), [=] SKERRY_PORTABLE(std::int64_t i) {
        std::uint64_t hash = 1;
        for (int k = 0; k < slices[i].steps; ++k)
          hash = hash_with(hash, offsets[slices[i].list + k]);
        relaxed_atomics::fetch_min(earliest + hash % buckets, static_cast<std::uint32_t>(i));
        return hash % buckets;
      });
  const int* bucket_of = bucket_array.data();
  for_each(on, std::ssize(pattern.slices), [=] SKERRY_PORTABLE(std::int64_t i) {
    const row_slice& other = slices[earliest[bucket_of[i]]];
    bool equal = other.steps == slices[i].steps;
    for (int k = 0; equal && k < other.steps; ++k) {
      equal = offsets[other.first_step + k] == offsets[slices[i].first_step + k];
    }
    if (equal) slices[i].list = other.first_step;
  });
}

slice_pattern fill_slices(const this_backend& on, row_pattern matrix,
                          const local_array<int>& step_array) {
  const int* steps = step_array.data();
  const auto taken_array =
      indices_where<index_t>(on, std::ssize(step_array),
                             [=] SKERRY_PORTABLE(std::int64_t i) { return steps[i] != not_taken; });
  const index_t* taken = taken_array.data();
  const auto first_array = sums_before(
      on, std::ssize(taken_array), [=] SKERRY_PORTABLE(std::int64_t i) { return steps[taken[i]]; });
  const std::int64_t* first_steps = first_array.data();
  const std::int64_t total = last_of(on, first_array);

  slice_pattern result{{on, taken_array.size()},
                       local_array<std::int32_t>(on, total),
                       filled(on, total * rows_per_slice, no_source)};
  row_slice* slices = result.slices.data();
  std::int32_t* offsets = result.offsets.data();
  source_t* sources = result.sources.data();
  const auto fill = [=] SKERRY_PORTABLE(std::int64_t from, std::int64_t to) {
    for (std::int64_t i = from; i < to; ++i) {
      const auto first = static_cast<std::uint32_t>(first_steps[i]);
      slices[i] = {taken[i] * rows_per_slice, steps[taken[i]], first, first};
      slice_walk walk(matrix, taken[i]);
      for (std::int64_t step = first; step < first_steps[i + 1]; ++step) {
        offsets[step] = walk.next_offset();
        walk.take(offsets[step],
                  [&](int row, source_t entry) { sources[step * rows_per_slice + row] = entry; });
      }
    }
  };
  for_each_range(on, std::ssize(taken_array), divide_up(items_per_thread, rows_per_slice), fill);
  share_lists(on, result);
  return result;
}

template <scalar T>
class offset_list_stage final : public stage<T> {
 public:
  offset_list_stage(const this_backend& on, sparse_rows<T> matrix, slice_pattern pattern)
      : on_(on),
        rows_(matrix.rows),
        columns_(matrix.columns),
        slices_(std::move(pattern.slices)),
        offsets_(std::move(pattern.offsets)),
        values_(on, std::move(pattern.sources), matrix.values) {}

  void apply(const number<T>* x, const output<number<T>>& y) override {
    multiply_slices<number<T>>(
        on_,
        {rows_, columns_, slices_.data(), std::ssize(slices_), offsets_.data(), values_.data()}, x,
        y);
  }
  bool refresh() override {
    values_.refresh(on_);
    return true;
  }
  [[nodiscard]] std::string layout() const override { return "offset-lists"; }

 private:
  this_backend on_;
  index_t rows_;
  index_t columns_;
  local_array<row_slice> slices_;
  local_array<std::int32_t> offsets_;
  packed_values<number<T>, this_backend> values_;
};

struct slice_survey {
  local_array<std::uint8_t> taken;
  std::int64_t rows;
  std::int64_t entries;
  std::int64_t bytes;
};

slice_survey survey(const this_backend& on, row_pattern matrix, const local_array<int>& step_array,
                    int value_bytes) {
  const int* steps = step_array.data();
  const std::int64_t count = std::ssize(step_array);
  const auto is_taken = [=] SKERRY_PORTABLE(std::int64_t row) {
    return steps[row / rows_per_slice] != not_taken;
  };
  return {tabulate<std::uint8_t>(on, matrix.rows, is_taken), sum_of(on, matrix.rows, is_taken),
          sum_of(on, count,
                 [=] SKERRY_PORTABLE(std::int64_t i) {
                   return steps[i] == not_taken ? 0 : entries_of(matrix, i);
                 }),
          sum_of(on, count, [=] SKERRY_PORTABLE(std::int64_t i) {
            return steps[i] == not_taken
                       ? 0
                       : steps[i] * rows_per_slice * value_bytes + sizeof(row_slice);
          })};
}

}  // namespace

template <scalar T, backend B>
offer<T, B> offer_offset_lists(const B& on, sparse_rows<T> matrix, row_coverage wanted) {
  if (wanted == row_coverage::where_it_pays && !has_shifted_rows(on, matrix)) return {};
  const auto steps = std::make_shared<local_array<int>>(count_steps(on, matrix, sizeof(T), wanted));
  auto [taken, rows, entries, bytes] = survey(on, matrix, *steps, sizeof(T));
  return {
      std::move(taken), rows, entries, bytes, "share column offsets with their neighbours", [=] {
        return std::make_unique<offset_list_stage<T>>(on, matrix, fill_slices(on, matrix, *steps));
      }};
}

#define SKERRY_INSTANTIATE(T)                                                             \
  template offer<T, this_backend> offer_offset_lists(const this_backend&, sparse_rows<T>, \
                                                     row_coverage);
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
