// The steps from streamed files to a graph, which the public readers and the apps share.
#pragma once

#include <skerry/detail/id_graph.hpp>
#include <skerry/formats/detail/graph_stream.hpp>

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace skerry::detail {

struct fed_graph {
  std::unique_ptr<id_graph> graph;
  // On a GPU, takes plain lines from the file to `graph` without their leaving the device.
  offload_source offload{};
};

// `show`, if it is set, sees the edges that the offload adds.
fed_graph graph_on(const any_backend& on, const cpu& host, const id_graph_options& settings,
                   const edge_visitor& show);

// These warn only if there is cause.

// `dropped` tells whether there are thresholds, which such edges never pass.
void warn_of_missing_weights(const read_options& options, const std::string& path,
                             const graph_file_summary& summary, bool dropped);
// For a file that is the whole graph.
void warn_of_stated_vertices(const read_options& options, const std::string& path,
                             std::optional<std::int64_t> stated, std::int64_t vertices);

vertex_id id_in_row(const id_labels& ids, std::int64_t row);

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
