// The steps from streamed files to a graph, which the public readers and the apps share.
#pragma once

#include <skerry/detail/id_labels.hpp>
#include <skerry/formats/detail/graph_stream.hpp>

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace skerry::detail {

void warn_about(const read_options& options, const std::string& path, std::int64_t line,
                std::string message);

// These warn only if there is cause.

// `dropped` tells whether there are thresholds, which such edges never pass.
void warn_of_missing_weights(const read_options& options, const std::string& path,
                             std::int64_t first_line, std::int64_t count, bool dropped);
// For a file that is the whole graph.
void warn_of_stated_vertices(const read_options& options, const std::string& path,
                             std::optional<std::int64_t> stated, std::int64_t vertices);

vertex_id id_in_row(const id_labels& ids, std::int64_t row);
// Ids whose `type` is text stay so, even if all spell numbers.
id_list list_of(const cpu& host, const id_labels& ids, const column_type& type);

struct ordered_graph {
  id_labels ids;
  // Its vertices are the rows of `ids`.
  edge_list<cpu> graph;
  std::vector<double> weights;
};

// Keeps the edges of one file in their order, and numbers their ids in id order.
class edge_collector {
 public:
  explicit edge_collector(const cpu& host) : host_(host), table_(host) {}

  // Threads may call it at once.
  void add(const id_batch& batch);
  // Call it once. The result borrows the bytes of text ids from this collector.
  ordered_graph finish(const declared_ids& declared);

 private:
  struct piece {
    std::vector<edge> edges;
    std::vector<double> weights;
  };

  cpu host_;
  vertex_table table_;
  std::mutex mutex_;
  // By the position of the first edge.
  std::multimap<std::int64_t, piece> pieces_;
};

}  // namespace skerry::detail
