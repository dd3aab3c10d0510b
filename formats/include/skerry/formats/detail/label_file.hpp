// Label files: a row for each vertex, with the name of its component at each threshold.
#pragma once

#include <skerry/formats/detail/table_writer.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace skerry::detail {

// What a label file's header shows.
struct label_layout {
  // In the order of their columns. With none, there is one column of names.
  std::vector<double> thresholds;
  // Whether the ids are those of `append_guarded_id`.
  bool guarded = false;
  // Whether the thresholds are distances, so that components merge as they rise.
  bool at_most = false;
};

std::vector<table_column> label_columns(const label_layout& layout, const column_type& ids);
// Any such header, for `check_replaceable`. A program that saved the file may have put an index
// first.
inline constexpr const char* label_header_pattern =
    ",?vertex(_guarded)?(,component(_[-+.e0-9]+)?)+";

// `threshold` in the fewest digits that read back.
std::string threshold_text(double threshold);

// Reads the header alone, and refuses other thresholds than those `expected`, in any order. It also
// refuses a guarded file, unless that is expected.
//
// The stream delivers edges that rebuild the file's components. They have weights exactly when
// there are thresholds. A row with vertex v gives:
// - a loop if v names its own component, weighing the lowest threshold at which it does;
// - an edge between v and its name, weighing T, for each threshold T at which that name is not v
//   and differs from the one at the next higher threshold.
// A name may be either end of its edge. With `at_most`, lower and higher change places.
id_stream open_labels(const std::string& path, const label_layout& expected,
                      const read_options& options);

}  // namespace skerry::detail
