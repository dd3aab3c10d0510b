// A name for a file that must not outlive the process.
#pragma once

#include <atomic>
#include <filesystem>

namespace skerry::detail {

// A fresh name in `folder`. A file of that name is removed with this object, or when a signal that
// the program leaves at its default ends the process.
class temporary_name {
 public:
  explicit temporary_name(const std::filesystem::path& folder);
  temporary_name(const temporary_name&) = delete;
  temporary_name& operator=(const temporary_name&) = delete;
  ~temporary_name();

  [[nodiscard]] const char* c_str() const { return path_.c_str(); }

 private:
  std::filesystem::path path_;
  std::atomic<const char*>* slot_ = nullptr;
};

// While one exists, such a signal waits, and it ends the process when the last is gone.
class delayed_signals {
 public:
  delayed_signals();
  delayed_signals(const delayed_signals&) = delete;
  delayed_signals& operator=(const delayed_signals&) = delete;
  ~delayed_signals();
};

}  // namespace skerry::detail
