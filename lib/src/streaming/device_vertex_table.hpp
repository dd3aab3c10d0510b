// The vertex table and the components in device memory. Both grow as ids arrive.
//
// All work goes on the back end's stream, so growth needs no other order. One thread may use an
// object at a time.
#pragma once

#include <skerry/detail/id_graph.hpp>

#include "streaming/declared_vertices.hpp"
#include "streaming/thresholds.hpp"

namespace skerry::detail {

class device_vertex_table {
 public:
  device_vertex_table(gpu device, const id_graph_options& options);

  // Numbers the ids, from 0 with no gap, and joins the ends of each edge. Unless `shown`
  // is empty, it receives the edges. The value of a text id must stand for that text alone. Waits
  // only now and then, to see how full the table is.
  void add(const device_id_batch& batch, view<edge, gpu> shown);
  // Only fills `shown`, with `max_dimension` for an id that was never added.
  void look_up(const device_id_batch& batch, view<edge, gpu> shown);

  [[nodiscard]] const std::vector<double>& thresholds() const { return options_.thresholds; }

  // These wait.
  [[nodiscard]] vertex_t vertices();
  // The view lasts until the next call.
  [[nodiscard]] view<const vertex_t, gpu> labels(std::size_t partition);
  [[nodiscard]] std::int64_t named_in(const declared_range& range) const;
  // The slots in use, in any order. The payload of each is its number.
  [[nodiscard]] array<id_slot, cpu> download(const cpu& host);

 private:
  void make_room(std::int64_t more_vertices);
  void grow(std::size_t slots);

  gpu device_;
  id_graph_options options_;
  array<id_slot, gpu> slots_;
  threshold_levels levels_;
  array<double, gpu> thresholds_;
  // A forest. With several thresholds the components are a merge tree in `links_`, and this holds
  // the labels that were last asked for. Words past the last number are set already, so a new
  // vertex needs no write.
  array<vertex_t, gpu> parents_;
  array<unsigned long long, gpu> links_;
  // Whether every parent in the forest is a root.
  bool is_flat_ = true;
  array<std::uint32_t, gpu> next_number_;
  // No more vertices than this exist once the queued work has run.
  std::int64_t most_vertices_ = 0;
  // The slot of each id of the piece at hand.
  array<std::uint32_t, gpu> places_;
};

}  // namespace skerry::detail
