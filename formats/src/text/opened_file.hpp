// A file's content with its place in it, to be handed from one reader to another.
#pragma once

#include "text/line_reader.hpp"

namespace skerry::detail {

struct opened_file {
  explicit opened_file(const std::string& path, const std::string& name = "")
      : content(path, name), lines(content) {}
  // This one takes a table of any format.
  opened_file(const std::string& path, const read_options& options, const std::string& name = "")
      : content(path, name, &options), lines(content) {}

  input content;
  line_reader lines;
};

}  // namespace skerry::detail
