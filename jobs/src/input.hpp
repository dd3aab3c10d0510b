// Reads the files, arrays, nodes and earlier labels of a request as one graph.
#pragma once

#include "edge_sink.hpp"
#include "input_files.hpp"

namespace skerry::detail {

class graph_input {
 public:
  // It keeps a reference to `request`.
  explicit graph_input(const components_request& request);

  // Also fills in what `result` says of the input.
  input_facts read(edge_sink& sink, components_result& result);

  // Makes the next read spell every part of an id. Returns false if there can be no such read.
  bool spell_scopes(edge_sink& sink);

  // Warns if the graph is one file, whose head states another number of vertices, or if a survivor
  // among the duplicates may have no record.
  void check_vertices(std::span<const size_count> sizes) const;

 private:
  class reader;

  // What is known before any read.
  [[nodiscard]] input_facts first_facts() const;

  const components_request& request_;
  input_files files_;
  input_files nodes_;
  input_files previous_;
  bool spells_scopes_ = false;
  std::optional<std::int64_t> stated_vertices_;
  std::optional<std::int64_t> node_rows_;
};

}  // namespace skerry::detail
