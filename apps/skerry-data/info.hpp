// skerry-data info: what a graph or matrix file holds.
#pragma once

#include "common/options.hpp"

#include <skerry/formats/detail/graph_stream.hpp>

namespace skerry::data {

void info(const app::common_options& common, const std::string& path,
          const detail::graph_read_options& reading);

}  // namespace skerry::data
