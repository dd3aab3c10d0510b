// Writes `--largest`, in a second pass over the files.
#pragma once

#include "edge_sink.hpp"

#include <skerry/detail/id_graph.hpp>

#include <functional>

namespace skerry::detail {

// Of a partition's largest components, the one with the smallest id. Nothing if no edge names that
// id. `sorted` is called only to break a tie.
std::optional<vertex_t> label_of_largest(const cpu& host, std::span<const size_count> sizes,
                                         std::size_t partition, std::span<const vertex_t> labels,
                                         const std::function<const id_labels&()>& sorted);

// Fails unless the files can be copied to the request's output. It reads only their heads.
void check_largest(const components_request& request, const input_facts& input);

// Copies the edges of the largest component, and returns their number. `sorted` is called only to
// break a tie or to find the type of the ids, and must leave `graph` its table. `plain_filter` is
// given the component's label, and may return nothing. It does not commit the file.
std::int64_t write_largest(const components_request& request, const input_facts& input,
                           id_graph& graph, std::span<const size_count> sizes,
                           const std::function<const id_labels&()>& sorted,
                           const std::function<chunk_filter(vertex_t)>& plain_filter,
                           output_file& file);

}  // namespace skerry::detail
