// `find_components` on many ranks.
#pragma once

#include <skerry/distributed/communicator.hpp>
#include <skerry/jobs.hpp>

namespace skerry::distributed {

/// Every rank gives the same request, apart from its back end and threads. The ranks share out the
/// files or the blocks of pairs, and rank 0 writes the outputs. No rank holds all the vertices, so
/// the result has no ids or labels, and `previous`, `largest`, the forest and held edges are a
/// `usage_error`. With an `oracle`, rank 0 reads the whole graph again, so no input may be a pipe.
components_result find_components(const communicator& ranks, const components_request& request);

}  // namespace skerry::distributed
