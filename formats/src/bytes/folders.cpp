#include <skerry/formats/detail/folders.hpp>

#include "strings/tokens.hpp"

#include <skerry/error.hpp>

#include <filesystem>
#include <map>

namespace skerry::detail {
namespace {

namespace fs = std::filesystem;

// `above` are the folders that lead here, to one of which a link may point back.
void add_files(const fs::path& folder, std::vector<fs::path> above,
               std::vector<std::string>& files) {
  if (std::ranges::any_of(above,
                          [&](const fs::path& each) { return fs::equivalent(each, folder); }))
    throw input_error(folder, 0, "this links back to a folder that holds it");
  above.push_back(folder);
  // An entry knows its type, which spares a system call for each of thousands of files.
  std::map<std::string, bool> is_subfolder;
  for (std::error_code missing; const auto& entry : fs::directory_iterator(folder))
    is_subfolder[entry.path().filename()] = entry.is_directory(missing);
  const std::string prefix = folder / "";
  for (const auto& [name, has_files] : is_subfolder) {
    if (is_one_of(name, {"_delta_log", ".hoodie"})) {
      throw input_error(folder, 0,
                        "this is a Delta or Hudi table, which keeps the files of deleted rows; "
                        "export it as Parquet");
    }
    if (name.starts_with('_') || name.starts_with('.')) continue;
    has_files ? add_files(prefix + name, above, files) : files.push_back(prefix + name);
  }
}

}  // namespace

bool is_folder(const std::string& path) {
  std::error_code missing;
  return path != "-" && fs::is_directory(path, missing);
}

std::vector<std::string> folders_among(std::span<const std::string> paths) {
  std::vector<std::string> folders;
  for (const std::string& path : paths) {
    if (is_folder(path)) folders.push_back(fs::path(path) / "");
  }
  return folders;
}

std::vector<std::string> files_in(std::span<const std::string> paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    const std::size_t before = files.size();
    try {
      is_folder(path) ? add_files(path, {}, files) : files.push_back(path);
    } catch (const fs::filesystem_error& failure) {
      throw input_error(failure.path1(), 0, "cannot open: " + failure.code().message());
    }
    if (files.size() == before) throw input_error(path, 0, "the folder has no files to read");
  }
  return files;
}

}  // namespace skerry::detail
