// Weighs the entry streams against each other. Each is judged by the bytes that it stores and by
// the reads of x that miss the nearest cache, which are counted in a sample of the matrix.
#include "chain/streams/stages.hpp"

#include <cmath>

namespace skerry::detail {
namespace {

constexpr bool on_host = std::same_as<this_backend, cpu>;

// How many neighbouring entries find each other's items of x in the nearest cache. On the device
// the blocks of a CSR kernel are scattered over the multiprocessors, and a stream's shares are not.
constexpr std::int64_t csr_window = on_host ? 1 << 16 : 1 << 12;
constexpr std::int64_t stream_window = on_host ? 1 << 16 : 1 << 15;
// A column that is fetched in advance must be read many times.
constexpr int least_uses_of_a_hot_column = 128;

std::string percent(double part) { return std::to_string(std::lround(100 * part)) + "%"; }

std::int64_t table_size_of(const std::optional<item_kinds>& dictionary) {
  return dictionary ? table_size_for(std::ssize(dictionary->examples)) : 0;
}

template <scalar T>
class stream_offers {
 public:
  using any_offer = offer<T, this_backend>;

  stream_offers(const this_backend& on, sparse_rows<T> matrix,
                std::shared_ptr<const std::optional<item_kinds>> dictionary)
      : on_(on),
        matrix_(matrix),
        dictionary_(std::move(dictionary)),
        rows_(std::make_shared<ordered_rows>(on, matrix)),
        csr_reads_(far_reads(*rows_, csr_window)) {}

  [[nodiscard]] any_offer entry_stream() const {
    const double reads =
        stream_window == csr_window ? csr_reads_ : far_reads(*rows_, stream_window);
    return whole(std::make_shared<column_ranking>(), reads, "are read as one stream");
  }

  [[nodiscard]] any_offer power_law() const {
    const std::int64_t most_hot = hot_items<T>(on_) - table_size();
    const auto ranking = std::make_shared<column_ranking>(rank_columns(on_, matrix_, most_hot));
    const double hot = static_cast<double>(ranking->hot_entries) / entries();
    return whole(ranking, 1 - hot,
                 "have " + percent(hot) + " of their entries in " +
                     std::to_string(ranking->hot_columns) + " columns");
  }

  // Ranking all columns is costly. The hot ones hold at most about twice the entries that a cache
  // of four times their size would serve.
  [[nodiscard]] bool power_law_could_beat(const any_offer& other) const {
    const std::int64_t most_hot = hot_items<T>(on_);
    const auto could_with = [&](double hot) {
      return stored_bytes(sizeof(wide_code), table_size()) - saved_reads(1 - hot) < other.cost();
    };
    return matrix_.entries >= least_uses_of_a_hot_column * most_hot && could_with(1) &&
           could_with(2 * repeated_columns(on_, matrix_, 4 * most_hot));
  }

  [[nodiscard]] any_offer local_columns() const {
    const double columns = distinct_reads(on_, rows_->borrow(), entries_per_block, 1);
    any_offer best = in_blocks(rows_, std::make_shared<local_array<index_t>>(), columns);
    if (columns <= most_columns_in_good_order) return best;
    auto regions = grow_regions(on_, rows_->borrow(), entries_per_block / 2);
    if (!regions) return best;
    const auto grouped = std::make_shared<ordered_rows>(on_, matrix_, std::move(regions->order));
    any_offer other =
        in_blocks(grouped, std::make_shared<local_array<index_t>>(std::move(regions->starts)),
                  distinct_reads(on_, grouped->borrow(), entries_per_block, 1));
    return other.cost() < best.cost() ? std::move(other) : std::move(best);
  }

 private:
  [[nodiscard]] double entries() const { return static_cast<double>(matrix_.entries); }
  [[nodiscard]] std::int64_t times_entries(double each) const {
    return std::llround(each * entries());
  }
  [[nodiscard]] std::int64_t table_size() const { return table_size_of(*dictionary_); }
  [[nodiscard]] double far_reads(const ordered_rows& rows, std::int64_t window) const {
    return distinct_reads(on_, rows.borrow(), window, line_bytes / sizeof(T));
  }
  [[nodiscard]] std::int64_t saved_reads(double reads) const {
    return times_entries(far_read_bytes * (csr_reads_ - reads));
  }
  [[nodiscard]] std::int64_t stored_bytes(int code_bytes, std::int64_t table) const {
    return rows_->borrow().positions * (code_bytes + bytes_per_value(table, sizeof(T)));
  }
  [[nodiscard]] std::string with_values(const std::string& reason, std::int64_t table) const {
    const std::optional<item_kinds>& found = *dictionary_;
    if (table == 0 || !found) return reason;
    const std::size_t kinds = found->examples.size();
    return reason + (kinds == 1 ? ", and have one value"
                                : ", and have " + std::to_string(kinds) + " distinct values");
  }

