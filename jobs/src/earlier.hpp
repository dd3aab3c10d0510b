// What `--previous` held: checks that it is whole, and writes `--merges`.
#pragma once

#include "request.hpp"

#include <skerry/detail/id_labels.hpp>
#include <skerry/formats/detail/output_file.hpp>

#include <mutex>
#include <vector>

namespace skerry::detail {

class earlier_components {
 public:
  explicit earlier_components(const components_request& request) : request_(request) {}

  // Takes the edges of `open_labels`. Threads may call it at once.
  void add(const numbered_edges& piece);

  // Throws `input_error` unless the file had one row for each of its ids.
  void check_rows(std::int64_t rows) const;

  // For each partition, the components whose name has changed, by their places in id order.
  [[nodiscard]] std::vector<std::vector<renaming>> renamings(const id_labels& ids) const;
  // Returns the number of rows, and does not commit the file.
  std::int64_t write_merges(const id_labels& ids, const column_type& id_type,
                            output_file& file) const;

 private:
  struct name {
    vertex_t number;
    // It named a component at this threshold and at all above.
    double lowest_threshold;
  };

  const components_request& request_;
  std::mutex mutex_;
  std::vector<bool> seen_;
  std::vector<name> names_;
};

}  // namespace skerry::detail
