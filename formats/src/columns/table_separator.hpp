// Chooses the separator of a table of numbers, by splitting its head with each in turn.
#pragma once

#include "graphs/head.hpp"

namespace skerry::detail {

// The head's records, less those that start with a comment mark.
std::vector<sample_row> unmarked_rows(const file_head& head, char separator);

// The one that splits the most rows. A single column is given tabs, so that it may hold spaces.
char infer_separator(const file_head& head);

}  // namespace skerry::detail
