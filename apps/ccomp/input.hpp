// Reads `ccomp`'s files as one graph.
#pragma once

#include "ccomp/options.hpp"

#include <functional>

namespace skerry::ccomp {

// Where the graph goes. `add` and the offload are called from several threads at once.
struct graph_sink {
  detail::batch_consumer add;
  std::function<void(const detail::declared_ids&)> declare;
  detail::offload_source offload{};
};

// In the summary, the stated vertex count is that of a lone file.
detail::graph_file_summary read_graph(const options& chosen, const graph_sink& sink);

}  // namespace skerry::ccomp
