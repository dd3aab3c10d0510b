// Ways to deliver bytes to a reader other than as a plain file, and to see what it says.
#pragma once

#include <skerry/error.hpp>

#include <string>
#include <string_view>

namespace skerry::test {

std::string gzipped(std::string_view bytes);

// Everything that `detail::input` gives for the file.
std::string content_of(const std::string& path);

// The message of the `input_error` that `action` throws, less the file: `3: cause`. It is
// "accepted" if there is none.
std::string refusal_of(const auto& action) {
  try {
    action();
  } catch (const input_error& refusal) {
    return std::to_string(refusal.line()) + ": " + refusal.cause();
  }
  return "accepted";
}

// A pipe that holds up to 64 KiB, to be opened by its path.
class filled_pipe {
 public:
  // A pipe that is left open never ends: its writer has only gone silent.
  explicit filled_pipe(std::string_view bytes, bool left_open = false);
  filled_pipe(const filled_pipe&) = delete;
  filled_pipe& operator=(const filled_pipe&) = delete;
  ~filled_pipe();

  [[nodiscard]] std::string path() const { return "/dev/fd/" + std::to_string(ends_[0]); }

 private:
  int ends_[2] = {-1, -1};
};

}  // namespace skerry::test
