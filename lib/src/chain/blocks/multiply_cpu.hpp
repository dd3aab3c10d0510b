// The product with a block of vectors on the host. The sums of a few columns stay in registers
// while a piece's entries go by.
#pragma once

#include "backend/cpu_vectors.hpp"
#include "chain/blocks/row_pieces.hpp"

#include <array>

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

inline constexpr int longest_piece = 4096;

// Multiplies the columns from `column` on, `Columns` at a time, and what is left in fewer.
template <int Columns, class Number>
void multiply_piece(const pieced<Number>& matrix, row_piece piece, int column, const Number* x,
                    const output<Number>& y) {
  constexpr std::int64_t entries_ahead = 16;
  const std::int64_t width = matrix.width;
  for (; column + Columns <= width; column += Columns) {
    std::array<Number, Columns> sums{};
    const auto add = [&](Number value, std::int64_t row) {
      const Number* factors = x + row * width + column;
      for (int c = 0; c < Columns; ++c) sums[c] = sums[c] + value * factors[c];
    };
    const std::int64_t last = piece.first + piece.length;
    if (matrix.indices == nullptr) {
      for (std::int64_t i = piece.first; i < last; ++i) add(real_number<Number>(1), i);
    } else {
      for (std::int64_t i = piece.first; i < last; ++i) {
        const std::int64_t later = matrix.indices[std::min(i + entries_ahead, matrix.entries - 1)];
        prefetch_ahead(x + later * width + column, Columns + 1, 0);
        add(matrix.values[i], matrix.indices[i]);
      }
    }
    if (piece.target < 0) {
      std::ranges::copy(sums, matrix.partial + ~piece.target * width + column);
    } else if (y.is_plain()) {
      std::ranges::copy(sums, y.y + piece.target * width + column);
    } else {
      for (int c = 0; c < Columns; ++c)
        y.store(piece.target, piece.target * width + column + c, sums[c]);
    }
  }
  if constexpr (Columns > 1) multiply_piece<Columns / 2>(matrix, piece, column, x, y);
}

template <class Number>
void multiply_pieces(const cpu& on, pieced<Number> matrix, const Number* x, output<Number> y) {
  constexpr std::int64_t pieces_per_task = 64;
  constexpr int register_bytes = 128;
  for_each_range(on, matrix.count, pieces_per_task, [&](std::int64_t first, std::int64_t last) {
    vectorised([=] {
      for (const row_piece piece : std::span(matrix.pieces + first, matrix.pieces + last)) {
        multiply_piece<register_bytes / sizeof(Number)>(matrix, piece, 0, x, y);
      }
    });
  });
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
