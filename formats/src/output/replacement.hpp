// The draft of a regular file, and the steps that put it in place. Failures are
// `std::system_error`.
#pragma once

#include "output/descriptor.hpp"
#include "output/temporary_name.hpp"

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace skerry::detail {

// The draft is renamed over the target. Where that cannot be done, as for a bind mount or a folder
// that cannot be written, or where it would change the file's owner, it is copied over the target.
class replacement {
 public:
  explicit replacement(std::filesystem::path target);

  void write(std::string_view bytes);
  [[nodiscard]] std::string draft_path() const { return draft_.path(); }

  // Brings the draft to the disk, and leaves the target alone.
  void prepare();
  // Leaves the target as it was if it throws. `undo` needs `reversibly`.
  void install(bool reversibly);
  void undo() noexcept;

 private:
  enum class outcome : std::uint8_t { pending, created, renamed, copied };

  [[nodiscard]] bool rename_into_place(bool reversibly);
  void copy_into_place();

  std::filesystem::path target_;
  std::filesystem::path folder_;
  // The name that the draft passes through, and the one that keeps the older file for `undo`.
  temporary_name name_;
  temporary_name older_name_;
  descriptor draft_;
  descriptor older_copy_;
  bool has_name_ = false;
  bool must_copy_ = false;
  std::size_t unflushed_bytes_ = 0;
  outcome outcome_ = outcome::pending;
};

}  // namespace skerry::detail
