// What `--backend auto` expects each back end to take.
#pragma once

#include "ccomp/options.hpp"

namespace skerry::ccomp {

// For streaming the files. It holds only for files that can be read again, as the CPU must do if
// the GPU's memory runs out.
bool gpu_pays_for_files(const options& chosen);

// For edges in host memory.
bool gpu_pays_for_edges(const options& chosen, edge_list_view<cpu> graph);

}  // namespace skerry::ccomp
