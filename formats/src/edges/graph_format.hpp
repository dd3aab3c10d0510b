// Tells the format of a graph file from its content, with its name as a hint.
#pragma once

#include "text/line_reader.hpp"

#include <skerry/formats/detail/graph_stream.hpp>

namespace skerry::detail {

// Reads nothing. Formats that would pass for a list of text ids, such as GML, are refused by name.
graph_format sniff_graph_format(line_reader& lines);

}  // namespace skerry::detail
