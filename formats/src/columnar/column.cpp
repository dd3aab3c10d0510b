#include "columnar/column.hpp"

#include "columnar/spelling.hpp"
#include "strings/tokens.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace skerry::detail {
namespace {

using enum column_type::kind;

// The numbers after the colon of a format, as in `d:38,2`.
std::vector<int> parameters_of(std::string_view format) {
  std::vector<int> numbers;
  const char* const end = format.data() + format.size();
  for (const char* at = format.data() + format.find(':'); at != end;) {
    at = std::from_chars(at + 1, end, numbers.emplace_back()).ptr;
  }
  return numbers;
}

double from_half(std::uint16_t bits) {
  const int exponent = bits >> 10 & 0x1F;
  const int fraction = bits & 0x3FF;
  const double size = exponent == 0x1F ? (fraction == 0 ? HUGE_VAL : std::nan(""))
                      : exponent == 0  ? std::ldexp(fraction, -24)
                                       : std::ldexp(fraction + 0x400, exponent - 25);
  return bits >> 15 != 0 ? -size : size;
}

}  // namespace

std::optional<std::string_view> metadata_of(const ArrowSchema& schema, std::string_view key) {
  const char* at = schema.metadata;
  const auto take_count = [&] {
    std::int32_t count = 0;
    std::memcpy(&count, std::exchange(at, at + sizeof(count)), sizeof(count));
    return count;
  };
  const auto take_text = [&] {
    const std::size_t size = take_count();
    return std::string_view(std::exchange(at, at + size), size);
  };
  for (std::int32_t pairs = at != nullptr ? take_count() : 0; pairs > 0; --pairs) {
    const std::string_view name = take_text();
    if (const std::string_view value = take_text(); name == key) return value;
  }
  return std::nullopt;
}

column_type type_of(const ArrowSchema& schema) {
  if (schema.dictionary != nullptr)
    return metadata_of(schema, "json_kind") == "number" ? double_type : type_of(*schema.dictionary);
  const std::string_view format = schema.format;
  // Each letter stands for a width that is twice the last.
  for (const auto& [letters, kind] :
       {std::pair{"csil", signed_integer}, std::pair{"CSIL", unsigned_integer},
        std::pair{" efg", real}}) {
    if (contains(letters, format[0])) return {kind, 1 << std::string_view(letters).find(format[0])};
  }
  if (format.starts_with("d:")) {
    const std::vector<int> numbers = parameters_of(format);
    return {decimal, numbers.size() > 2 ? numbers[2] / 8 : 16, numbers.at(0), numbers.at(1)};
  }
  if (format.starts_with("w:")) {
    const bool is_uuid = metadata_of(schema, "ARROW:extension:name") == "arrow.uuid";
    return {is_uuid ? uuid : fixed_binary, parameters_of(format).front()};
  }
  if (is_one_of(format, {"u", "U", "vu"})) return text_type;
  if (is_one_of(format, {"z", "Z", "vz"})) return {binary};
  if (format[0] == 't' && format[1] != 'i')
    return {column_type::kind::time, is_one_of(format, {"tdD", "tts", "ttm"}) ? 4 : 8};
  return {format == "n" ? unknown : format == "b" ? boolean : nested};
}

arrow_column::arrow_column(const ArrowSchema& schema, const ArrowArray& array, std::int64_t first)
    : format_(schema.format),
      name_(name_of(schema)),
      array_(&array),
      first_(array.offset + first),
      type_(type_of(schema)),
      is_dictionary_(schema.dictionary != nullptr) {
  const bool has_bitmap = array.n_buffers > 0 && !format_.starts_with("+u");
  if (has_bitmap && array.null_count != 0) validity_ = array.buffers[0];
  if (is_dictionary_) children_.emplace_back(*schema.dictionary, *array.dictionary, 0);
  for (std::int64_t i = 0; i < schema.n_children; ++i)
    children_.emplace_back(*schema.children[i], *array.children[i], format_ == "+s" ? first_ : 0);
}

