// A file with no name, which vanishes however the process ends.
#pragma once

#include "output/descriptor.hpp"

#include <skerry/formats/detail/output_file.hpp>

#include <cstdint>

namespace skerry::detail {

// In TMPDIR, or else in /tmp. Throws `std::system_error`.
descriptor open_scratch();

// Its failures are `error`.
class scratch_file {
 public:
  enum class place : std::uint8_t { folder, memory };

  explicit scratch_file(place where = place::folder);

  // Not buffered: pass large pieces.
  void write(std::string_view bytes);
  // Opens what has been written.
  [[nodiscard]] std::string path() const { return file_.path(); }
  void append_to(output_file& out) const;

 private:
  descriptor file_;
};

}  // namespace skerry::detail
