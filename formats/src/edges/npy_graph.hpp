// An `.npy` array as a graph: each row is an edge's two ids, and then its weight if one is wanted.
// An array of two rows is taken as its transpose, as PyTorch Geometric keeps its edges so.
#pragma once

#include "matrices/npy.hpp"

#include "text/line_reader.hpp"

#include <skerry/formats/detail/graph_stream.hpp>

#include <array>
#include <charconv>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

namespace skerry::detail {

// A float stands for the decimal that it prints as, so that 0.7 passes a threshold of 0.7.
template <class Number>
double as_weight(Number number) {
  auto weight = static_cast<double>(number);
  if constexpr (std::same_as<Number, float>) {
    std::array<char, 2 * std::numeric_limits<float>::max_digits10> text{};
    std::from_chars(text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr,
                    weight);
  }
  return weight;
}

// Calls `send(first, last)` for ranges of `count` edges, on several threads. Of their exceptions,
// that of the earliest range is thrown.
void send_in_batches(const read_options& options, std::int64_t count,
                     const std::function<void(std::int64_t, std::int64_t)>& send);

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

// A SciPy matrix is a graph as a Matrix Market file is, but its vertices are numbered from 0.
graph_file_summary stream_npz_graph(input& content, const graph_read_options& given,
                                    const batch_consumer& consume);

graph_file_summary stream_npy_graph(line_reader& lines, const graph_read_options& options,
                                    const batch_consumer& consume);

}  // namespace skerry::detail
