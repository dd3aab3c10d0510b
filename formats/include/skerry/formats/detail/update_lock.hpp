// Keeps two runs from updating one file at once, which would lose the first one's work.
#pragma once

#include <functional>
#include <memory>
#include <string>

namespace skerry::detail {

class descriptor;

// Hold it from before the file is read until it has been replaced.
class update_lock {
 public:
  // If another run holds the file, calls `on_wait` and waits for it. A file that cannot be opened
  // is left for its reader to report.
  update_lock(std::string path, const std::function<void()>& on_wait);
  ~update_lock();

  // Throws `error` if the file has been changed all the same, as by a program that takes no lock.
  void check_unchanged() const;

 private:
  std::string path_;
  std::unique_ptr<descriptor> file_;
  std::string version_;
};

// Differs whenever the regular file at a path has been changed or replaced. Empty if there is none.
std::string file_version(const std::string& path);

}  // namespace skerry::detail
