// The components of edges that arrive in their own ids: a vertex table and a forest on one back
// end. No edge is kept.
#pragma once

#include <skerry/detail/id_labels.hpp>

#include <cstddef>
#include <limits>
#include <memory>
#include <vector>

namespace skerry::detail {

struct id_graph_options {
  // More vertices than this are an `input_error`, from `add` or from a later call.
  vertex_t limit = max_dimension;
  // A table, its texts and the forests on the device that would take more than this are
  // `out_of_memory`.
  std::size_t most_device_bytes = std::numeric_limits<std::size_t>::max();
  // Each makes a partition, by the edges that weigh as much or more, or that have no weights. With
  // none there is one partition, by all edges.
  std::vector<double> thresholds{};
};

// Any number of threads may call `add` and `number` at once, but no other member meanwhile.
class id_graph {
 public:
  id_graph() = default;
  id_graph(const id_graph&) = delete;
  id_graph& operator=(const id_graph&) = delete;
  virtual ~id_graph() = default;

  // `show`, if it is set, sees every edge.
  virtual void add(const id_batch& batch, const edge_visitor& show) = 0;
  // Only shows the edges. An id that was never added gets a number beyond all that were.
  virtual void number(const id_batch& batch, const edge_visitor& show) = 0;
  // Makes these ids vertices even if no edge names them.
  virtual void declare(const declared_ids& ids) = 0;

  [[nodiscard]] virtual std::vector<size_count> sizes(std::size_t partition) = 0;
  // The label of each number that a visitor may have been shown.
  [[nodiscard]] virtual std::vector<vertex_t> labels_of_numbers(std::size_t partition) = 0;
  // Of every partition. The result borrows the bytes of text ids from this graph.
  [[nodiscard]] virtual id_labels labels(table_after_sort afterwards) = 0;
};

// One that unites its edges as they come, and can hand over its ids unsorted.
class streaming_graph : public id_graph {
 public:
  // As those of `vertex_table`. The inventory borrows the bytes of text ids from this graph.
  [[nodiscard]] virtual vertex_t numbers() = 0;
  [[nodiscard]] virtual id_inventory inventory(table_after_sort afterwards) = 0;
};

// These throw `input_error` for a threshold that is NaN or is given twice.

std::unique_ptr<streaming_graph> make_id_graph(const cpu& host,
                                               const id_graph_options& options = {});

#if SKERRY_HAS_CUDA

struct device_labels;

// It sees a batch and its edges in numbers, which last for the work that it queues.
using device_edge_visitor = std::function<void(const device_id_batch&, view<const edge, gpu>)>;

class device_id_graph : public streaming_graph {
 public:
  using id_graph::add;
  // Queues its work on the back end's stream. Unless `show` is set, it may return before the batch
  // has been read.
  virtual void add(const device_id_batch& batch, const edge_visitor& show) = 0;
  // Has every later batch shown to `watcher`, one at a time. It may call `numbers`.
  virtual void watch(device_edge_visitor watcher) = 0;

  // For each edge, 1 if it is in the component with this label in the only partition, and otherwise
  // 0. Threads may call it at once.
  [[nodiscard]] virtual std::vector<std::uint8_t> members(const device_id_batch& batch,
                                                          vertex_t label) = 0;
  // As `labels`, on the device, or null if it lacks the room or a declared id was never named. It
  // borrows the texts.
  [[nodiscard]] virtual std::shared_ptr<const device_labels> labels_on_device() = 0;
};

// `host` takes the labels.
std::unique_ptr<device_id_graph> make_id_graph(const gpu& device, const cpu& host,
                                               const id_graph_options& options = {});

#endif

}  // namespace skerry::detail
