// Writes a generated chain as Matrix Market files.
#pragma once

#include "common/report.hpp"
#include "skerry-data/generate.hpp"

#include <string>

namespace skerry::data {

// Whether an output is a file for a single matrix, not a folder for all of them and the vector.
bool names_one_matrix(const std::string& path);

// Prints the report too.
void write_chain(const app::common_options& common, const generate_options& chosen,
                 app::report& report);

}  // namespace skerry::data
