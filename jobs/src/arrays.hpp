// The edges and the nodes that a request gives in memory, as batches.
#pragma once

#include "edge_sink.hpp"

namespace skerry::detail {

// Pairs on a device go straight to the sink, which has an edge list with vertex numbers already.
graph_file_summary stream_arrays(const components_request& request, edge_sink& sink,
                                 const batch_consumer& consume);

// Delivers a loop for each id, which is read by the rules of the graph's own.
void stream_node_ids(const id_list& ids, id_rules rules, const cpu& host,
                     const batch_consumer& consume);

}  // namespace skerry::detail
