#include "output/replacement.hpp"

#include "output/scratch_file.hpp"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include <cstdio>
#include <cstring>

namespace skerry::detail {
namespace {

namespace fs = std::filesystem;

// Less what the user's umask withholds.
constexpr mode_t new_file_mode = 0666;
constexpr mode_t private_mode = 0600;
constexpr const char* acl_name = "system.posix_acl_access";

// Returns whether the draft now gives the same people the same access as the older file. Other
// extended attributes are copied as far as they may be.
bool copy_attributes(const fs::path& older, const struct stat& status, int draft) {
  if (fchown(draft, status.st_uid, status.st_gid) != 0) return false;
  fremovexattr(draft, acl_name);  // The folder may have given it one.
  std::string names(XATTR_LIST_MAX, '\0');
  std::string value(XATTR_SIZE_MAX, '\0');
  const ssize_t listed = listxattr(older.c_str(), names.data(), names.size());
  for (const char* name = names.data(); name - names.data() < listed;
       name += std::strlen(name) + 1) {
    const ssize_t size = getxattr(older.c_str(), name, value.data(), value.size());
    const bool copied = size >= 0 && fsetxattr(draft, name, value.data(), size, 0) == 0;
    if (!copied && std::strcmp(name, acl_name) == 0) return false;
  }
  return fchmod(draft, status.st_mode & ACCESSPERMS) == 0;
}

void flush(const descriptor& file) {
  // Some file systems have nothing to flush, and say so.
  if (fsync(file.number()) != 0 && errno != EINVAL) checked(-1);
}

void copy_content(const descriptor& from, const descriptor& to) {
  std::string block(std::size_t{1} << 20, '\0');
  checked(lseek(to.number(), 0, SEEK_SET));
  off_t size = 0;
  while (const ssize_t count = checked(pread(from.number(), block.data(), block.size(), size))) {
    write_all(to.number(), {block.data(), static_cast<std::size_t>(count)});
    size += count;
  }
  checked(ftruncate(to.number(), size));
}

void overwrite(const fs::path& target, const descriptor& content) {
  const descriptor file(checked(open(target.c_str(), O_WRONLY | O_CLOEXEC)));
  copy_content(content, file);
  flush(file);
}

}  // namespace

replacement::replacement(fs::path target)
    : target_(std::move(target)),
      folder_(target_.has_parent_path() ? target_.parent_path() : "."),
      name_(folder_),
      older_name_(folder_) {
  struct stat older{};
  const bool replaces = stat(target_.c_str(), &older) == 0;
  // A rename would go through where the older file's permissions forbid writing.
  if (replaces) checked(access(target_.c_str(), W_OK));

  // A file with no name vanishes however the process ends, but not every file system has them.
  const mode_t mode = replaces ? private_mode : new_file_mode;
  int number = open(folder_.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
  has_name_ = number < 0;
  if (has_name_) number = open(name_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);
  must_copy_ = number < 0 && replaces && (errno == EACCES || errno == EROFS);
  draft_ = must_copy_ ? open_scratch() : descriptor(checked(number));
  if (replaces && !must_copy_) must_copy_ = !copy_attributes(target_, older, draft_.number());
}

void replacement::write(std::string_view bytes) {
  write_all(draft_.number(), bytes);
  // The disk works while the rest is formatted, so that little is left for `prepare`.
  constexpr std::size_t flush_bytes = std::size_t{8} << 20;
  unflushed_bytes_ += bytes.size();
  if (unflushed_bytes_ < flush_bytes || must_copy_) return;
  sync_file_range(draft_.number(), 0, 0, SYNC_FILE_RANGE_WRITE);
  unflushed_bytes_ = 0;
}

void replacement::prepare() {
  if (must_copy_) return;
  flush(draft_);
  if (has_name_) return;
  checked(linkat(AT_FDCWD, draft_path().c_str(), AT_FDCWD, name_.c_str(), AT_SYMLINK_FOLLOW));
}

void replacement::install(bool reversibly) {
  if (must_copy_ || !rename_into_place(reversibly)) return copy_into_place();
  // This makes the new name last. The file is in place already, so a failure is no reason to stop.
  const descriptor folder(open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  fsync(folder.number());
}

bool replacement::rename_into_place(bool reversibly) {
  std::error_code missing;
  const bool replaces = fs::is_regular_file(target_, missing);
  if (replaces && reversibly && link(target_.c_str(), older_name_.c_str()) != 0) return false;
  if (std::rename(name_.c_str(), target_.c_str()) != 0) {
    if (replaces && (errno == EBUSY || errno == EXDEV)) return false;
    checked(-1);
  }
  outcome_ = replaces ? outcome::renamed : outcome::created;
  return true;
}

void replacement::copy_into_place() {
  older_copy_ = open_scratch();
  copy_content(descriptor(checked(open(target_.c_str(), O_RDONLY | O_CLOEXEC))), older_copy_);
  outcome_ = outcome::copied;
  try {
    overwrite(target_, draft_);
  } catch (const std::system_error&) {
    undo();
    throw;
  }
}

void replacement::undo() noexcept {
  const outcome done = std::exchange(outcome_, outcome::pending);
  if (done == outcome::created) unlink(target_.c_str());
  if (done == outcome::renamed) std::rename(older_name_.c_str(), target_.c_str());
  try {
    if (done == outcome::copied) overwrite(target_, older_copy_);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // The failure that called for this is the one to report.
  }
}

}  // namespace skerry::detail
