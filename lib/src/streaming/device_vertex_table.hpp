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
  // is empty, it receives the edges. Waits
  // only now and then, to see how full the table is.
  void add(const device_id_batch& batch, view<edge, gpu> shown);
  // Only fills `shown`, with `max_dimension` for an id that was never added.
  void look_up(const device_id_batch& batch, view<edge, gpu> shown);

  // Sets a flag for each edge that passes the only threshold and whose first id has `label`.
  void flag_members(const device_id_batch& batch, vertex_t label, view<std::uint8_t, gpu> flags);

  [[nodiscard]] const std::vector<double>& thresholds() const { return options_.thresholds; }

  // These wait.
  [[nodiscard]] vertex_t vertices();
  // The view lasts until the next call.
  [[nodiscard]] view<const vertex_t, gpu> labels(std::size_t partition);
  [[nodiscard]] std::int64_t named_in(const declared_range& range) const;
  // The slots in use, in the order of their numbers.
  [[nodiscard]] array<id_slot, gpu> ids();
  // What `device_texts` takes. Later texts only add to its end.
  [[nodiscard]] view<const std::uint64_t, gpu> texts();

 private:
  void make_room(std::int64_t more_vertices);
  void make_text_room(std::int64_t more_words);
  void grow(std::size_t slots);
  // Throws `out_of_memory` if so many bytes more would pass the limit.
  void check_budget(std::size_t more_bytes) const;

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
  // The words of the texts, how many are in use, and a bound on that as `most_vertices_` is.
  array<std::uint64_t, gpu> texts_;
  array<unsigned long long, gpu> next_word_;
  std::int64_t most_words_ = 0;
  // The slot of each id of the piece at hand.
  array<std::uint32_t, gpu> places_;
};

}  // namespace skerry::detail