  [[nodiscard]] any_offer whole(const std::shared_ptr<column_ranking>& ranking, double reads,
                                const std::string& reason) const {
    // The copy of x reads a column's number and its item, and writes that.
    const std::int64_t copied = std::ssize(ranking->columns) * (sizeof(index_t) + 2 * sizeof(T));
    return {.taken = {},
            .rows = matrix_.rows,
            .entries = matrix_.entries,
            .bytes = stored_bytes(sizeof(wide_code), table_size()) + copied,
            .reason = with_values(reason, table_size()),
            .build =
                [*this, ranking] {
                  whole_stream stream = stream_whole(on_, rows_->borrow(), ranking->columns);
                  return std::make_unique<whole_stream_stage<T>>(on_, matrix_, std::move(stream),
                                                                 std::move(*ranking), *dictionary_);
                },
            .saved_reads = saved_reads(reads)};
  }

  [[nodiscard]] any_offer in_blocks(const std::shared_ptr<ordered_rows>& rows,
                                    const std::shared_ptr<local_array<index_t>>& regions,
                                    double columns) const {
    // On the device each block copies the table, so that has to be small.
    const std::int64_t table = on_host || table_size() <= most_byte_kinds ? table_size() : 0;
    // Blocks with too many columns are cut, and the pieces have less in common.
    const bool fits =
        columns * static_cast<double>(entries_per_block) <= most_local_columns(sizeof(T));
    const std::int64_t window = on_host ? stream_window
                                : fits  ? entries_per_block
                                        : most_local_columns(sizeof(T));
    // A row out of order needs its number, and has a line of y to itself.
    const std::int64_t moved_rows = regions->empty() ? 0 : matrix_.rows;
    return {.taken = {},
            .rows = matrix_.rows,
            .entries = matrix_.entries,
            .bytes = stored_bytes(sizeof(local_code), table) +
                     (times_entries(columns) + moved_rows) * std::int64_t{sizeof(index_t)},
            .reason = with_values(
                std::string(regions->empty() ? "" : "can be grouped so that they ") +
                    "use a new column for " + percent(columns) + " of a block's entries",
                table),
            .build =
                [*this, rows, regions, table] {
                  local_stream stream = stream_in_blocks(on_, rows->borrow(), *regions, sizeof(T));
                  const std::optional<item_kinds> none;
                  return std::make_unique<local_columns_stage<T>>(on_, matrix_, std::move(stream),
                                                                  std::move(*rows).take_order(),
                                                                  table != 0 ? *dictionary_ : none);
                },
            .saved_reads = saved_reads(far_reads(*rows, window)) - moved_rows * far_read_bytes};
  }

  this_backend on_;
  sparse_rows<T> matrix_;
  std::shared_ptr<const std::optional<item_kinds>> dictionary_;
  std::shared_ptr<ordered_rows> rows_;
  double csr_reads_;
};

}  // namespace

template <scalar T, backend B>
offer<T, B> offer_stream(const B& on, sparse_rows<T> matrix, chain_layout wanted,
                         std::int64_t bytes_to_beat) {
  if (matrix.entries == 0) return {};
  const auto dictionary = std::make_shared<const std::optional<item_kinds>>(
      find_dictionary(on, matrix.values, matrix.entries, hot_items<T>(on) / 2));
  const int value_bytes = bytes_per_value(table_size_of(*dictionary), sizeof(T));
  if (matrix.entries * (value_bytes + std::int64_t{sizeof(local_code)}) >= bytes_to_beat) return {};

  const stream_offers<T> offers(on, matrix, dictionary);
  if (wanted == chain_layout::entry_stream) return offers.entry_stream();
  if (wanted == chain_layout::power_law) return offers.power_law();
  offer<T, B> best = offers.local_columns();
  if (wanted == chain_layout::local_columns) return best;
  const auto consider = [&](offer<T, B> other) {
    if (other.cost() < best.cost()) best = std::move(other);
  };
  consider(offers.entry_stream());
  if (offers.power_law_could_beat(best)) consider(offers.power_law());
  return best;
}

#define SKERRY_INSTANTIATE(T)                                                                     \
  template offer<T, this_backend> offer_stream(const this_backend&, sparse_rows<T>, chain_layout, \
                                               std::int64_t);
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
