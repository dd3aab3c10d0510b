// Streams the edges of a graph file of any supported format, in batches of its own ids.
#pragma once

#include <skerry/formats/detail/file_share.hpp>
#include <skerry/formats/detail/id_text.hpp>
#include <skerry/formats/graphs.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace skerry::detail {

struct first_part;
struct first_table;

// What the files of one graph share, so that they are read alike. One file at a time may use it.
struct graph_file_set {
  std::optional<graph_reading> reading;
  std::shared_ptr<const first_table> first;
  // An id of several columns is spelled without the first for as long as that has one value. If it
  // proves to have more, the read fails with `scope_varies`, and must start again with
  // `spells_scope`.
  std::optional<std::string> sole_scope;
  bool spells_scope = false;
  // The files of these folders, and all of Parquet or Arrow, are parts that must have the columns
  // of the first.
  std::vector<std::string> folders;
  std::shared_ptr<const first_part> part;
  // Whether later files have nothing to pass on but their scope, so that each may have a copy of
  // this.
  bool is_settled = false;
};

// With a `weight`, every batch has weights.
struct graph_read_options : graph_options {
  graph_read_options() = default;
  explicit graph_read_options(const graph_options& given) : graph_options(given) {}

  // With no `weight`, takes the file's weights if it has any.
  bool finds_weight = false;
  std::shared_ptr<graph_file_set> file_set;
  // The only ids allowed: any other is an error on its line.
  std::optional<id_range> allowed_ids;
  // Takes the plain chunks of edge lists and Matrix Market files, in place of the consumer.
  offload_source offload{};
  // Several readers need a file that `can_be_shared`.
  file_share share{};

  // The options for a format whose edges have one weight or none, once its header has told which.
  [[nodiscard]] graph_read_options with_weight_found(bool has_weights) const {
    graph_read_options found = *this;
    if (finds_weight && !weight && has_weights) found.weight = "weight";
    return found;
  }
};

// What is known about a graph file once all of it has been read.
struct graph_file_summary {
  // Data lines or stored entries.
  std::int64_t edges = 0;
  // The vertices that the file's header declares.
  declared_ids declared{};
  // The vertex count in a SNAP header. Only the consumer can check it, and should warn if it is
  // off.
  std::optional<std::int64_t> stated_vertices{};
  id_rules rules{.has_numbers = true};
  // The rows that are no edges, as an id of theirs is missing.
  std::int64_t skipped_rows = 0;
  bool has_decimal_comma = false;
  // The edges whose weight is missing or NaN, and the line of the first, or 0 if it has no lines.
  std::int64_t missing_weights = 0;
  std::int64_t first_missing_weight = 0;
};

// Passes batches on to `consume`, which it borrows, with `both_ways` set so.
inline batch_consumer going_both_ways(bool both_ways, const batch_consumer& consume) {
  return [both_ways, &consume](id_batch batch) {
    batch.both_ways = both_ways;
    consume(batch);
  };
}

// Reads `path`, or standard input for `-`. Batches may have been delivered before an error.
graph_file_summary stream_graph(const std::string& path, const graph_read_options& options,
                                const batch_consumer& consume);

// Fills `options.file_set` as reading the file would. It reads no pipe, and only the head of a
// file. Returns whether a later file could add to it.
bool sniff_graph(const std::string& path, const graph_read_options& options);

// Whether it is stored unpacked, in a format whose lines or row groups can be read apart. It reads
// no pipe.
bool can_be_shared(const std::string& path, const graph_read_options& options);

}  // namespace skerry::detail
