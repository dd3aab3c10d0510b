// A file that appears whole or not at all.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace skerry::detail {

class temporary_name;

// Until `commit`, an older file at the path stays as it was, and a failure or an interrupt leaves
// nothing behind. The new file takes the older one's permissions, and a symbolic link is followed.
// `-` is standard output; it, devices, pipes and `/dev/fd/N` are written directly.
//
// Every failure throws `error` with the name and the cause. A closed pipe is such a failure only in
// a process that ignores SIGPIPE.
class output_file {
 public:
  // Construct it before long work, to learn early that the path cannot be written.
  explicit output_file(std::string path);
  output_file(const output_file&) = delete;
  output_file& operator=(const output_file&) = delete;
  ~output_file();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] bool is_standard_output() const { return standard_output_; }

  // Not buffered: pass large pieces.
  void write(std::string_view bytes);
  // A path by which what has been written to a regular file can be read, until `commit`.
  [[nodiscard]] std::string draft_path() const;
  // Puts the file in place. Call it once, last.
  void commit();

 private:
  // Closes what it holds, also when the constructor of its owner throws.
  struct descriptor {
    descriptor() = default;
    descriptor(const descriptor&) = delete;
    descriptor& operator=(const descriptor&) = delete;
    ~descriptor();

    int number = -1;
  };

  void share_descriptor(int number);
  void open_replacement(const std::filesystem::path& target);
  // Returns a system call's result, or throws for `errno` when it is negative.
  template <class Result>
  Result checked(Result result) const;

  std::string path_;
  bool standard_output_ = false;
  descriptor file_;
  // What `commit` replaces, and the name beside it that the new file passes through. Neither is set
  // for a file that is written directly.
  std::filesystem::path target_;
  std::unique_ptr<temporary_name> temporary_;
  bool unnamed_ = false;
};

}  // namespace skerry::detail
