// Parses the body of a text file that several processes may share, with the outcome of one pass.
//
// A slab is surveyed before it is parsed. Pooled, the surveys tell each reader the number of its
// first line and of its first entry, and whether it starts inside quotes.
#pragma once

#include "text/pipeline.hpp"
#include "text/warnings.hpp"

namespace skerry::detail {

// The record that is still inside quotes after the chunks placed so far, if any, and its first
// line.
struct open_record {
  std::string text;
  std::int64_t line = 0;
};

// What a surveyor finds, beyond the lines.
struct slab_findings {
  std::int64_t entries = 0;
  bool has_quotes = false;
  // It starts where a line does.
  open_record open;
};

// The defaults suit a format whose every line stands alone.
struct sharing_rules {
  std::function<std::unique_ptr<chunk_parser>(slab_findings&)> make_surveyor{};
  // Told how many entries come before each slab, and at last how many there are.
  std::function<void(std::int64_t)> count_entries{};
};

// As `parse_chunks`, for this reader's slabs. Every reader throws for the file's first fault.
std::int64_t parse_share(line_reader& header, const read_options& options,
                         const chunk_parser_factory& make_parser, const plain_route& plain = {},
                         const sharing_rules& rules = {});

// For what readers exchange.

template <class Plain>
std::string bytes_of(const Plain& value) {
  return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

template <class Plain>
Plain from_bytes(std::string_view bytes) {
  Plain value;
  bytes.copy(reinterpret_cast<char*>(&value), sizeof(value));
  return value;
}

// These turn what one reader counted into what all did.
void pool(const file_share& share, file_tally& tally);
void pool(const file_share& share, edge_totals& totals);

}  // namespace skerry::detail
