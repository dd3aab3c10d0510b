// Links the records that share a value. Each is linked to the first that has the value, so the
// links are no more than the cells, however large a group is.
#pragma once

#include "request.hpp"

#include <skerry/detail/vertex_table.hpp>

#include <map>
#include <mutex>

namespace skerry::detail {

class record_links {
 public:
  explicit record_links(const components_request& request)
      : request_(request), table_(host_of(request)) {}

  // Takes the edges of `stream_records` from one of the files. Threads may call it at once.
  void add(std::size_t file, const id_batch& batch);

  // Passes on the links, with positions in the order of the rows, and fills in what `result` says
  // of them. Call it once.
  void deliver(const batch_consumer& consume, components_result& result);

 private:
  const components_request& request_;
  // It numbers both the records and the values.
  vertex_table table_;
  std::mutex mutex_;
  // From a record to a value, by file and position.
  std::map<std::pair<std::size_t, std::int64_t>, std::vector<edge>> cells_;
};

}  // namespace skerry::detail
