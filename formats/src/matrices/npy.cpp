#include "matrices/npy.hpp"

#include "bytes/signatures.hpp"
#include "matrices/values.hpp"
#include "strings/tokens.hpp"
#include "text/numbers.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <string>
#include <vector>

namespace skerry::detail {
namespace {

[[noreturn]] void refuse_header(const input& content) {
  content.fail(0, "the .npy header is damaged or cut short");
}

std::string take_bytes(input& content, std::size_t count) {
  std::string bytes(count, '\0');
  if (content.read(bytes) != count) refuse_header(content);
  return bytes;
}

std::string read_dictionary(input& content) {
  constexpr int newest_version = 3;
  constexpr std::size_t longest_dictionary = std::size_t{1} << 20;
  const std::string start = take_bytes(content, npy_signature.size() + 2);
  const int version = static_cast<std::uint8_t>(start[npy_signature.size()]);
  if (version < 1 || version > newest_version) {
    content.fail(0, fmt::format("this is .npy version {}; versions 1 to 3 are read", version));
  }
  std::size_t length = 0;
  int shift = 0;
  for (const char byte : take_bytes(content, version == 1 ? 2 : 4)) {
    length |= std::size_t{static_cast<std::uint8_t>(byte)} << std::exchange(shift, shift + 8);
  }
  if (length > longest_dictionary) refuse_header(content);
  std::string dictionary = take_bytes(content, length);
  std::erase_if(dictionary, is_blank);
  std::ranges::replace(dictionary, '"', '\'');
  return dictionary;
}

// What follows a key, to the end of the dictionary.
std::string_view after_key(const input& content, std::string_view dictionary,
                           std::string_view key) {
  const std::string label = fmt::format("'{}':", key);
  const std::size_t at = dictionary.find(label);
  if (at == std::string_view::npos) refuse_header(content);
  return dictionary.substr(at + label.size());
}

std::string_view enclosed(const input& content, std::string_view text, char open, char close) {
  const std::size_t end = text.find(close, 1);
  if (!text.starts_with(open) || end == std::string_view::npos) refuse_header(content);
  return text.substr(1, end - 1);
}

void read_type(const input& content, std::string_view text, npy_header& header) {
  if (text.starts_with('[')) content.fail(0, "the array holds records; save a plain array");
  const std::string_view descriptor = enclosed(content, text, '\'', '\'');
  const std::string_view type =
      descriptor.substr(!descriptor.empty() && contains("<>|=", descriptor.front()) ? 1 : 0);
  if (!is_one_of(type,
                 {"b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8", "c8", "c16"})) {
    content.fail(0, fmt::format("the array's type, {}, is not read; convert it with astype to "
                                "int64, float64 or complex128",
                                quote(descriptor)));
  }
  header.kind = type.front();
  header.part_bytes = read_count(type.substr(1)).value_or(0) / (header.is_complex() ? 2 : 1);
  header.swapped = descriptor.front() == (std::endian::native == std::endian::little ? '>' : '<');
}

void read_shape(const input& content, std::string_view text, npy_header& header) {
  std::vector<std::int64_t>& sides = header.sides;
  for (std::string_view rest = enclosed(content, text, '(', ')'); !rest.empty();) {
    std::string_view side = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(rest.size(), side.size() + 1));
    if (side.ends_with('L')) side.remove_suffix(1);  // Python 2 marks a long so.
    const auto count = read_count(side);
    if (!count) refuse_header(content);
    sides.push_back(*count);
  }
  if (sides.empty() || sides.size() > (content.is_npz() ? 3 : 2)) {
    content.fail(0, fmt::format("the array has {} dimensions, not one or two", sides.size()));
  }
  auto most_items =
      std::numeric_limits<std::int64_t>::max() / static_cast<std::int64_t>(header.item_bytes());
  for (const std::int64_t side : sides) {
    if (side > most_items) refuse_header(content);
    most_items /= std::max<std::int64_t>(side, 1);
  }
  header.rows = sides.front();
  for (const std::int64_t side : std::span(sides).subspan(1)) header.columns *= side;
}

}  // namespace

