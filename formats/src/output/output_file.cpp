#include <skerry/error.hpp>
#include <skerry/formats/detail/output_file.hpp>

#include "output/temporary_name.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace skerry::detail {
namespace {

namespace fs = std::filesystem;

constexpr const char* descriptor_folder = "/proc/self/fd";
// Less what the user's umask withholds.
constexpr mode_t new_file_mode = 0666;

// Such a link stands for an open file: `/dev/stdout` may lead to one that a shell appends to.
bool names_a_descriptor(const fs::path& path) {
  std::error_code ignored;
  return fs::is_symlink(path, ignored) &&
         fs::equivalent(path.parent_path(), descriptor_folder, ignored);
}

// Where a chain of symbolic links ends, whether or not a file is there.
fs::path follow_links(fs::path path) {
  constexpr int most_links = 40;
  for (int links = 0; links < most_links && !names_a_descriptor(path); ++links) {
    std::error_code not_a_link;
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

}  // namespace

template <class Result>
Result output_file::checked(Result result) const {
  if (result >= 0) return result;
  const std::string cause = std::generic_category().message(errno);
  throw error(fmt::format("{}: cannot write: {}", path_ == "-" ? "standard output" : path_, cause));
}

output_file::descriptor::~descriptor() {
  if (number >= 0) close(number);
}

output_file::output_file(std::string path) : path_(std::move(path)) {
  if (path_.empty()) throw error("the name of an output file is empty");
  const fs::path target = follow_links(path_);
  std::error_code ignored;
  const fs::file_type type = fs::status(target, ignored).type();
  if (path_ == "-") {
    share_descriptor(STDOUT_FILENO);
  } else if (names_a_descriptor(target)) {
    share_descriptor(std::stoi(target.filename()));
  } else if (type == fs::file_type::regular || type == fs::file_type::not_found) {
    open_replacement(target);
  } else {
    file_.number = checked(open(target.c_str(), O_WRONLY | O_CLOEXEC));
  }
}

output_file::~output_file() = default;

void output_file::share_descriptor(int number) {
  standard_output_ = number == STDOUT_FILENO;
  file_.number = checked(fcntl(number, F_DUPFD_CLOEXEC, 0));
}

void output_file::open_replacement(const fs::path& target) {
  struct stat older{};
  const bool replaces = stat(target.c_str(), &older) == 0;
  // A rename would go through where the older file's permissions forbid writing.
  if (replaces) checked(access(target.c_str(), W_OK));

  const fs::path folder = target.has_parent_path() ? target.parent_path() : ".";
  target_ = target;
  temporary_ = std::make_unique<temporary_name>(folder);
  // A file with no name vanishes however the process ends, but not every file system has them.
  file_.number = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, new_file_mode);
  unnamed_ = file_.number >= 0;
  if (!unnamed_) {
    file_.number =
        checked(open(temporary_->c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, new_file_mode));
  }
  if (replaces) checked(fchmod(file_.number, older.st_mode & ACCESSPERMS));
}

void output_file::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file_.number, bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    bytes.remove_prefix(checked(written));
  }
}

std::string output_file::draft_path() const {
  return fmt::format("{}/{}", descriptor_folder, file_.number);
}

void output_file::commit() {
  if (unnamed_) {
    checked(
        linkat(AT_FDCWD, draft_path().c_str(), AT_FDCWD, temporary_->c_str(), AT_SYMLINK_FOLLOW));
  }
  // A network file system may report a full disk only now.
  checked(close(std::exchange(file_.number, -1)));
  if (temporary_) checked(rename(temporary_->c_str(), target_.c_str()));
  temporary_.reset();
}

}  // namespace skerry::detail
