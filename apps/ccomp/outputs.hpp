// The files that a run of `ccomp` writes.
#pragma once

#include "ccomp/options.hpp"
#include "common/report.hpp"

#include <skerry/formats/detail/output_file.hpp>

#include <optional>
#include <vector>

namespace skerry::ccomp {

class outputs {
 public:
  // Opens those that were asked for, so that one that cannot be written fails before any reading.
  explicit outputs(const options& chosen);

  // Null unless it was asked for.
  [[nodiscard]] detail::output_file* labels() { return labels_ ? &*labels_ : nullptr; }

  // Writes the size distribution, prints the report, and only then puts the files in place, so that
  // a run that fails in any way, `--verify` included, replaces nothing.
  void finish(app::report& report, const std::vector<size_count>& sizes);

 private:
  std::optional<detail::output_file> labels_;
  std::optional<detail::output_file> sizes_;
  std::optional<detail::output_file> plot_;
};

}  // namespace skerry::ccomp