npy_header read_npy_header(input& content) {
  if (content.is_npz()) {
    content.fail(
        0, "this job cannot take a SciPy .npz file; make a .mtx of it with skerry-data convert");
  }
  return read_npz_header(content);
}

npy_header read_npz_header(input& content) {
  if (!content.peek(npy_signature.size()).starts_with(npy_signature)) refuse_header(content);
  const std::string dictionary = read_dictionary(content);
  npy_header header;
  read_type(content, after_key(content, dictionary, "descr"), header);
  read_shape(content, after_key(content, dictionary, "shape"), header);
  const std::string_view order = after_key(content, dictionary, "fortran_order");
  header.column_major = order.starts_with("True");
  if (!header.column_major && !order.starts_with("False")) refuse_header(content);
  return header;
}

void read_npy_data(input& content, const npy_header& header, const read_options& options,
                   const std::function<void(std::span<const char>)>& take) {
  constexpr std::size_t block_bytes = std::size_t{12} << 20;
  const std::size_t total = header.rows * header.columns * header.item_bytes();
  std::vector<char> room(std::min(total, block_bytes));
  for (std::size_t done = 0; done < total; done += room.size()) {
    const auto block = std::span(room).first(std::min(room.size(), total - done));
    if (const std::size_t count = content.read(block); count < block.size()) {
      content.fail(0, fmt::format("the header promises {} bytes of data, but the file ends after "
                                  "{}; it looks cut short",
                                  total, done + count));
    }
    for (std::size_t at = 0; header.swapped && at < block.size(); at += header.part_bytes) {
      std::ranges::reverse(block.subspan(at, header.part_bytes));
    }
    take(block);
    if (options.on_progress) {
      options.on_progress(content.name(), content.file().position(), content.file().size());
    }
  }
  if (!content.peek(1).empty()) content.fail(0, "more data follows the array; save one to a file");
}

template <scalar T>
dense_matrix<T> read_npy_matrix(input& content, const npy_header& header,
                                const read_options& options) {
  using real = real_of<T>;
  const cpu host(options.threads);
  dense_matrix<T> matrix{
      static_cast<index_t>(header.rows), static_cast<index_t>(header.columns), {}};
  std::size_t done = 0;
  file_tally underflows;
  const auto narrow = [&](auto part) {
    const auto result = static_cast<real>(part);
    if (std::isinf(result) && !std::isinf(part)) {
      content.fail(0, fmt::format("item {} of the array, {}, is too large for {}", done + 1, part,
                                  precision_name<real>));
    }
    if (result == 0 && part != 0 && underflows.count++ == 0) {
      underflows.example = fmt::format("{}", part);
    }
    return result;
  };
  read_npy_data(content, header, options, [&](std::span<const char> bytes) {
    const std::size_t items = bytes.size() / header.item_bytes();
    grow(host, matrix.values, done, done + items, header.rows * header.columns);
    visit_parts(header, [&](const auto& part_at) {
      for (std::size_t i = 0; i < items; ++i, ++done) {
        matrix.values[done] =
            header.is_complex()
                ? make_scalar<T>(narrow(part_at(bytes, 2 * i)), narrow(part_at(bytes, 2 * i + 1)))
                : T(narrow(part_at(bytes, i)));
      }
    });
  });
  warn_of_underflows(options, content, underflows);
  if (header.column_major || matrix.columns <= 1) return matrix;
  return from_rows<T>(host, matrix.values.data(), matrix.rows, matrix.columns);
}

#define SKERRY_INSTANTIATE(T) \
  template dense_matrix<T> read_npy_matrix(input&, const npy_header&, const read_options&);
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)
#undef SKERRY_INSTANTIATE

}  // namespace skerry::detail
