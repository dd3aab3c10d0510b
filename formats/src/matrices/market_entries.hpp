// Parses the entries of a Matrix Market file in parallel, as they are stored.
#pragma once

#include "matrices/entry_lines.hpp"
#include "matrices/market_header.hpp"
#include "matrices/values.hpp"
#include "text/pipeline.hpp"

#include <cstdint>
#include <functional>
#include <span>

namespace skerry::detail {

// Consecutive entries, with indices from 0. Those of an array have their positions too.
template <scalar T>
struct entry_batch {
  // The number of entries before them in the file, or in this reader's share of it.
  std::int64_t first = 0;
  std::span<const index_t> rows;
  std::span<const index_t> columns;
  std::span<const T> values;
  // They are its first lines of data.
  chunk piece;
};

// Calls `visit(text, line)` for the lines of a placed chunk that hold data.
template <class Visitor>
void for_each_data_line(const chunk& piece, const Visitor& visit) {
  std::int64_t line = piece.first_line;
  for (std::string_view rest = piece.text; !rest.empty(); ++line) {
    const std::string_view text = take_line(rest);
    if (!holds_no_data(text)) visit(text, line);
  }
}

template <scalar T>
struct entry_sink {
  // Optional. Told, by one thread at a time and before any `take` that needs it, how many entries
  // there are so far. That is never more than the header declares.
  std::function<void(std::int64_t)> announce;
  // Called from several threads at once.
  std::function<void(const entry_batch<T>&)> take;
  // Optional.
  entry_lines* lines = nullptr;
  // Optional, for graphs: what goes this way is neither announced nor taken.
  plain_route plain{};
  // Whether the file may have fewer entries than it states.
  bool may_end_early = false;
};

// Reads what follows the header, and returns the number of entries. When it throws for a line,
// every announced entry has been taken. A complex file needs a complex `T`.
template <scalar T>
std::int64_t stream_entries(line_reader& lines, const market_header& header,
                            const read_options& options, const entry_sink<T>& sink);

}  // namespace skerry::detail
