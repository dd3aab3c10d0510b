// Where the entries of a CSR matrix or graph stand, apart from their values.
#pragma once

#include <skerry/graph.hpp>
#include <skerry/matrix.hpp>

#include <functional>

namespace skerry::detail {

template <backend B, offset Offset>
struct csr_pattern {
  index_t rows = 0;
  index_t columns = 0;
  view<const Offset, B> offsets;
  view<const index_t, B> indices;
};

template <scalar T, backend B, offset Offset>
csr_pattern<B, Offset> pattern_of(csr_view<T, B, Offset> matrix) {
  if (matrix.values.size() != matrix.column_indices.size()) {
    throw input_error("the matrix has " + std::to_string(matrix.column_indices.size()) +
                      " column indices but " + std::to_string(matrix.values.size()) + " values");
  }
  return {matrix.rows, matrix.columns, matrix.offsets, matrix.column_indices};
}

template <backend B, offset Offset>
csr_pattern<B, Offset> pattern_of(csr_graph_view<B, Offset> graph) {
  return {graph.vertices, graph.vertices, graph.offsets, graph.neighbours};
}

// Whether two views share any memory.
template <class T, backend B>
bool overlap(view<const T, B> a, view<const T, B> b) {
  return !a.empty() && !b.empty() && std::less{}(a.data(), b.data() + b.size()) &&
         std::less{}(b.data(), a.data() + a.size());
}

// The checks throw `input_error`, naming the first fault. Those that take a back end wait.

// That a count of `what` is not negative.
inline void check_dimension(index_t count, const char* what) {
  if (count < 0) {
    throw input_error("the number of " + std::string(what) + " is " + std::to_string(count));
  }
}

// That there is an offset for each row and one more. Reads no array.
template <backend B, offset Offset>
void check_sizes(csr_pattern<B, Offset> pattern) {
  check_dimension(pattern.rows, "rows");
  check_dimension(pattern.columns, "columns");
  if (pattern.offsets.size() != static_cast<std::size_t>(pattern.rows) + 1) {
    throw input_error("CSR with " + std::to_string(pattern.rows) +
                      " rows needs one offset more than that, not " +
                      std::to_string(pattern.offsets.size()));
  }
}

// That each index is from 0 up to `count`.
template <backend B>
void check_indices(const B& on, view<const index_t, B> indices, index_t count, const char* what);

// The sizes, that the offsets rise from 0 to the number of entries, and the indices.
template <backend B, offset Offset>
void check_pattern(const B& on, csr_pattern<B, Offset> pattern);

}  // namespace skerry::detail
