// What every fuzz target is written with.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <stdexcept>
#include <string>
#include <string_view>

namespace skerry::test {

inline void require(bool holds, const std::string& otherwise) {
  if (!holds) throw std::logic_error(otherwise);
}

class memory_file {
 public:
  explicit memory_file(std::string_view bytes) : descriptor_(memfd_create("fuzz", 0)) {
    require(bytes.empty() || write(descriptor_, bytes.data(), bytes.size()) == std::ssize(bytes),
            "cannot write a file in memory");
  }
  memory_file(const memory_file&) = delete;
  memory_file& operator=(const memory_file&) = delete;
  ~memory_file() { close(descriptor_); }

  [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

 private:
  int descriptor_;
};

}  // namespace skerry::test
