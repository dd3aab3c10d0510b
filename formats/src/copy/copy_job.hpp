// What the copying of every format shares.
#pragma once

#include "edges/readers.hpp"
#include "tables/head.hpp"
#include "text/opened_file.hpp"

#include <skerry/formats/detail/graph_copy.hpp>

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace skerry::detail {

// Calls `read` with the file's lines, and refuses a file that has changed since its first read.
void read_unchanged(const spooled_file& file, const std::function<void(line_reader&)>& read);

// Calls `read` with the file's format, and its lines after those that are to be skipped.
void read_again(const spooled_file& file, const graph_read_options& options,
                const std::function<void(graph_format, line_reader&)>& read);

// The lines at the top of a file, with their ends.
struct file_top {
  // The UTF-8 mark if the file has one, and a blank line for each that is skipped. So a copy can be
  // read with `skip` or without.
  std::string lead;
  std::vector<numbered_line> lines;

  // That of the last line.
  [[nodiscard]] std::string_view line_end() const;
};

struct copy_job {
  // At least one. The first gives the header.
  std::vector<const spooled_file*> files;
  graph_read_options options;
  std::int64_t vertices = 0;
  const edge_filter& filter;
  output_file& out;
  const chunk_filter& plain;

  void for_each_file(const std::function<void(line_reader&)>& read) const;
  // Reads as far as the first line that `is_last` accepts.
  [[nodiscard]] file_top top_of(const spooled_file& file,
                                const std::function<bool(const numbered_line&)>& is_last) const;
  // An item for each edge.
  [[nodiscard]] std::vector<std::uint8_t> choose(id_batch batch) const;
};

struct kept_text {
  std::string text;
  std::int64_t edges = 0;
  // In place of `text`, lines that are borrowed.
  std::string_view chunk{};
  // False if it is known to have no `#` and no `%`.
  bool may_have_marks = true;

  [[nodiscard]] std::string_view all() const { return chunk.empty() ? text : chunk; }
};

// The records, one for each edge of the batch, that the job keeps.
kept_text keep_records(const copy_job& job, const id_batch& batch,
                       std::span<const std::string_view> records);

// The lines of a chunk that have a flag set in `keep`. They last until the chunk changes or this
// thread calls again.
kept_text keep_lines(std::string_view lines, std::span<const std::uint8_t> keep);

// Puts in order the texts that several threads make of one file's items.
class text_sequence {
 public:
  explicit text_sequence(std::function<void(const kept_text&)> write) : write_(std::move(write)) {}

  // Makes the text of `count` items from `first` on, and writes it once all before it are written.
  // Items are numbered from 0, with no gap. If an earlier call has thrown, it writes nothing.
  void add(std::int64_t first, std::int64_t count, const std::function<kept_text()>& make);

 private:
  std::function<void(const kept_text&)> write_;
  std::mutex mutex_;
  std::condition_variable moved_;
  // By their first items, with their counts.
  std::map<std::int64_t, std::pair<const kept_text*, std::int64_t>> queued_;
  std::int64_t next_ = 0;
  std::int64_t first_failed_ = std::numeric_limits<std::int64_t>::max();
};

// Each returns the number of edges written.
std::int64_t copy_edge_list(const copy_job& job);
std::int64_t copy_matrix_market(const copy_job& job);
std::int64_t copy_dimacs(const copy_job& job);
std::int64_t copy_metis(const copy_job& job);
std::int64_t copy_npy(const copy_job& job);
std::int64_t copy_neighbour_lists(const copy_job& job, graph_format format);

}  // namespace skerry::detail
