// Node files: ids that are vertices even with no edge, in the first column of a table.
#pragma once

#include <skerry/formats/detail/file_share.hpp>
#include <skerry/formats/detail/id_text.hpp>
#include <skerry/formats/detail/line_offload.hpp>
#include <skerry/formats/read_options.hpp>

#include <cstdint>
#include <string>

namespace skerry::detail {

// Delivers a loop for each id, with no weights or positions, and returns how many there were. A
// share has one reader.
std::int64_t stream_nodes(const std::string& path, const read_options& options, id_rules rules,
                          const batch_consumer& consume, const file_share& share = {});

}  // namespace skerry::detail
