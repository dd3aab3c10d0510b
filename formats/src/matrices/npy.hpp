// NumPy's `.npy` format: a Python dictionary that describes an array, then its bytes.
#pragma once

#include "bytes/input.hpp"

#include <skerry/formats/matrices.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace skerry::detail {

struct npy_header {
  // NumPy's letter: b(oolean), i(nteger), u(nsigned), f(loat) or c(omplex).
  char kind = 'f';
  // Of one number, or of either part of a complex one.
  std::size_t part_bytes = 0;
  bool swapped = false;
  bool column_major = false;
  // A one-dimensional array is one column.
  std::int64_t rows = 0;
  std::int64_t columns = 1;
  // As it was saved. Past two dimensions, `columns` is the product of all but the first.
  std::vector<std::int64_t> sides;

  [[nodiscard]] bool is_complex() const { return kind == 'c'; }
  [[nodiscard]] std::size_t item_bytes() const { return part_bytes * (is_complex() ? 2 : 1); }
  // As NumPy writes it, such as `f8`, less the byte order.
  [[nodiscard]] std::string type() const { return kind + std::to_string(item_bytes()); }
};

// Reads up to the data. It refuses all but one- and two-dimensional arrays of numbers.
npy_header read_npy_header(input& content);
// The same for the array at hand in a `.npz` file, which may have three.
npy_header read_npz_header(input& content);

// Reads the data, in this machine's byte order, and passes it on in blocks of a multiple of six
// items, the last aside. Refuses a file with fewer or more bytes than the header promises.
void read_npy_data(input& content, const npy_header& header, const read_options& options,
                   const std::function<void(std::span<const char>)>& take);

// Calls `visit(part_at)`, where `part_at(bytes, i)` is number i of `bytes`, or part i if they are
// complex, in its own type.
template <class Visitor>
void visit_parts(const npy_header& header, const Visitor& visit) {
  const auto offer = [&]<class... Parts>(Parts... /*types*/) {
    const auto visit_as = [&]<class Part>(Part /*type*/) {
      if (sizeof(Part) != header.part_bytes) return;
      visit([](std::span<const char> bytes, std::size_t i) {
        Part part;
        std::memcpy(&part, &bytes[i * sizeof(Part)], sizeof(Part));
        return part;
      });
    };
    (visit_as(Parts{}), ...);
  };
  if (header.kind == 'i') {
    offer(std::int8_t{}, std::int16_t{}, std::int32_t{}, std::int64_t{});
  } else if (header.kind == 'u' || header.kind == 'b') {
    offer(std::uint8_t{}, std::uint16_t{}, std::uint32_t{}, std::uint64_t{});
  } else {
    offer(float{}, double{});
  }
}

// Reads the data of an array whose sides are within `max_dimension`. A complex one needs a complex
// `T`.
template <scalar T>
dense_matrix<T> read_npy_matrix(input& content, const npy_header& header,
                                const read_options& options);

}  // namespace skerry::detail
