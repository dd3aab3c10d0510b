// The files that a job writes.
#pragma once

#include "request.hpp"

#include <skerry/formats/detail/table_writer.hpp>
#include <skerry/formats/detail/update_lock.hpp>

#include <map>

namespace skerry::detail {

class outputs {
 public:
  // Opens those that were asked for, so that one that cannot be written fails before any reading.
  // Of several processes, only one `opens` them.
  outputs(const components_request& request, bool opens);

  // Null unless it is open.
  [[nodiscard]] output_file* operator[](output which);

  // Throws `input_error` if an input with so many rows would wipe out earlier labels.
  void check_labels_follow_rows(std::int64_t rows) const;
  // Writes the table and the plot of the sizes, and notes which outputs are standard output.
  void write_sizes(components_result& result);
  // Until this, no file has been replaced.
  void commit();

 private:
  const components_request& request_;
  // Held if `labels` replaces `previous`.
  std::optional<update_lock> lock_;
  std::map<output, output_file> files_;
};

std::int64_t vertices_in(std::span<const size_count> sizes);

// A row for each vertex and a column for each threshold.
inline table_writer label_table(const components_request& request) {
  return {request.labels.value_or(""),
          label_header({request.thresholds, request.formulas == formula_ids::guard}),
          request.formulas};
}

// It borrows `labels`, which are visited as `id_labels` are.
template <class Labels>
table_writer::row_source label_rows(const Labels& labels) {
  return [&labels](std::int64_t first, std::int64_t last, table_writer::rows& rows) {
    labels.visit(first, last,
                 [&](const auto& vertex, auto components) { rows.add(vertex, components); });
  };
}

}  // namespace skerry::detail
