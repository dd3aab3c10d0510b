// From the files on the command line to edges between vertex numbers.
#pragma once

#include "ccomp/options.hpp"

#include <skerry/detail/vertex_table.hpp>

#include <cstdint>
#include <functional>

namespace skerry::ccomp {

// Streams every file through `table` into `consume`, which several threads call at once. Returns
// the number of edges, as the files count them, and the vertices that a lone file's header states.
detail::graph_file_summary read_graph(const options& chosen, detail::vertex_table& table,
                                      const std::function<void(edge_list_view<cpu>)>& consume);

}  // namespace skerry::ccomp
