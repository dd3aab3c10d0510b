#include <skerry/error.hpp>

#include <utility>

namespace skerry {
namespace {

std::string locate(const std::string& file, std::int64_t line, const std::string& cause) {
  if (file.empty()) return cause;
  return file + (line > 0 ? ":" + std::to_string(line) : "") + ": " + cause;
}

}  // namespace

input_error::input_error(const std::string& cause) : input_error({}, 0, cause) {}

input_error::input_error(std::string file, std::int64_t line, std::string cause)
    : error(locate(file, line, cause)),
      file_(std::move(file)),
      line_(line),
      cause_(std::move(cause)) {}

}  // namespace skerry
