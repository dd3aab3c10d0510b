#include <skerry/error.hpp>
#include <skerry/formats/detail/output_file.hpp>

#include "output/compression.hpp"
#include "output/replacement.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>

#include <ranges>

namespace skerry::detail {
namespace {

namespace fs = std::filesystem;

// Such a link stands for an open file: `/dev/stdout` may lead to one that a shell appends to.
bool names_a_descriptor(const fs::path& path) {
  std::error_code ignored;
  return fs::is_symlink(path, ignored) &&
         fs::equivalent(path.parent_path(), "/proc/self/fd", ignored);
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

void write_all(int descriptor_number, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_number, bytes.data(), bytes.size());
    if (written < 0 && errno == EAGAIN) {
      pollfd watch{.fd = descriptor_number, .events = POLLOUT, .revents = 0};
      poll(&watch, 1, -1);
    } else if (written >= 0 || errno != EINTR) {
      bytes.remove_prefix(checked(written));
    }
  }
}

bool is_replaced(const std::string& path) {
  std::error_code missing;
  const fs::path target = follow_links(path);
  return path != "-" && !names_a_descriptor(target) && fs::is_regular_file(target, missing);
}

bool is_same_output(const std::string& first, const std::string& second) {
  if (first == "-" && second == "-") return true;
  const auto look_up = [](const std::string& path, struct stat& status) {
    return (path == "-" ? fstat(STDOUT_FILENO, &status) : stat(path.c_str(), &status)) == 0;
  };
  struct stat one{};
  struct stat other{};
  if (look_up(first, one) && look_up(second, other)) {
    return one.st_dev == other.st_dev && one.st_ino == other.st_ino && !S_ISCHR(one.st_mode);
  }
  std::error_code unusable;
  const fs::path a = fs::absolute(follow_links(first), unusable);
  const fs::path b = fs::absolute(follow_links(second), unusable);
  return a.filename() == b.filename() && fs::equivalent(a.parent_path(), b.parent_path(), unusable);
}

void output_file::naming_failure(const auto& step) const {
  try {
    step();
  } catch (const std::system_error& failure) {
    throw error(fmt::format("{}: cannot write: {}", name(), failure.code().message()));
  }
}

output_file::output_file(std::string path, bool obeys_name)
    : path_(std::move(path)), compress_(obeys_name ? compressor_for(path_) : nullptr) {
  if (path_.empty()) throw error("the name of an output file is empty");
  const fs::path target = follow_links(path_);
  std::error_code ignored;
  const fs::file_type type = fs::status(target, ignored).type();
  naming_failure([&] {
    if (path_ == "-" || names_a_descriptor(target)) {
      const int number = path_ == "-" ? STDOUT_FILENO : std::stoi(target.filename());
      standard_output_ = number == STDOUT_FILENO;
      direct_ = std::make_unique<descriptor>(checked(fcntl(number, F_DUPFD_CLOEXEC, 0)));
    } else if (type == fs::file_type::regular || type == fs::file_type::not_found) {
      replacement_ = std::make_unique<replacement>(target);
    } else {
      direct_ = std::make_unique<descriptor>(checked(open(target.c_str(), O_WRONLY | O_CLOEXEC)));
    }
  });
}

output_file::~output_file() = default;

std::string_view output_file::pack(std::string_view bytes, std::string& room) const {
  constexpr std::size_t most_bytes = std::size_t{1} << 30;
  if (compress_ == nullptr) return bytes;
  room.clear();
  for (std::size_t at = 0; at < bytes.size(); at += most_bytes)
    compress_(bytes.substr(at, most_bytes), room);
  return room;
}

void output_file::write_packed(std::string_view packed) {
  is_empty_ = is_empty_ && packed.empty();
  naming_failure(
      [&] { direct_ ? write_all(direct_->number(), packed) : replacement_->write(packed); });
}

void output_file::write(std::string_view bytes) {
  std::string room;
  write_packed(pack(bytes, room));
}

std::string output_file::draft_path() const {
  return direct_ ? direct_->path() : replacement_->draft_path();
}

void output_file::commit() { commit_together({{this}}); }

void output_file::commit_together(std::span<output_file* const> files) {
  for (output_file* file : files) {
    // A compressed file needs one piece at least.
    if (std::string nothing; file->is_empty_ && file->compress_ != nullptr) {
      file->compress_("", nothing);
      file->write_packed(nothing);
    }
    if (file->replacement_) file->naming_failure([&] { file->replacement_->prepare(); });
  }
  const delayed_signals until_all_are_in_place;
  try {
    for (output_file* file : files) {
      if (!file->replacement_) continue;
      file->naming_failure([&] { file->replacement_->install(file != files.back()); });
    }
  } catch (...) {
    for (output_file* file : std::views::reverse(files)) {
      if (file->replacement_) file->replacement_->undo();
    }
    throw;
  }
  for (output_file* file : files) {
    file->replacement_.reset();
    file->direct_.reset();
  }
}

}  // namespace skerry::detail
