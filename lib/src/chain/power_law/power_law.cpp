// The `power-law` layout, for graphs in which a few rows and columns hold much of the matrix. Work
// is shared by entries, and x is first copied in order of use, so that its hot part is small.
#include "chain/derived.hpp"
#include "chain/stage.hpp"
#ifdef __CUDACC__
#include "chain/power_law/multiply_gpu.cuh"
#else
#include "chain/power_law/multiply_cpu.hpp"
#endif

namespace skerry::detail {
namespace {

struct column_ranking {
  // The columns that are used, from rank 1 on.
  local_array<index_t> columns;
  std::int64_t hot_ranks;
  std::int64_t hot_entries;
};

column_ranking rank_columns(const this_backend& on, row_pattern matrix, std::int64_t most_hot) {
  auto use_array = zeros<std::uint32_t>(on, matrix.columns);
  std::uint32_t* uses = use_array.data();
  for_each_light(on, matrix.entries, [=] SKERRY_PORTABLE(std::int64_t i) {
    relaxed_atomics::fetch_add(uses + matrix.indices[i], 1U);
  });
  // Columns of about equal use keep their order, so that the copy of x reads it in few sweeps.
  constexpr std::uint32_t little_use = 7;
  const auto used_array = indices_where<index_t>(
      on, matrix.columns, [=] SKERRY_PORTABLE(std::int64_t i) { return uses[i] != 0; });
  const index_t* used = used_array.data();
  const sorted_keys ranked =
      sort_keys(on, std::ssize(used_array), word_bits, [=] SKERRY_PORTABLE(std::int64_t i) {
        int key = word_bits;
        for (std::uint32_t use = uses[used[i]] | little_use; use != 0; use /= 2) --key;
        return key;
      });
  const std::int64_t* order = ranked.origins.data();
  const std::int64_t hot_ranks = std::min(std::ssize(used_array) + 1, most_hot);
  return {tabulate<index_t>(on, std::ssize(used_array),
                            [=] SKERRY_PORTABLE(std::int64_t i) { return used[order[i]]; }),
          hot_ranks, sum_of(on, hot_ranks - 1, [=] SKERRY_PORTABLE(std::int64_t i) {
            return uses[used[order[i]]];
          })};
}

struct stream_pattern {
  std::int64_t steps;
  local_array<std::uint32_t> codes;
  local_array<source_t> sources;
  local_array<index_t> first_rows;
};

stream_pattern fill_stream(const this_backend& on, row_pattern matrix,
                           const local_array<index_t>& ranked_columns, int value_bytes) {
  local_array<std::uint32_t> rank_array(on, matrix.columns);
  std::uint32_t* ranks = rank_array.data();
  const index_t* columns = ranked_columns.data();
  for_each_light(on, std::ssize(ranked_columns), [=] SKERRY_PORTABLE(std::int64_t i) {
    ranks[columns[i]] = static_cast<std::uint32_t>(i + 1);
  });

  const auto starts = sums_before(on, matrix.rows, [=] SKERRY_PORTABLE(std::int64_t row) {
    return std::max<std::int64_t>(matrix.length(row), 1);
  });
  const row_pattern padded{
      .rows = matrix.rows, .entries = last_of(on, starts), .wide_offsets = starts.data()};
  const auto row_array = entry_rows(on, padded);
  const index_t* rows = row_array.data();
  const std::int64_t steps = divide_up(padded.entries, entries_per_step);
  const std::int64_t per_share = std::int64_t{steps_per_share(steps)} * entries_per_step;

  stream_pattern result{
      steps, zeros<std::uint32_t>(on, steps * entries_per_step),
      filled(on, steps * entries_per_step, no_source),
      tabulate<index_t>(on, divide_up(padded.entries, per_share) + 1,
                        [=] SKERRY_PORTABLE(std::int64_t i) {
                          return i * per_share < padded.entries ? rows[i * per_share] : matrix.rows;
                        })};
  std::uint32_t* codes = result.codes.data();
  source_t* sources = result.sources.data();
  for_each(on, padded.entries, [=] SKERRY_PORTABLE(std::int64_t i) {
    const index_t row = rows[i];
    std::uint32_t code = i + 1 == padded.start(row + 1) ? ends_row : 0;
    if (matrix.length(row) != 0) {
      const std::int64_t entry = matrix.start(row) + i - padded.start(row);
      code |= ranks[matrix.indices[entry]];
      sources[stream_place(i, value_bytes)] = static_cast<source_t>(entry);
    }
    codes[stream_place(i, sizeof(code))] = code;
  });
  return result;
}

template <class Number>
void copy_by_rank(const this_backend& on, const local_array<index_t>& ranked_columns,
                  const Number* x, Number* ranked_x) {
  const index_t* columns = ranked_columns.data();
  for_each(on, std::ssize(ranked_columns),
           [=] SKERRY_PORTABLE(std::int64_t i) { ranked_x[i + 1] = x[columns[i]]; });
}

template <scalar T>
class power_law_stage final : public stage<T> {
 public:
  power_law_stage(const this_backend& on, const number<T>* values, column_ranking ranking,
                  stream_pattern pattern)
      : on_(on),
        ranking_(std::move(ranking)),
        steps_(pattern.steps),
        codes_(std::move(pattern.codes)),
        values_(on, std::move(pattern.sources), values),
        ranked_x_(zeros<number<T>>(on, ranking_.columns.size() + 1)),
        split_(on, std::move(pattern.first_rows)) {}

