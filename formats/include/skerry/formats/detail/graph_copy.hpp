// Writes some of the edges of graph files again, in the files' own form and order.
#pragma once

#include <skerry/formats/detail/graph_stream.hpp>
#include <skerry/formats/detail/output_file.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

namespace skerry::detail {

struct opened_file;

// A file that can be read again. A pipe is first copied to an unnamed file in TMPDIR; messages keep
// its own name.
class spooled_file {
 public:
  // `path` may name one of the tables in `options`.
  explicit spooled_file(std::string path, const read_options& options = {});
  spooled_file(spooled_file&&) noexcept;
  spooled_file& operator=(spooled_file&&) noexcept;
  ~spooled_file();

  // Starts a read. It fails if the file has changed since this was made.
  [[nodiscard]] std::unique_ptr<opened_file> open() const;
  void check_unchanged() const;

 private:
  struct state;
  std::unique_ptr<state> state_;
};

// Fails unless the edges of the files can stand under one header, in a file of the name `output`.
// It reads only their heads.
void check_copyable(std::span<const spooled_file> files, const graph_read_options& options,
                    const std::string& output);

// Called from several threads at once. Sets an item of `keep` for each edge of the batch, which has
// weights if the options ask for them. Its positions mean nothing.
using edge_filter = std::function<void(const id_batch&, std::span<std::uint8_t> keep)>;

// Takes a chunk with an edge on each line, the position of the first, their count, and what tells
// which to keep.
using chunk_copier = std::function<void(std::string_view, std::int64_t, std::int64_t,
                                        const std::function<std::vector<std::uint8_t>()>&)>;

// Makes an offload that filters plain chunks in place of an `edge_filter`.
using chunk_filter = std::function<offload_source(const chunk_copier&)>;

// Writes the edges that `filter` keeps, so that `options` read them again, with `skip` or without,
// and returns their number. `vertices` is how many they have, for headers that state it. It gives
// no warnings, and does not commit the file.
std::int64_t copy_edges(std::span<const spooled_file> files, const graph_read_options& options,
                        std::int64_t vertices, const edge_filter& filter, output_file& out,
                        const chunk_filter& plain = {});

}  // namespace skerry::detail
