// The files that a run of `ccomp` writes.
#pragma once

#include "ccomp/options.hpp"
#include "ccomp/summary.hpp"

#include <skerry/formats/detail/output_file.hpp>
#include <skerry/formats/detail/update_lock.hpp>

#include <map>

namespace skerry::ccomp {

class outputs {
 public:
  // Opens those that were asked for, so that one that cannot be written fails before any reading.
  explicit outputs(const options& chosen);

  // Null unless it was asked for.
  [[nodiscard]] detail::output_file* operator[](output which);
  // What the summary says that the file holds.
  void describe(output which, const std::string& content) { contents_[which] = ": " + content; }

  // Throws `input_error` if an input with so many edges would wipe out earlier labels.
  void check_labels_follow_rows(std::int64_t edges) const;

  // Writes the size distribution, prints the report, and only then puts the files in place, so that
  // a run that fails in any way, `--verify` included, replaces nothing.
  void finish(app::report& report, const partition_sizes& sizes);

 private:
  const options& chosen_;
  // Held if `--labels` replaces `--previous`.
  std::optional<detail::update_lock> lock_;
  std::map<output, detail::output_file> files_;
  std::map<output, std::string> contents_;
};

}  // namespace skerry::ccomp
