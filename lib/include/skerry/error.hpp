// The exceptions that Skerry throws. Each `what()` is one line, fit to show a user.
//
// Contracts leave out what holds everywhere: any call that allocates may throw `out_of_memory` or
// `std::bad_alloc`, and any on a `gpu` may throw `device_error`, also for work queued earlier.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace skerry {

/// The base of Skerry's exceptions. Thrown as it is when an output cannot be written.
class error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A file or an argument that cannot be used. `what()` reads `file:line: cause`, less the parts
/// that do not apply.
class input_error : public error {
 public:
  explicit input_error(const std::string& cause);
  input_error(std::string file, std::int64_t line, std::string cause);

  /// Empty when the input is not a file.
  [[nodiscard]] const std::string& file() const noexcept { return file_; }
  /// Counted from 1; 0 when the fault is not on one line.
  [[nodiscard]] std::int64_t line() const noexcept { return line_; }
  [[nodiscard]] const std::string& cause() const noexcept { return cause_; }

 private:
  std::string file_;
  std::int64_t line_;
  std::string cause_;
};

/// The options ask for something that cannot be meant, such as an output that would replace an
/// input.
class usage_error : public input_error {
 public:
  using input_error::input_error;
};

/// The back end or engine asked for cannot run here: no driver, no such device, no cuSPARSE.
class backend_unavailable : public error {
 public:
  using error::error;
};

namespace detail {
// The machine has no GPU at all, as opposed to one that cannot be used.
class no_gpu_installed : public backend_unavailable {
 public:
  using backend_unavailable::backend_unavailable;
};
}  // namespace detail

/// An `array` could not be allocated, on the host or the device. Standard containers, such as the
/// result of `to_host`, throw `std::bad_alloc` as ever.
class out_of_memory : public error {
 public:
  using error::error;
};

/// CUDA or cuSPARSE reported a failure.
class device_error : public error {
 public:
  using error::error;
};

}  // namespace skerry