  void apply(const number<T>* x, const output<number<T>>& y) override {
    copy_by_rank(on_, ranking_.columns, x, ranked_x_.data());
    multiply_stream<number<T>>(on_,
                               {steps_, steps_per_share(steps_), codes_.data(), values_.data(),
                                ranked_x_.data(), static_cast<std::uint32_t>(ranking_.hot_ranks)},
                               split_.borrow(), y);
    split_.join(on_, y);
  }
  bool refresh() override {
    values_.refresh(on_);
    return true;
  }
  [[nodiscard]] std::string layout() const override { return "power-law"; }

 private:
  this_backend on_;
  column_ranking ranking_;
  std::int64_t steps_;
  local_array<std::uint32_t> codes_;
  packed_values<number<T>, this_backend> values_;
  local_array<number<T>> ranked_x_;
  split_rows<number<T>> split_;
};

// A column that is fetched in advance must be read many times.
constexpr int least_uses_of_a_hot_column = 128;

// The hot columns must be few of those in use, and hold many of the entries.
bool pays(const row_pattern& matrix, const column_ranking& ranking) {
  return 4 * ranking.hot_ranks <= std::ssize(ranking.columns) &&
         4 * ranking.hot_entries >= matrix.entries &&
         ranking.hot_entries * std::ssize(ranking.columns) >=
             2 * ranking.hot_ranks * matrix.entries &&
         ranking.hot_entries >= least_uses_of_a_hot_column * ranking.hot_ranks;
}

}  // namespace

template <scalar T, backend B>
offer<T, B> offer_power_law(const B& on, sparse_rows<T> matrix, row_coverage wanted) {
  const bool must_pay = wanted == row_coverage::where_it_pays;
  const std::int64_t most_hot = hot_bytes(on) / sizeof(T);
  if (must_pay && matrix.entries < least_uses_of_a_hot_column * most_hot) return {};
  const auto ranking = std::make_shared<column_ranking>(rank_columns(on, matrix, most_hot));
  if (must_pay && !pays(matrix, *ranking)) return {};
  const std::int64_t hot_percent =
      100 * ranking->hot_entries / std::max<std::int64_t>(matrix.entries, 1);
  return {.taken = {},
          .rows = matrix.rows,
          .entries = matrix.entries,
          .bytes = csr_bytes(matrix.rows, matrix.entries + std::ssize(ranking->columns), sizeof(T)),
          .reason = "have " + std::to_string(hot_percent) + "% of their entries in " +
                    std::to_string(ranking->hot_ranks - 1) + " columns",
          .build = [=] {
            stream_pattern pattern = fill_stream(on, matrix, ranking->columns, sizeof(T));
            return std::make_unique<power_law_stage<T>>(on, matrix.values, std::move(*ranking),
                                                        std::move(pattern));
          }};
}

#define SKERRY_INSTANTIATE(T)                                                          \
  template offer<T, this_backend> offer_power_law(const this_backend&, sparse_rows<T>, \
                                                  row_coverage);
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
