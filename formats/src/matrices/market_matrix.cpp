#include "matrices/market_matrix.hpp"

#include "matrices/market_entries.hpp"
#include "matrices/symmetry.hpp"
#include "matrices/values.hpp"
#include "strings/tokens.hpp"
#include "text/shared_body.hpp"

#include <fmt/core.h>

#include <mutex>
#include <shared_mutex>

namespace skerry::detail {
namespace {

// Whether the rest of the file is known to be long enough for the entries that it declares.
bool has_room_for_entries(input& content, const market_header& header) {
  const std::uint64_t shortest_line = header.is_array || header.is_vector ? 2 : 4;
  const auto offset = content.offset_in_file();
  return offset &&
         std::cmp_less_equal(header.entries, (content.file().size() - *offset + 1) / shortest_line);
}

// Gathers batches into one matrix, in file order.
template <scalar T>
class entry_collector {
 public:
  entry_collector(const cpu& host, const market_header& header) : host_(host), header_(header) {
    matrix_.rows = header.rows;
    matrix_.columns = header.columns;
  }

  // Room that is never written costs no memory, so that for mirror images is set aside at once.
  void reserve(std::size_t entries) {
    const std::size_t copies = header_.is_mirrored() ? 2 : 1;
    if (copies * entries > matrix_.values.size()) {
      make_room(copies * entries, copies * header_.entries);
    }
  }

  void announce(std::int64_t entries) {
    reserve(entries);
    count_ = entries;
  }

  void take(const entry_batch<T>& batch) {
    const std::shared_lock lock(moving_);
    std::ranges::copy(batch.rows, matrix_.row_indices.data() + batch.first);
    std::ranges::copy(batch.columns, matrix_.column_indices.data() + batch.first);
    std::ranges::copy(batch.values, matrix_.values.data() + batch.first);
  }

  [[nodiscard]] coo_view<T, cpu> stored() const {
    return {matrix_.rows, matrix_.columns, matrix_.row_indices.borrow().subview(0, count_),
            matrix_.column_indices.borrow().subview(0, count_),
            matrix_.values.borrow().subview(0, count_)};
  }

  coo_matrix<T, cpu> finish(bool is_first_share) && {
    if (header_.is_mirrored()) {
      count_ = append_mirror_images(host_, header_.symmetry, matrix_, count_);
    }
    if (is_first_share && header_.is_array && header_.symmetry == market_symmetry::skew_symmetric) {
      append_zero_diagonal();
    }
    matrix_.row_indices.truncate(count_);
    matrix_.column_indices.truncate(count_);
    matrix_.values.truncate(count_);
    return std::move(matrix_);
  }

 private:
  void make_room(std::size_t needed, std::size_t declared) {
    const std::unique_lock lock(moving_);
    grow(host_, matrix_.row_indices, count_, needed, declared);
    grow(host_, matrix_.column_indices, count_, needed, declared);
    grow(host_, matrix_.values, count_, needed, declared);
  }

  void append_zero_diagonal() {
    make_room(count_ + matrix_.rows, count_ + matrix_.rows);
    for (index_t i = 0; i < matrix_.rows; ++i, ++count_) {
      matrix_.row_indices[count_] = matrix_.column_indices[count_] = i;
      matrix_.values[count_] = T{};
    }
  }

  cpu host_;
  const market_header& header_;
  coo_matrix<T, cpu> matrix_;
  std::int64_t count_ = 0;
  // Batches are copied in side by side, except while the arrays move to larger ones.
  std::shared_mutex moving_;
};

template <scalar T>
void warn_of_complex_diagonal(const read_options& options, const input& content,
                              const entry_lines& lines, coo_view<T, cpu> stored) {
  file_tally found;
  for (std::int64_t i = 0; i < std::ssize(stored.values); ++i) {
    if (stored.row_indices[i] != stored.column_indices[i]) continue;
    if (std::imag(stored.values[i]) != 0 && found.count++ == 0) found.first_line = lines.line_of(i);
  }
  pool(content.share(), found);
  if (found.count == 0) return;
  warn(options, content, found.first_line,
       fmt::format("the banner says hermitian; kept {} with an imaginary part",
                   counted(found.count, "diagonal value")));
}

}  // namespace

template <scalar T>
coo_matrix<T, cpu> read_market_matrix(line_reader& lines, const market_header& header,
                                      const read_options& options) {
  const cpu host(options.threads);
  input& content = lines.content();
  entry_collector<T> collector(host, header);
  const file_share& share = content.share();
  if (has_room_for_entries(content, header)) {
    // Lines differ in length, so a share may well have more than its part of the entries.
    collector.reserve(std::min(header.entries, 2 * header.entries / share.readers));
  }

  entry_lines lines_of_entries;
  // Fails for the first entry that goes against the symmetry, if it comes before `line`.
  const auto check_symmetry_before = [&](std::int64_t line) {
    if (!header.is_mirrored()) return;
    const coo_view<T, cpu> stored = collector.stored();
    file_tally fault;
    if (const auto own = first_contradiction(host, header.symmetry, stored)) {
      fault = {1, lines_of_entries.line_of(own->entry), own->cause};
    }
    pool_contradictions(host, share, header.symmetry, stored.row_indices, stored.column_indices,
                        lines_of_entries, fault);
    if (fault.count > 0 && fault.first_line < line) content.fail(fault.first_line, fault.example);
  };
  try {
    stream_entries<T>(lines, header, options,
                      {.announce = [&](std::int64_t entries) { collector.announce(entries); },
                       .take = [&](const entry_batch<T>& batch) { collector.take(batch); },
                       .lines = header.is_mirrored() ? &lines_of_entries : nullptr});
  } catch (const input_error& later_fault) {
    check_symmetry_before(later_fault.line());
    throw;
  }
  check_symmetry_before(INT64_MAX);
  if (header.symmetry == market_symmetry::hermitian) {
    warn_of_complex_diagonal(options, content, lines_of_entries, collector.stored());
  }
  return std::move(collector).finish(share.reader == 0);
}

#define SKERRY_INSTANTIATE(T)                                                        \
  template coo_matrix<T, cpu> read_market_matrix(line_reader&, const market_header&, \
                                                 const read_options&);
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)
#undef SKERRY_INSTANTIATE

}  // namespace skerry::detail
