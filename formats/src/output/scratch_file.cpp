#include "output/scratch_file.hpp"

#include "bytes/input_file.hpp"

#include <skerry/error.hpp>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>

#include <cstdlib>

namespace skerry::detail {
namespace {

std::string scratch_folder() {
  const char* const chosen = secure_getenv("TMPDIR");
  return chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
}

void naming_failure(const auto& step) {
  try {
    step();
  } catch (const std::system_error& failure) {
    throw error(fmt::format("cannot write a temporary file in {}: {}; TMPDIR names the folder",
                            scratch_folder(), failure.code().message()));
  }
}

}  // namespace

descriptor open_scratch() {
  std::string name = scratch_folder() + "/skerry-XXXXXX";
  descriptor file(checked(mkostemp(name.data(), O_CLOEXEC)));
  unlink(name.c_str());
  return file;
}

scratch_file::scratch_file(place where) {
  naming_failure([&] {
    file_ = where == place::memory ? descriptor(checked(memfd_create("skerry", MFD_CLOEXEC)))
                                   : open_scratch();
  });
}

void scratch_file::write(std::string_view bytes) {
  naming_failure([&] { write_all(file_.number(), bytes); });
}

void scratch_file::append_to(output_file& out) const {
  input_file(path()).read_rest([&](std::string_view bytes) { out.write(bytes); });
}

}  // namespace skerry::detail
