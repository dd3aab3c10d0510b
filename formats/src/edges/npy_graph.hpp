// An `.npy` array as a graph: each row is an edge's two ids, and then its weight if one is wanted.
// An array of two rows is taken as its transpose, as PyTorch Geometric keeps its edges so.
#pragma once

#include "matrices/npy.hpp"

#include "text/line_reader.hpp"

#include <skerry/formats/detail/graph_stream.hpp>

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace skerry::detail {

// Consecutive rows, in this machine's byte order. Row i is item `i * stride` of each column.
struct npy_rows {
  std::int64_t first = 0;
  std::int64_t count = 0;
  std::vector<std::span<const char>> columns;
  std::size_t stride = 1;
};

class npy_graph {
 public:
  // Reads the header, and refuses an array that does not hold edges.
  npy_graph(input& content, const graph_read_options& options);

  [[nodiscard]] const npy_header& header() const { return header_; }
  // Reads the data, and passes it on in order.
  void read(const std::function<void(const npy_rows&)>& take) const;
  // Turns rows into batches, on several threads.
  void send(const npy_rows& rows, const batch_consumer& consume) const;

 private:
  void send_batch(const npy_rows& rows, std::int64_t first, std::int64_t last,
                  const batch_consumer& consume) const;
  template <class Number>
  [[nodiscard]] std::uint64_t checked_id(Number id, std::int64_t edge) const;

  input& content_;
  const graph_read_options& options_;
  npy_header header_;
};

graph_file_summary stream_npy_graph(line_reader& lines, const graph_read_options& options,
                                    const batch_consumer& consume);

}  // namespace skerry::detail
