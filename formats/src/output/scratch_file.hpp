// A file with no name, which vanishes however the process ends.
#pragma once

#include <skerry/formats/detail/output_file.hpp>

#include <cstdint>
#include <string>
#include <string_view>

namespace skerry::detail {

class scratch_file {
 public:
  // The folder is TMPDIR, or else /tmp.
  enum class place : std::uint8_t { folder, memory };

  explicit scratch_file(place where = place::folder);
  scratch_file(const scratch_file&) = delete;
  scratch_file& operator=(const scratch_file&) = delete;
  ~scratch_file();

  // Not buffered: pass large pieces.
  void write(std::string_view bytes);
  // Opens what has been written.
  [[nodiscard]] std::string path() const;
  void append_to(output_file& out) const;

 private:
  [[noreturn]] void fail() const;

  std::string folder_;
  int descriptor_ = -1;
};

}  // namespace skerry::detail
