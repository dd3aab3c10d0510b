// Parses the body of a text file on several threads, with the outcome of a single pass.
#pragma once

#include "text/chunk.hpp"
#include "text/line_reader.hpp"

#include <skerry/formats/detail/line_offload.hpp>
#include <skerry/formats/read_options.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

namespace skerry::detail {

// A format's work on one chunk after another; each thread has its own. Every step may throw
// `text_fault` or anything else. After a `text_fault` from `parse`, the other two steps still run,
// on what was parsed before it, so that they can throw for an earlier line.
class chunk_parser {
 public:
  virtual ~chunk_parser() = default;
  // Runs in parallel, before anything is known of earlier chunks.
  virtual void parse(const chunk& piece) = 0;
  // Runs for one chunk at a time, in file order, on any thread. State that parsers share needs no
  // lock here. Keep it short.
  virtual void place(const chunk& piece) = 0;
  // Runs in parallel, on the thread that parsed the chunk.
  virtual void consume(const chunk& piece) = 0;

  // Stands for all three steps on a chunk that an offload has parsed, at the time of `place`.
  // Returns the position of its first edge, or nothing to go through them after all, as earlier
  // chunks have left this one in doubt.
  virtual std::optional<std::int64_t> place_plain(const edge_totals& /*found*/) {
    return std::nullopt;
  }
};

// Called by one thread at a time.
using chunk_parser_factory = std::function<std::unique_ptr<chunk_parser>()>;

// Where a format's plain chunks go, if anywhere, and what their lines look like.
struct plain_route {
  offload_source offload;
  line_form form;
};

// Runs the lines that `header` has not read through parsers, and returns the number of the file's
// last line. Of all that is thrown, the earliest chunk's reaches the caller, with a `text_fault`
// turned into an `input_error`. It pauses as the content's share asks.
std::int64_t parse_chunks(line_reader& header, const read_options& options,
                          const chunk_parser_factory& make_parser, const plain_route& plain = {});

struct parsed_range {
  std::int64_t last_line = 0;
  // Where the text of that line stops in the file.
  std::uint64_t end = 0;
};

// Takes a range and the number of lines before it. It is of no use once it has thrown.
using range_parser = std::function<parsed_range(byte_range, std::int64_t)>;

// The same for one range after another, of a file that is read at offsets.
range_parser parser_of_ranges(line_reader& header, const read_options& options,
                              const chunk_parser_factory& make_parser,
                              const plain_route& plain = {});

}  // namespace skerry::detail
