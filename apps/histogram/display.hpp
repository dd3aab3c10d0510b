// A histogram as JSON, as bars in text, and as a chart.
#pragma once

#include <skerry/formats/detail/plot.hpp>
#include "common/report.hpp"
#include "histogram/tally.hpp"

#include <string>

namespace skerry::histogram_app {

void report_result(app::report& report, const options& chosen, const result& found);

// Bytes that never occur get no line, and many bins of numbers share one.
std::string bars_text(subject counted, const result& found);

// `column_name` may be empty.
detail::bar_chart as_chart(const options& chosen, const std::string& column_name,
                           const result& found);

}  // namespace skerry::histogram_app
