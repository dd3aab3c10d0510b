#include "matrices/market_entries.hpp"

#include "matrices/market_line.hpp"
#include "matrices/market_run.hpp"
#include "text/shared_body.hpp"

#include <fmt/core.h>

#include <memory>
#include <ranges>
#include <utility>
#include <vector>

namespace skerry::detail {
namespace {

// Gives the positions of an array's values, from number `first` on.
void locate_array_values(const market_header& header, std::int64_t first, std::span<index_t> rows,
                         std::span<index_t> columns) {
  const std::int64_t slope = header.is_mirrored() ? 1 : 0;
  const std::int64_t gap = header.symmetry == market_symmetry::skew_symmetric ? 1 : 0;
  const auto top_row = [&](std::int64_t column) { return slope * column + gap; };
  const auto values_before = [&](std::int64_t column) {
    return column * (header.rows - gap) - slope * column * (column - 1) / 2;
  };
  index_t column = *std::ranges::partition_point(
      std::views::iota(index_t{0}, header.columns),
      [&](std::int64_t candidate) { return values_before(candidate + 1) <= first; });
  std::int64_t row = top_row(column) + first - values_before(column);
  for (std::size_t i = 0; i < rows.size(); ++i, ++row) {
    if (row == header.rows) row = top_row(++column);
    rows[i] = static_cast<index_t>(row);
    columns[i] = column;
  }
}

std::string stated_size(const market_header& header) {
  if (!header.is_array) {
    return fmt::format("the size line promises {} {}", header.entries,
                       header.entries == 1 ? "entry" : "entries");
  }
  return fmt::format("a {} x {} {} array holds {}", header.rows, header.columns,
                     name_of(header.symmetry), counted(header.entries, "value"));
}

std::string why_surplus(const market_header& header) {
  std::string cause = stated_size(header) + ", and this is one more";
  if (!header.is_array || !header.is_mirrored()) return cause;
  return cause + (header.symmetry == market_symmetry::skew_symmetric
                      ? "; the diagonal and the upper triangle must be left out"
                      : "; the upper triangle must be left out");
}

// What the chunks that have been placed add up to.
struct file_totals {
  std::int64_t entries = 0;
  // Those among them that other readers have.
  std::int64_t foreign = 0;
  market_tallies<file_tally> tallies;
};

template <scalar T>
class entry_parser final : public chunk_parser {
 public:
  entry_parser(const market_header& header, const entry_sink<T>& sink, file_totals& totals)
      : header_(header), sink_(sink), totals_(totals) {}

  void parse(const chunk& piece) override {
    count_ = 0;
    tallies_ = {};
    if (std::ssize(values_) < piece.lines) {
      rows_.resize(piece.lines);
      columns_.resize(piece.lines);
      values_.resize(piece.lines);
    }
    for (const char* at = piece.begin(); at != piece.end();) {
      if constexpr (std::floating_point<T>) {
        at = read_entry_run<T>(header_, piece, at,
                               {rows_.data(), columns_.data(), values_.data(), count_});
        if (at == piece.end()) break;
      }
      market_entry<real_of<T>> entry;
      if (const char* next = read_plain_entry(header_, at, piece.end(), entry)) {
        keep(entry);
        at = next;
      } else {
        at = parse_unusual_line(piece, at);
      }
    }
  }

  void place(const chunk& piece) override {
    in_file_ = totals_.entries;
    first_ = in_file_ - totals_.foreign;
    has_surplus_ = count_ > header_.entries - in_file_;
    if (has_surplus_) count_ = header_.entries - in_file_;
    if (sink_.lines != nullptr) record_lines(piece, *sink_.lines);
    totals_.entries += count_;
    totals_.tallies.fractions.add(tallies_.fractions, piece);
    totals_.tallies.pattern_values.add(tallies_.pattern_values, piece);
    totals_.tallies.underflows.add(tallies_.underflows, piece);
    if (sink_.announce) sink_.announce(first_ + count_);
  }

  std::optional<std::int64_t> place_plain(const edge_totals& found) override {
    if (found.edges > header_.entries - totals_.entries) return std::nullopt;
    return std::exchange(totals_.entries, totals_.entries + found.edges);
  }

  void consume(const chunk& piece) override {
    if (count_ > 0) {
      const auto rows = std::span(rows_).first(count_);
      const auto columns = std::span(columns_).first(count_);
      if (header_.is_array) locate_array_values(header_, in_file_, rows, columns);
      sink_.take({first_, rows, columns, std::span(values_).first(count_), piece});
    }
    if (!has_surplus_) return;
    std::int64_t seen = 0;
    for_each_data_line(piece, [&](std::string_view text, std::int64_t /*line*/) {
      if (seen++ == count_) throw text_fault{std::to_address(text.begin()), why_surplus(header_)};
    });
  }

