// The files that some paths of a request stand for.
#pragma once

#include <skerry/formats/detail/graph_copy.hpp>

namespace skerry::detail {

class input_files {
 public:
  // With `is_read_again`, it spools those that are pipes.
  input_files(std::span<const std::string> given, const read_options& options, bool is_read_again);

  [[nodiscard]] std::unique_ptr<opened_file> open(std::size_t i) const;
  // Whether each can be read a second time.
  [[nodiscard]] bool can_restart() const;

  std::vector<std::string> paths;
  // Empty unless they are read again.
  std::vector<spooled_file> spooled;

 private:
  const read_options& options_;
};

}  // namespace skerry::detail
