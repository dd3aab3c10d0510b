#include <skerry/formats/detail/update_lock.hpp>

#include "output/descriptor.hpp"

#include <skerry/error.hpp>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

namespace skerry::detail {

std::string file_version(const std::string& path) {
  struct stat status{};
  if (path == "-" || stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return "";
  return fmt::format("{} {} {} {} {}", status.st_dev, status.st_ino, status.st_size,
                     status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

update_lock::update_lock(std::string path, const std::function<void()>& on_wait)
    : path_(std::move(path)), file_(std::make_unique<descriptor>()) {
  // The lock is on the file and not its name. Whoever held it has usually replaced the file, and
  // then the new one has to be locked.
  for (bool has_waited = false; version_.empty() || version_ != file_version(path_);) {
    *file_ = descriptor(open(path_.c_str(), O_RDWR | O_CLOEXEC));
    if (!file_->is_open()) return;
    if (flock(file_->number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      if (!std::exchange(has_waited, true)) on_wait();
      if (flock(file_->number(), LOCK_EX) != 0) {
        throw error(fmt::format("{}: the wait for another run's update was interrupted", path_));
      }
    }
    version_ = file_version(file_->path());
    if (version_.empty()) return;
  }
}

update_lock::~update_lock() = default;

void update_lock::check_unchanged() const {
  if (file_version(path_) == version_) return;
  throw error(fmt::format("{}: another program changed it during this update; run again", path_));
}

}  // namespace skerry::detail
