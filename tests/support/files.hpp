// Files that tests read and write.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace skerry::test {

// A path inside the source tree.
std::filesystem::path source_path(const std::filesystem::path& relative);

// The folder of public graphs and matrices that SKERRY_CORPUS names, if it is set.
std::optional<std::filesystem::path> corpus_folder();

std::string read_file(const std::filesystem::path& path);

// The rows of a tab-separated file, each keyed by the names in the first line.
std::vector<std::map<std::string, std::string>> read_table(const std::filesystem::path& path);

// A new folder that is removed with this object.
class scratch_folder {
 public:
  scratch_folder();
  scratch_folder(const scratch_folder&) = delete;
  scratch_folder& operator=(const scratch_folder&) = delete;
  ~scratch_folder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  // Writes a file inside the folder, and returns its path.
  [[nodiscard]] std::string write(const std::string& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

}  // namespace skerry::test
