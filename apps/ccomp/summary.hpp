// Puts what `ccomp` found into its report.
#pragma once

#include "common/report.hpp"

#include <skerry/components.hpp>

#include <cstdint>
#include <vector>

namespace skerry::ccomp {

struct totals {
  std::int64_t vertices = 0;
  std::int64_t components = 0;
};

totals totals_of(const std::vector<size_count>& sizes);

// `sizes` come largest first.
void report_components(app::report& report, std::int64_t edges,
                       const std::vector<size_count>& sizes);

// The times of `--repeat`.
void report_runs(app::report& report, std::int64_t edges, const std::vector<double>& run_ms);

// Compares `labels` with Boost.Graph's for `graph`.
void report_verification(app::report& report, edge_list_view<cpu> graph,
                         view<const vertex_t, cpu> labels);

}  // namespace skerry::ccomp
