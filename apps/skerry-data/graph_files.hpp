// Writes a generated graph block by block, in memory that does not grow with it.
#pragma once

#include "common/report.hpp"
#include "skerry-data/generate.hpp"

namespace skerry::data {

// Prints the report too.
void write_graph(const app::common_options& common, const generate_options& chosen,
                 app::report& report);

}  // namespace skerry::data
