// Formats the rows of a label file on the device, and hands the host finished blocks.
#pragma once

#include <skerry/detail/id_graph.hpp>

#include <string_view>

namespace skerry::detail {

// More columns of names than this would take more memory than the vertices do.
inline constexpr std::size_t most_device_partitions = 8;

// Calls `start`, and then `take` with one block after another. It holds no rule: it calls neither
// and returns false if an id has a side or might need quotes or a guard, or if the device lacks the
// room. With `only_duplicates`, a vertex that is the name of its component has no row.
bool format_rows(const gpu& device, const device_labels& labels, char separator,
                 bool only_duplicates, const std::function<void()>& start,
                 const std::function<void(std::string_view)>& take);

}  // namespace skerry::detail
