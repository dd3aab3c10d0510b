#include "support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace skerry::test {

std::filesystem::path source_path(const std::filesystem::path& relative) {
  return SKERRY_SOURCE_DIR / relative;
}

std::optional<std::filesystem::path> corpus_folder() {
  const char* folder = std::getenv("SKERRY_CORPUS");
  if (folder == nullptr || *folder == '\0') return std::nullopt;
  return folder;
}

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

std::vector<std::map<std::string, std::string>> read_table(const std::filesystem::path& path) {
  std::istringstream lines(read_file(path));
  std::string header;
  std::getline(lines, header);
  std::vector<std::map<std::string, std::string>> rows;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream names(header);
    std::istringstream cells(line);
    auto& row = rows.emplace_back();
    for (std::string name; std::getline(names, name, '\t');) std::getline(cells, row[name], '\t');
  }
  return rows;
}

scratch_folder::scratch_folder() {
  std::string name = std::filesystem::temp_directory_path() / "skerry-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
  path_ = name;
}

scratch_folder::~scratch_folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string scratch_folder::write(const std::string& name, std::string_view bytes) const {
  const std::filesystem::path file = path_ / name;
  if (!(std::ofstream(file, std::ios::binary) << bytes << std::flush)) {
    throw std::runtime_error("cannot write " + file.string());
  }
  return file;
}

}  // namespace skerry::test
