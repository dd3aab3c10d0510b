// The files that a job writes.
#pragma once

#include "request.hpp"

#include <skerry/formats/detail/table_writer.hpp>
#include <skerry/formats/detail/update_lock.hpp>

#include <map>

namespace skerry::detail {

// Of the processes that share a job.
struct process_place {
  int index = 0;
  int count = 1;
};

class outputs {
 public:
  // Opens those that were asked for, so that one that cannot be written fails before any reading.
  // Of several processes, only the first opens a file, and each its own part of a folder.
  outputs(const components_request& request, process_place place);
  outputs(const outputs&) = delete;
  outputs& operator=(const outputs&) = delete;
  ~outputs();

  // Null unless it is open.
  [[nodiscard]] output_file* operator[](output which);

  // Throws `input_error` if an input with so many rows would wipe out earlier labels.
  void check_labels_follow_rows(std::int64_t rows) const;
  // Writes the table and the plot of the sizes, and notes which outputs are standard output.
  void write_sizes(components_result& result);
  // Until this, no file has been replaced.
  void commit();

 private:
  void open_part(const output_kind& kind, const std::string& folder);

  const components_request& request_;
  process_place place_;
  // The folders that this job made, and the parts of an earlier job that no part replaces.
  std::vector<std::string> new_folders_;
  std::vector<std::string> stale_parts_;
  // Held if `labels` replaces `previous`.
  std::optional<update_lock> lock_;
  std::map<output, output_file> files_;
};

std::int64_t vertices_in(std::span<const size_count> sizes);

// Whether an output has ids in a format with types, so that theirs must be found.
bool writes_typed_ids(const components_request& request);

// The outputs with a row for each vertex, or for each that is not the name of its component.
inline constexpr std::array vertex_outputs{output::labels, output::duplicates};

table_writer vertex_table_for(const components_request& request, output which,
                              const column_type& id_type);

// Calls `take` with the ids of each row of that output. `labels` are visited as `id_labels` are.
template <class Labels>
void visit_rows(const Labels& labels, output which, std::int64_t first, std::int64_t last,
                const auto& take) {
  labels.visit(first, last, [&](const vertex_id& vertex, std::span<const vertex_id> components) {
    if (which == output::labels || vertex != components[0]) take(vertex, components);
  });
}

// It borrows `labels`.
template <class Labels>
table_writer::row_source rows_of(const Labels& labels, output which) {
  return [&labels, which](std::int64_t first, std::int64_t last, table_writer::rows& rows) {
    visit_rows(labels, which, first, last, [&](const auto&... ids) { rows.add(ids...); });
  };
}

}  // namespace skerry::detail
