// An open file, pipe or standard input, as it is stored.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace skerry::detail {

class input_file {
 public:
  // `-` is standard input. Messages use `name`, if it is given.
  explicit input_file(const std::string& path, const std::string& name = "");
  input_file(const input_file&) = delete;
  input_file& operator=(const input_file&) = delete;
  ~input_file();

  [[nodiscard]] const std::string& name() const { return name_; }
  // A path that opens the same file again.
  [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }
  // 0 for a pipe.
  [[nodiscard]] std::uint64_t size() const { return size_; }
  // Where `read_some` has got to. Any thread may ask.
  [[nodiscard]] std::uint64_t position() const { return position_; }

  std::size_t read_some(std::span<char> into);
  // Passes on all that is unread, in blocks.
  void read_rest(const std::function<void(std::string_view)>& take);
  // Fills `into` from a file that has a size. Any number of threads may do so at once.
  void read_at(std::uint64_t offset, std::span<char> into) const;
  // Makes a `read_some` that is waiting on a silent pipe, on another thread, throw.
  void abandon() { abandoned_ = true; }

 private:
  void await_bytes() const;
  [[noreturn]] void fail(const std::string& action) const;

  std::string name_;
  int descriptor_;
  std::uint64_t size_ = 0;
  std::atomic<std::uint64_t> position_ = 0;
  std::atomic<bool> abandoned_ = false;
};

}  // namespace skerry::detail