 private:
  void keep(const market_entry<real_of<T>>& entry) {
    rows_[count_] = entry.row;
    columns_[count_] = entry.column;
    values_[count_++] = make_scalar<T>(entry.parts[0], entry.parts[1]);
  }

  const char* parse_unusual_line(const chunk& piece, const char* at) {
    std::string_view rest(at, piece.end());
    const std::string_view line = take_line(rest);
    const bool is_cut = piece.unterminated && rest.empty();
    if (!holds_no_data(line)) keep(read_entry<real_of<T>>(header_, line, is_cut, tallies_));
    return std::to_address(rest.begin());
  }

  void record_lines(const chunk& piece, entry_lines& lines) const {
    if (count_ == piece.lines) {
      lines.start_run(first_, piece.first_line);
      return;
    }
    std::int64_t entry = first_;
    for_each_data_line(piece, [&](std::string_view /*text*/, std::int64_t line) {
      if (entry < first_ + count_) lines.start_run(entry++, line);
    });
  }

  const market_header header_;
  const entry_sink<T>& sink_;
  file_totals& totals_;

  // The current chunk's entries are the first `count_` of these.
  std::vector<index_t> rows_;
  std::vector<index_t> columns_;
  std::vector<T> values_;
  std::int64_t count_ = 0;
  // The entries before them in this reader's share, and in the file.
  std::int64_t first_ = 0;
  std::int64_t in_file_ = 0;
  bool has_surplus_ = false;
  market_tallies<chunk_tally> tallies_;
};

class entry_counter final : public chunk_parser {
 public:
  explicit entry_counter(std::int64_t& entries) : entries_(entries) {}

  void parse(const chunk& piece) override {
    count_ = piece.lines;
    if (all_start_with_numbers(piece.text)) return;
    count_ = 0;
    for_each_data_line(piece, [&](std::string_view /*text*/, std::int64_t /*line*/) { ++count_; });
  }
  void place(const chunk& /*piece*/) override { entries_ += count_; }
  void consume(const chunk& /*piece*/) override {}

 private:
  // Blanks, line ends and comment marks all come before the signs. The loop has no branch, so it
  // vectorises.
  static bool all_start_with_numbers(std::string_view text) {
    std::uint8_t other = text.front() < '+' ? 1 : 0;
    for (std::size_t i = 1; i < text.size(); ++i) {
      const int starts_line =
          int{text[i - 1] == '\n'} | (int{text[i - 1] == '\r'} & int{text[i] != '\n'});
      other |= static_cast<std::uint8_t>(starts_line & int{text[i] < '+'});
    }
    return other == 0;
  }

  std::int64_t& entries_;
  std::int64_t count_ = 0;
};

void warn_of(const market_tallies<file_tally>& tallies, const read_options& options,
             const input& content) {
  if (const file_tally& seen = tallies.fractions; seen.count > 0) {
    warn(options, content, seen.first_line,
         fmt::format("the banner says integer; kept {} with a fraction, such as {}",
                     counted(seen.count, "value"), seen.example));
  }
  if (const file_tally& seen = tallies.pattern_values; seen.count > 0) {
    warn(options, content, seen.first_line,
         fmt::format("the banner says pattern; ignored {}, such as {}",
                     counted(seen.count, "value"), seen.example));
  }
  warn_of_underflows(options, content, tallies.underflows);
}

}  // namespace

template <scalar T>
std::int64_t stream_entries(line_reader& lines, const market_header& header,
                            const read_options& options, const entry_sink<T>& sink) {
  file_totals totals;
  const sharing_rules rules{
      .make_surveyor =
          [](slab_findings& found) { return std::make_unique<entry_counter>(found.entries); },
      .count_entries =
          [&](std::int64_t entries) {
            const std::int64_t before = std::min(entries, header.entries);
            totals.foreign += before - std::exchange(totals.entries, before);
          }};
  const std::int64_t last_line = parse_share(
      lines, options, [&] { return std::make_unique<entry_parser<T>>(header, sink, totals); },
      sink.plain, rules);
  if (totals.entries < header.entries && !sink.may_end_early) {
    lines.content().fail(header.size_line,
                         fmt::format("{}, but the file ends after {} (line {})",
                                     stated_size(header), totals.entries, last_line));
  }
  auto& [fractions, pattern_values, underflows] = totals.tallies;
  for (file_tally* each : {&fractions, &pattern_values, &underflows})
    pool(lines.content().share(), *each);
  warn_of(totals.tallies, options, lines.content());
  return totals.entries;
}

#define SKERRY_INSTANTIATE(T)                                                                   \
  template std::int64_t stream_entries(line_reader&, const market_header&, const read_options&, \
                                       const entry_sink<T>&);
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)
#undef SKERRY_INSTANTIATE

}  // namespace skerry::detail
