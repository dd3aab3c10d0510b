// The components of edges that arrive in their own ids: a vertex table and a forest on one back
// end. No edge is kept.
#pragma once

#include <skerry/detail/id_labels.hpp>

#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <vector>

namespace skerry::detail {

struct id_graph_options {
  // More vertices than this are an `input_error`, from `add` or from a later call.
  vertex_t limit = max_dimension;
  // A table and forest on the device that would take more than this are `out_of_memory`.
  std::size_t most_device_bytes = std::numeric_limits<std::size_t>::max();
  // If set, it is shown every edge in vertex numbers, from any number of threads at once.
  std::function<void(edge_list_view<cpu>)> on_edges;
};

// Any number of threads may call `add` at once, but no other member meanwhile.
class id_graph {
 public:
  id_graph() = default;
  id_graph(const id_graph&) = delete;
  id_graph& operator=(const id_graph&) = delete;
  virtual ~id_graph() = default;

  virtual void add(const id_batch& batch) = 0;
  // Makes these ids vertices even if no edge names them.
  virtual void declare(const declared_ids& ids) = 0;

  [[nodiscard]] virtual std::vector<size_count> sizes() = 0;
  // The label of each number that `on_edges` may have been shown.
  [[nodiscard]] virtual std::vector<vertex_t> labels_of_numbers() = 0;
  // The result borrows the bytes of text ids from this graph.
  [[nodiscard]] virtual id_labels labels(table_fate fate) = 0;
};

std::unique_ptr<id_graph> make_id_graph(const cpu& host, id_graph_options options = {});

#if SKERRY_HAS_CUDA

class device_id_graph : public id_graph {
 public:
  using id_graph::add;
  // Queues its work on the back end's stream, and may return before the batch has been read.
  virtual void add(const device_id_batch& batch) = 0;
};

// `host` stores text ids and sorts the labels.
std::unique_ptr<device_id_graph> make_id_graph(const gpu& device, const cpu& host,
                                               id_graph_options options = {});

#endif

}  // namespace skerry::detail
