// Finds the line that names a table's columns.
#pragma once

#include "tables/layout.hpp"

namespace skerry::detail {

// The head as `separator` splits it: the names, the rows of data, and the verdict on line 1.
table_layout split_head(const file_head& head, char separator, const layout_hints& hints);

}  // namespace skerry::detail
