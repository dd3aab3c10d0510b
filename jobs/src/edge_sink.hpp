// Where a job's edges go: into one process, or to the ranks that share the job.
#pragma once

#include "outputs.hpp"

#include <skerry/formats/detail/table_copy.hpp>

#include <memory>

namespace skerry::detail {

// What the sink needs to know of the input, once it has been read.
struct input_facts {
  id_rules rules;
  // Of `previous`, and of the files under `link_by`.
  std::int64_t label_rows = 0;
  std::int64_t record_rows = 0;
  // The files that `largest` and `annotate` read again, and how they were read.
  std::span<const spooled_file> files;
  std::span<const spooled_file> records;
  graph_read_options reading;
};

// The files of a graph, by their places among all.
struct edge_files {
  std::function<graph_file_summary(std::size_t, const graph_read_options&)> stream;
  // It must be told of each file, in order.
  std::function<void(std::size_t, const graph_file_summary&)> summarise;
};

class edge_sink {
 public:
  edge_sink() = default;
  edge_sink(const edge_sink&) = delete;
  edge_sink& operator=(const edge_sink&) = delete;
  virtual ~edge_sink() = default;

  // Threads may call the members that add at once.
  virtual void add(const id_batch& batch) = 0;
#if SKERRY_HAS_CUDA
  // The weights of either are strengths.
  virtual void add(const device_id_batch& batch) = 0;
#endif
  // Takes the edges that stand for earlier labels.
  virtual void add_labels(const id_batch& batch) { add(batch); }
  virtual void declare(const declared_ids& ids) = 0;
  // Positions start again in the next source.
  virtual void end_source() {}
  // What parses plain lines on a GPU and adds them, if anything does.
  [[nodiscard]] virtual offload_source offload() { return {}; }
  // Whether the job should start again on the CPU if memory runs out.
  [[nodiscard]] virtual bool can_fall_back() const { return false; }

  // Fills in the sizes and the back end. Nothing has gone out yet, so the job can start again.
  virtual void solve(const input_facts& input, components_result& result) = 0;
  // Gives and writes all that needs the ids.
  virtual void deliver(const input_facts& input, outputs& files, components_result& result) = 0;

  // How the reading is shared out. One process does all of it, and on ranks these are collective.

  virtual void read_files(std::span<const std::string> paths, const graph_read_options& options,
                          const edge_files& files) = 0;
  // Calls `add_block` for each block, on several threads.
  virtual void read_blocks(std::int64_t blocks,
                           const std::function<void(std::int64_t)>& add_block) = 0;
  // Only the first process calls `read`. All of them get the text that it returns.
  virtual std::string read_on_first(const std::function<std::string(const file_share&)>& read) {
    return read({});
  }
  virtual std::int64_t total(std::int64_t own) { return own; }
  // Runs `work`, and throws on every process if it fails on any.
  virtual void together(const std::function<void()>& work) { work(); }
};

// Makes an empty sink, which must be on the CPU if the GPU's memory has run out.
using sink_maker =
    std::function<std::unique_ptr<edge_sink>(const components_request&, bool gpu_is_full)>;

std::unique_ptr<edge_sink> make_local_sink(const components_request& request, bool gpu_is_full);

// The one driver.
components_result run_job(components_request request, process_place place,
                          const sink_maker& make_sink);

}  // namespace skerry::detail
