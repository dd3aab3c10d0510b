#include "matrix/pattern.hpp"

#include "backend/portable.hpp"

namespace skerry::detail {

template <backend B>
void check_indices(const B& on, view<const index_t, B> indices, index_t count, const char* what) {
  const index_t* index = indices.data();
  const auto fault = first_where(on, std::ssize(indices), [=] SKERRY_PORTABLE(std::int64_t i) {
    return outside(index[i], count);
  });
  if (!fault) return;
  throw input_error("entry " + std::to_string(*fault) + " is in " + what + " " +
                    std::to_string(read_item(on, index + *fault)) + ", but there are " +
                    std::to_string(count) + ", numbered from 0");
}

template <backend B, offset Offset>
void check_pattern(const B& on, csr_pattern<B, Offset> pattern) {
  check_sizes(pattern);
  const Offset* offsets = pattern.offsets.data();
  const std::int64_t rows = pattern.rows;
  const std::int64_t entries = std::ssize(pattern.indices);
  const auto fault = first_where(on, rows + 1, [=] SKERRY_PORTABLE(std::int64_t row) {
    const bool rises = row == 0 ? offsets[0] == 0 : offsets[row] >= offsets[row - 1];
    return !rises || (row == rows && offsets[row] != entries);
  });
  if (fault) {
    throw input_error("CSR offsets must rise from 0 to the number of entries, " +
                      std::to_string(entries) + ", but offset " + std::to_string(*fault) + " is " +
                      std::to_string(read_item(on, offsets + *fault)));
  }
  check_indices(on, pattern.indices, pattern.columns, "column");
}

template void check_indices(const this_backend&, view<const index_t, this_backend>, index_t,
                            const char*);
template void check_pattern(const this_backend&, csr_pattern<this_backend, std::int32_t>);
template void check_pattern(const this_backend&, csr_pattern<this_backend, std::int64_t>);

}  // namespace skerry::detail
