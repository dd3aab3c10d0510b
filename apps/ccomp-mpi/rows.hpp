// The rows of `--labels`, from every rank.
#pragma once

#include "ccomp/options.hpp"

#include <skerry/distributed/detail/graph.hpp>

namespace skerry::ccomp {

// Collective. Calls `take` on rank 0 with the text in pieces, header first.
void gather_rows(const options& chosen, formula_ids formulas, const detail::team& all,
                 const detail::distributed_labels& labels,
                 const std::function<void(std::string_view)>& take);

}  // namespace skerry::ccomp
