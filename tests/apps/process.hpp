// Runs the built apps as a user would.
#pragma once

#include <nlohmann/json.hpp>

#include <ostream>
#include <string>
#include <vector>

namespace skerry::test {

struct outcome {
  // The exit status, or 128 plus the signal that ended the process.
  int status = 0;
  std::string out;
  std::string err;

  // Standard output, which must be one JSON value.
  [[nodiscard]] nlohmann::json json() const;
  // Whether the app exited with `expected_status` and one line on standard error that has `words`.
  [[nodiscard]] bool failed_with(int expected_status, const std::string& words) const;

  friend std::ostream& operator<<(std::ostream& stream, const outcome& result);
};

// Runs a bash script with the apps on its PATH, `arguments` as "$1" and on, and nothing on standard
// input. A pipeline fails if any part of it does. Several threads may call this at once.
outcome run_script(const std::string& script, const std::vector<std::string>& arguments = {});

// Runs one app: its name, then its arguments.
outcome run_app(const std::vector<std::string>& command);

// Runs several at a time, since most of a short run on a GPU is CUDA's start.
std::vector<outcome> run_apps(const std::vector<std::vector<std::string>>& commands);

}  // namespace skerry::test