std::int64_t arrow_column::integer(std::int64_t row) const {
  const char format = format_.front();
  const std::int64_t value = format == 'c'   ? item<std::int8_t>(row)
                             : format == 'C' ? item<std::uint8_t>(row)
                             : format == 's' ? item<std::int16_t>(row)
                             : format == 'S' ? item<std::uint16_t>(row)
                             : format == 'i' ? item<std::int32_t>(row)
                             : format == 'I' ? item<std::uint32_t>(row)
                                             : item<std::int64_t>(row);
  if (is_dictionary_ && (value < 0 || value >= array_->dictionary->length))
    throw arrow_failure("an index is outside its dictionary");
  return value;
}

std::string_view arrow_column::bytes(std::int64_t row) const {
  if (format_[0] == 'w' || format_[0] == 'd')
    return {place(row, type_.bytes), std::size_t(type_.bytes)};
  if (format_[0] != 'v') {
    const bool is_large = format_[0] < 'a';
    const char* const all = static_cast<const char*>(array_->buffers[2]);
    return {all + offset(row, is_large), all + offset(row + 1, is_large)};
  }
  // A view holds a short value itself, and otherwise says which buffer does.
  using view = std::array<std::uint32_t, 4>;
  const auto [size, prefix, buffer, start] = item<view>(row);
  return {size <= sizeof(view) - sizeof(size)
              ? place(row, sizeof(view)) + sizeof(size)
              : static_cast<const char*>(array_->buffers[2 + buffer]) + start,
          size};
}

std::string_view arrow_column::spell(std::int64_t row, std::string& room) const {
  if (is_dictionary_) return children_[0].spell(integer(row), room);
  if (type_.is == text) return bytes(row);
  room.clear();
  switch (type_.is) {
    case signed_integer:
      return room = fmt::format_int(integer(row)).c_str();
    case unsigned_integer:
      return room = fmt::format_int(std::uint64_t(integer(row))).c_str();
    case real:
      return room = type_.bytes == 8   ? spell_real(item<double>(row))
                    : type_.bytes == 4 ? spell_real(item<float>(row))
                                       : spell_real(from_half(item<std::uint16_t>(row)));
    case decimal:
      return room = spell_decimal(bytes(row), type_.scale);
    case boolean:
      return bit(array_->buffers[1], row) ? "true" : "false";
    case column_type::kind::time:
      return room = spell_time(offset(row, type_.bytes == 8), format_);
    case nested:
      append_json(row, room);
      return room;
    default:
      spell_bytes(bytes(row), type_, room);
      return room;
  }
}

row_run arrow_column::items_of(std::int64_t row) const {
  const bool is_large = format_.back() == 'L';
  if (is_one_of(format_, {"+l", "+L", "+m"}))
    return {offset(row, is_large), offset(row + 1, is_large)};
  if (format_.starts_with("+v"))
    return {offset(row, is_large), offset(row, is_large) + offset(row, is_large, 2)};
  if (!format_.starts_with("+w")) {
    throw arrow_failure(
        fmt::format("the column {} is of a type that has no form as text", quote(name_)));
  }
  const std::int64_t size = parameters_of(format_).front();
  return {(first_ + row) * size, (first_ + row + 1) * size};
}

void arrow_column::append_json(std::int64_t row, std::string& json) const {
  if (is_null(row)) {
    json += "null";
  } else if (std::string room; type_.is != nested || is_dictionary_) {
    json += json_value(spell(row, room), is_bare());
  } else if (format_ == "+s") {
    json += '{';
    for (const arrow_column& field : children_) {
      json += (&field == children_.data() ? "" : ",") + json_string(field.name_) + ':';
      field.append_json(row, json);
    }
    json += '}';
  } else {
    json += '[';
    const auto [first, last] = items_of(row);
    for (std::int64_t i = first; i < last; ++i)
      children_[0].append_json(i, json += i > first ? "," : "");
    json += ']';
  }
}

std::optional<std::int64_t> table_slice::find(const std::vector<std::string>& names,
                                              std::size_t index) const {
  auto namesakes = std::count(names.begin(), names.begin() + std::ptrdiff_t(index), names[index]);
  for (std::int64_t i = 0; i < batch.schema->n_children; ++i) {
    if (name_of(*batch.schema->children[i]) == names[index] && namesakes-- == 0) return i;
  }
  return std::nullopt;
}

arrow_column table_slice::column(const std::vector<std::string>& names, std::size_t index) const {
  const auto found = find(names, index);
  if (!found) return {};
  return {*batch.schema->children[*found], *batch.array->children[*found],
          batch.array->offset + first};
}

}  // namespace skerry::detail
