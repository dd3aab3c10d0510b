// What every reader takes. Readers throw `input_error`, for the first fault in the file.
#pragma once

#include <skerry/formats/arrow.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>

namespace skerry {

/// Something worth knowing about an input. A doubt about how to read it is an error instead.
struct read_warning {
  std::string file;
  /// The first line that it applies to; 0 when it is about the whole file.
  std::int64_t line = 0;
  std::string message;
};

/// What to do with an id that is empty, or is a word for a missing value such as `NA` or `None`.
enum class missing_ids : std::uint8_t {
  refuse,
  /// Its row is no edge, and the row's other id stays a vertex.
  skip,
  /// The word is a real id. An empty one is still refused.
  keep,
};

struct read_options {
  /// 0 uses every core.
  int threads = 0;
  /// How much text a thread takes at a time; 0 lets the reader choose. It never changes a result.
  std::size_t chunk_bytes = 0;
  /// Called by one thread at a time, not always the caller's. Unset, warnings are dropped.
  std::function<void(const read_warning&)> on_warning;
  /// Called by one thread at a time, with the bytes taken from the file so far and the file's
  /// size, which is 0 for a pipe.
  std::function<void(const std::string& file, std::uint64_t done, std::uint64_t size)> on_progress;
  /// Tables in memory, by names that stand in place of the paths of edges, nodes or labels.
  std::map<std::string, arrow_table> tables;
};

}  // namespace skerry
