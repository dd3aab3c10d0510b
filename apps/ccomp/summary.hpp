// Puts what `ccomp` found into its report.
#pragma once

#include "ccomp/options.hpp"

#include "common/report.hpp"

namespace skerry::ccomp {

// How the input was read, and its components. The first partition is reported in full.
app::report report_of(const options& chosen, const components_result& found);

// The time of `--repeat`.
void report_runs(app::report& report, std::int64_t edges, double median_ms, int runs);

// Adds the verdict of `--verify`, the path of `--why` and the files written, and prints the report.
void finish(app::report& report, const components_request& request, const components_result& found);

}  // namespace skerry::ccomp
