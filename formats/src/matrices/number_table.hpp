// Vectors as plain text: a row of numbers on each line, with blanks between them.
#pragma once

#include "text/line_reader.hpp"

#include <skerry/formats/matrices.hpp>

namespace skerry::detail {

template <scalar T>
dense_matrix<T> read_number_table(line_reader& lines, const read_options& options);

}  // namespace skerry::detail
