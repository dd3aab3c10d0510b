// What the writers of tables take.
#pragma once

#include <skerry/error.hpp>

#include <cstdint>

namespace skerry {

/// What to do with a text id that a spreadsheet would run, such as `=SUM(A1)`, in CSV or TSV.
enum class formula_ids : std::uint8_t {
  /// Throws `input_error`, and writes no file.
  refuse,
  /// Puts an apostrophe before every text id that starts as a formula may.
  guard,
  /// Writes it as it is.
  exact,
};

}  // namespace skerry
