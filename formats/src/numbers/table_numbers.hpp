// Reads the numbers in a column or two of a table in text.
#pragma once

#include "text/line_reader.hpp"

#include <skerry/formats/detail/column_file.hpp>

namespace skerry::detail {

// As `column_file::stream`.
std::string stream_table(line_reader& lines, const column_read_options& options,
                         const number_consumer& consume);

}  // namespace skerry::detail
