// Files that appear whole or not at all.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace skerry::detail {

class descriptor;
class replacement;

// Appends the compressed form of less than 2 GiB.
using compressor = void (*)(std::string_view, std::string&);

// Until `commit`, an older file at the path stays as it was, and a failure or an interrupt leaves
// nothing behind. The new file keeps the older one's owner, group, permissions and ACL, and a
// symbolic link is followed. `-` is standard output; it, devices, pipes and `/dev/fd/N` are written
// directly.
//
// Every failure throws `error` with the name and the cause. A closed pipe is such a failure only in
// a process that ignores SIGPIPE.
class output_file {
 public:
  // Construct it before long work, to learn early that the path cannot be written. If it
  // `obeys_name`, what is written to a name that ends in `.gz` or `.zst` is compressed.
  explicit output_file(std::string path, bool obeys_name = true);
  output_file(const output_file&) = delete;
  output_file& operator=(const output_file&) = delete;
  ~output_file();

  [[nodiscard]] const std::string& path() const { return path_; }
  // The name for messages.
  [[nodiscard]] std::string name() const { return path_ == "-" ? "standard output" : path_; }
  [[nodiscard]] bool is_compressed() const { return compress_ != nullptr; }
  [[nodiscard]] bool is_standard_output() const { return standard_output_; }

  // Not buffered: pass large pieces.
  void write(std::string_view bytes);
  // The same in two steps, of which threads may take the first at once. Its result may lie in
  // `room`.
  [[nodiscard]] std::string_view pack(std::string_view bytes, std::string& room) const;
  void write_packed(std::string_view packed);
  // A path by which what has been written to a regular file can be read, until `commit`.
  [[nodiscard]] std::string draft_path() const;
  // Puts the file in place, and on the disk. Call it once, last.
  void commit();
  // The same for several files, in their order. If one fails, the earlier ones are taken back.
  static void commit_together(std::span<output_file* const> files);

 private:
  // Runs `step`, and turns a failed system call into an `error`.
  void naming_failure(const auto& step) const;

  std::string path_;
  bool standard_output_ = false;
  compressor compress_;
  bool is_empty_ = true;
  // One of these is set.
  std::unique_ptr<descriptor> direct_;
  std::unique_ptr<replacement> replacement_;
};

// Writes all of `bytes`, and waits for a non-blocking descriptor that is full. Throws
// `std::system_error`.
void write_all(int descriptor_number, std::string_view bytes);

// Whether writing to a path would replace a regular file that is there.
bool is_replaced(const std::string& path);

// Whether two outputs would write to one file or pipe, by whatever names. Devices may be shared.
bool is_same_output(const std::string& first, const std::string& second);

}  // namespace skerry::detail
