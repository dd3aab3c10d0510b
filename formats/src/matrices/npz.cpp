#include "matrices/npz.hpp"

#include "matrices/values.hpp"
#include "strings/tokens.hpp"

#include <fmt/core.h>

namespace skerry::detail {
namespace {

// The name of the format is the text of an array with no dimensions, in bytes or in UTF-32.
std::string read_format(input& content) {
  constexpr std::size_t longest = 1024;
  const std::string_view member = content.peek(longest);
  std::string name(member.substr(member.rfind('\n') + 1));
  std::erase(name, '\0');
  return name;
}

array<std::int64_t, cpu> read_whole_numbers(input& content, const std::string& name,
                                            const read_options& options) {
  const npy_header header = read_npz_header(content);
  if (header.kind != 'i' && header.kind != 'u') {
    content.fail(
        0, fmt::format("the .npz file's {} must be whole numbers, not {}", name, header.type()));
  }
  const cpu host(options.threads);
  array<std::int64_t, cpu> items;
  std::size_t done = 0;
  read_npy_data(content, header, options, [&](std::span<const char> bytes) {
    const std::size_t count = bytes.size() / header.item_bytes();
    grow(host, items, done, done + count, header.rows * header.columns);
    visit_parts(header, [&](const auto& part_at) {
      for (std::size_t i = 0; i < count; ++i)
        items[done++] = static_cast<std::int64_t>(+part_at(bytes, i));
    });
  });
  if (header.column_major && header.columns > 1) {
    content.fail(
        0, fmt::format("the .npz file's {} are in Fortran's order; save the matrix as CSR", name));
  }
  return items;
}

}  // namespace

npz_matrix::npz_matrix(input& content, read_options options)
    : content_(content), options_(std::move(options)) {
  if (!read_members(content.content_name())) refuse("it has no array named data");
  values_ = read_npz_header(content);
}

bool npz_matrix::read_members(std::optional<std::string> path) {
  for (; path; path = content_.next_array()) {
    if (*path == "data.npy") return true;
    if (*path == "format.npy") {
      format_ = read_format(content_);
    } else if (starts_sparse_matrix(*path)) {
      const std::string name = path->substr(0, path->find('.'));
      arrays_[name] = read_whole_numbers(content_, name, options_);
    }
  }
  return false;
}

void npz_matrix::refuse(const std::string& cause) const {
  content_.fail(0, "this is not a matrix as scipy.sparse.save_npz writes one: " + cause);
}

view<const std::int64_t, cpu> npz_matrix::whole_numbers(const std::string& name) const {
  const auto found = arrays_.find(name);
  if (found == arrays_.end()) refuse("it has no array named " + name);
  return found->second;
}

std::optional<matrix_shape> npz_matrix::shape() const {
  if (!arrays_.contains("shape")) return std::nullopt;
  const auto sides = whole_numbers("shape");
  if (sides.size() != 2) {
    content_.fail(0, fmt::format("the sparse array must have 2 dimensions, not {}", sides.size()));
  }
  if (std::min(sides[0], sides[1]) < 0 || std::max(sides[0], sides[1]) > max_dimension) {
    content_.fail(0, fmt::format("the matrix is {} x {}, but each side must be from 0 to 2^31 - 1",
                                 sides[0], sides[1]));
  }
  return matrix_shape{static_cast<index_t>(sides[0]), static_cast<index_t>(sides[1])};
}

void npz_matrix::list_coordinates(const auto& add) const {
  const auto both =
      arrays_.contains("coords") ? whole_numbers("coords") : view<const std::int64_t, cpu>();
  const std::size_t half = both.size() / 2;
  const auto rows = arrays_.contains("coords") ? both.subview(0, half) : whole_numbers("row");
  const auto columns =
      arrays_.contains("coords") ? both.subview(half, both.size() - half) : whole_numbers("col");
  if (values_.sides.size() != 1 || std::ssize(rows) != values_.rows ||
      std::ssize(columns) != values_.rows) {
    refuse("its rows, columns and values differ in number");
  }
  for (std::int64_t i = 0; i < values_.rows; ++i) add(rows[i], columns[i], i);
}

// CSR and CSC are BSR with blocks of one entry.
void npz_matrix::list_compressed(matrix_shape shape, const auto& add) const {
  const auto starts = whole_numbers("indptr");
  const auto indices = whole_numbers("indices");
  const bool has_blocks = format_ == "bsr";
  const bool by_column = format_ == "csc";
  if (values_.sides.size() != (has_blocks ? 3 : 1) || std::ssize(indices) != values_.rows ||
      values_.columns == 0) {
    refuse("its indices and values do not fit each other");
  }
  const std::int64_t height = has_blocks ? values_.sides[1] : 1;
  const std::int64_t width = has_blocks ? values_.sides[2] : 1;
  const std::int64_t lines = by_column ? shape.columns : shape.rows / height;
  if (std::ssize(starts) != lines + 1 || starts[0] != 0 || starts[lines] > values_.rows ||
      !std::ranges::is_sorted(starts)) {
    refuse(fmt::format("indptr must be {} numbers that rise from 0 to at most {}", lines + 1,
                       values_.rows));
  }
  for (std::int64_t line = 0; line < lines; ++line) {
    for (std::int64_t i = starts[line]; i < starts[line + 1]; ++i) {
      // An index that is far out is refused as it stands, and must not overflow first.
      const std::int64_t first =
          std::in_range<index_t>(indices[i]) ? indices[i] * width : indices[i];
      for (std::int64_t cell = 0; cell < height * width; ++cell) {
        const auto [r, c] = std::div(cell, width);
        const std::int64_t place =
            values_.column_major ? i + values_.rows * (r + height * c) : i * height * width + cell;
        by_column ? add(first, line, place) : add(line * height + r, first + c, place);
      }
    }
  }
}

void npz_matrix::list_diagonals(matrix_shape shape, const auto& add) const {
  const auto offsets = whole_numbers("offsets");
  if (values_.sides.size() != 2 || std::ssize(offsets) != values_.rows) {
    refuse("its offsets and diagonals differ in number");
  }
  for (std::int64_t i = 0; i < values_.rows; ++i) {
    if (offsets[i] <= -shape.rows || offsets[i] >= shape.columns) continue;
    const auto last =
        std::min<std::int64_t>({values_.columns, shape.columns, shape.rows + offsets[i]});
    for (std::int64_t column = std::max<std::int64_t>(offsets[i], 0); column < last; ++column) {
      add(column - offsets[i], column,
          values_.column_major ? i + values_.rows * column : i * values_.columns + column);
    }
  }
}

template <scalar T>
coo_matrix<T, cpu> npz_matrix::read() {
  npy_header flat = values_;
  flat.rows *= std::exchange(flat.columns, 1);
  const array<T, cpu> values = read_npy_matrix<T>(content_, flat, options_).values;
  if (read_members(content_.next_array())) refuse("it has two arrays named data");
  if (format_.empty()) refuse("it has no array named format");
  const auto found = shape();
  if (!found) refuse("it has no array named shape");
  const matrix_shape size = *found;

  const cpu host(options_.threads);
  coo_matrix<T, cpu> result{
      size.rows, size.columns, {host, values.size()}, {host, values.size()}, {host, values.size()}};
  std::size_t count = 0;
  // Blocks and diagonals are stored whole, so their zeros are no entries.
  const bool is_padded = is_one_of(format_, {"bsr", "dia"});
  const auto add = [&](std::int64_t row, std::int64_t column, std::int64_t place) {
    if (row < 0 || row >= size.rows || column < 0 || column >= size.columns) {
      content_.fail(0, fmt::format("an entry is at ({}, {}), outside the matrix of {} x {}", row,
                                   column, size.rows, size.columns));
    }
    if (is_padded && values[place] == T{}) return;
    result.row_indices[count] = static_cast<index_t>(row);
    result.column_indices[count] = static_cast<index_t>(column);
    result.values[count++] = values[place];
  };
  if (format_ == "coo") {
    list_coordinates(add);
  } else if (is_one_of(format_, {"csr", "csc", "bsr"})) {
    list_compressed(size, add);
  } else if (format_ == "dia") {
    list_diagonals(size, add);
  } else {
    refuse("its format is " + quote(format_) + ", not csr, csc, coo, bsr or dia");
  }
  result.row_indices.truncate(count);
  result.column_indices.truncate(count);
  result.values.truncate(count);
  arrays_.clear();
  return result;
}

#define SKERRY_INSTANTIATE(T) template coo_matrix<T, cpu> npz_matrix::read();
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)
#undef SKERRY_INSTANTIATE

}  // namespace skerry::detail
