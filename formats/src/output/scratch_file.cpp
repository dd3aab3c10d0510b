#include "copy/scratch_file.hpp"

#include "bytes/input_file.hpp"

#include <skerry/error.hpp>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace skerry::detail {

scratch_file::scratch_file(place where) {
  if (where == place::memory) {
    folder_ = "memory";
    descriptor_ = memfd_create("skerry", MFD_CLOEXEC);
  } else {
    const char* const chosen = secure_getenv("TMPDIR");
    folder_ = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
    std::string name = folder_ + "/skerry-XXXXXX";
    descriptor_ = mkostemp(name.data(), O_CLOEXEC);
    if (descriptor_ >= 0) unlink(name.c_str());
  }
  if (descriptor_ < 0) fail();
}

scratch_file::~scratch_file() { close(descriptor_); }

void scratch_file::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) bytes.remove_prefix(written);
  }
}

std::string scratch_file::path() const { return fmt::format("/proc/self/fd/{}", descriptor_); }

void scratch_file::append_to(output_file& out) const {
  input_file(path()).read_rest([&](std::string_view bytes) { out.write(bytes); });
}

void scratch_file::fail() const {
  const std::string cause = std::generic_category().message(errno);
  throw error(fmt::format("cannot write a temporary file in {}: {}; TMPDIR names the folder",
                          folder_, cause));
}

}  // namespace skerry::detail
