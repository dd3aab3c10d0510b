// A folder stands for the files in it.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace skerry::detail {

bool is_folder(const std::string& path);

// Those of the paths that are folders, each with a slash at its end.
std::vector<std::string> folders_among(std::span<const std::string> paths);

// The paths, with each folder replaced by its files in name order, those of its subfolders too.
// Names that start with `_` or `.` are left out. Throws `input_error` for a folder that has no
// file, or whose files are not all current, as those of a Delta table are not.
std::vector<std::string> files_in(std::span<const std::string> paths);

}  // namespace skerry::detail
