// The arithmetic and the checks of edges, which are always done on the host.
#pragma once

#include <skerry/histogram.hpp>

namespace skerry::detail {

// Even edges from the least value of some data to the greatest.
template <sample T>
std::vector<double> edges_between(std::int64_t bins, T least, T greatest);

// Throws `input_error` unless a histogram can have these edges.
void check_edges(const std::vector<double>& edges);

}  // namespace skerry::detail
