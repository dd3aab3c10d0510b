// Writes the tables that have a row for each vertex, from the labels of all ranks.
#pragma once

#include "outputs.hpp"

#include <skerry/distributed/detail/graph.hpp>

namespace skerry::detail {

// Collective. Each rank writes its own part of a folder, and rank 0 the whole of a file. It does
// nothing unless the request has that output.
void write_on_ranks(const team& all, const components_request& request, output which,
                    const distributed_labels& labels, const column_type& id_type,
                    output_file* file);

}  // namespace skerry::detail
