#include "columnar/column_builder.hpp"

#include "columnar/spelling.hpp"
#include "strings/tokens.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <charconv>
#include <cstdlib>

namespace skerry::detail {
namespace {

using enum column_type::kind;

column_type stored_type(const column_type& type) {
  if (type.is == real) return double_type;
  return type.is == unknown || type.is > boolean ? text_type : type;
}

bool has_offsets(const column_type& type) { return type.is == text || type.is == binary; }

std::string format_of(const column_type& type) {
  const int width = std::countr_zero(unsigned(type.bytes));
  if (type.is_integer()) return {(type.is == signed_integer ? "csil" : "CSIL")[width]};
  if (type.is == decimal) {
    const std::string bits = type.bytes == 16 ? "" : fmt::format(",{}", 8 * type.bytes);
    return fmt::format("d:{},{}{}", type.precision, type.scale, bits);
  }
  if (type.is == uuid || type.is == fixed_binary) return fmt::format("w:{}", type.bytes);
  return type.is == real ? "g" : type.is == boolean ? "b" : type.is == binary ? "z" : "u";
}

void append_bit(std::string& bits, std::int64_t index, bool value) {
  if (index % 8 == 0) bits += '\0';
  bits.back() = static_cast<char>(bits.back() | int{value} << index % 8);
}

// An exported copy of `shown`, which keeps `owner` alive until it is released.
template <class Exported>
Exported lend(Exported shown, std::shared_ptr<const void> owner) {
  shown.private_data = new std::shared_ptr<const void>(std::move(owner));
  shown.release = [](Exported* self) {
    for (std::int64_t i = 0; i < self->n_children; ++i) {
      if (self->children[i]->release != nullptr) self->children[i]->release(self->children[i]);
    }
    delete static_cast<std::shared_ptr<const void>*>(self->private_data);
    self->release = nullptr;
  };
  return shown;
}

// `parent`, exported with these children.
template <class Exported>
Exported adopt(Exported parent, std::vector<Exported> children) {
  struct family {
    std::vector<Exported> children;
    std::vector<Exported*> pointers;
  };
  const auto owned = std::make_shared<family>();
  owned->children = std::move(children);
  for (Exported& child : owned->children) owned->pointers.push_back(&child);
  parent.n_children = std::ssize(owned->pointers);
  parent.children = owned->pointers.data();
  return lend(parent, owned);
}

struct made_table {
  std::vector<std::string> names;
  std::vector<std::shared_ptr<const ArrowSchema>> schemas;
};

struct stream_state {
  std::shared_ptr<const made_table> table;
  std::vector<std::vector<column_part>> batches;
  std::size_t next = 0;
};

int get_schema(ArrowArrayStream* stream, ArrowSchema* out) {
  const auto& table = static_cast<stream_state*>(stream->private_data)->table;
  std::vector<ArrowSchema> columns;
  for (std::size_t i = 0; i < table->names.size(); ++i) {
    columns.push_back(lend(*table->schemas[i], table));
    columns.back().name = table->names[i].c_str();
  }
  ArrowSchema whole{};
  whole.format = "+s";
  whole.name = "";
  *out = adopt(whole, std::move(columns));
  return 0;
}

int get_next(ArrowArrayStream* stream, ArrowArray* out) {
  auto& state = *static_cast<stream_state*>(stream->private_data);
  *out = {};
  if (state.next == state.batches.size()) return 0;
  std::vector<ArrowArray> columns;
  for (const column_part& part : std::exchange(state.batches[state.next++], {}))
    columns.push_back(lend(*part.array, part.array));
  static const void* no_bitmap = nullptr;
  out->length = columns.front().length;
  out->n_buffers = 1;
  out->buffers = &no_bitmap;
  *out = adopt(*out, std::move(columns));
  return 0;
}

}  // namespace

std::shared_ptr<const ArrowSchema> schema_for(const column_type& type) {
  // One key and its value, each after its length.
  static constexpr std::string_view uuid_metadata{
      "\1\0\0\0\24\0\0\0ARROW:extension:name\12\0\0\0arrow.uuid", 42};
  const auto made = std::make_shared<std::pair<ArrowSchema, std::string>>(
      ArrowSchema{}, format_of(stored_type(type)));
  ArrowSchema& schema = made->first;
  schema.format = made->second.c_str();
  schema.name = "";
  schema.metadata = type.is == uuid ? &uuid_metadata.front() : nullptr;
  schema.flags = ARROW_FLAG_NULLABLE;
  return {made, &schema};
}

column_builder::column_builder(const column_type& type) : type_(stored_type(type)) {}

bool column_builder::end_value(bool is_valid) {
  append_bit(made_.validity, made_.rows++, is_valid);
  if (has_offsets(type_)) made_.offsets.push_back(static_cast<std::int32_t>(made_.values.size()));
  return true;
}

bool column_builder::add_integer(std::uint64_t value, bool is_negative) {
  if (!type_.is_integer()) {
    return add((is_negative ? fmt::format_int(std::int64_t(value)) : fmt::format_int(value)).str());
  }
  const int bits = 8 * type_.bytes - (type_.is == signed_integer ? 1 : 0);
  if ((is_negative && type_.is == unsigned_integer) ||
      int(std::bit_width(is_negative ? ~value : value)) > bits)
    return false;
  made_.values.append(reinterpret_cast<const char*>(&value), type_.bytes);
  return end_value();
}

void column_builder::add_real(double value) {
  made_.values.append(reinterpret_cast<const char*>(&value), sizeof(value));
  end_value();
}

bool column_builder::add(std::string_view spelled) {
  const auto parses = [&](auto& number) {
    const auto [stop, failure] = std::from_chars(spelled.begin(), spelled.end(), number);
    return failure == std::errc{} && stop == spelled.end();
  };
  if (type_.is_integer()) {
    std::int64_t negative = 0;
    std::uint64_t natural = 0;
    return spelled.starts_with('-') ? parses(negative) && add_integer(negative, negative < 0)
                                    : parses(natural) && add_integer(natural, false);
  }
  if (double number = 0; type_.is == real) {
    if (!parses(number)) return false;
    const bool may_be_rounded = std::abs(number) >= 0x1p53 && is_digits(spelled.substr(1));
    if (may_be_rounded && fmt::format("{:.0f}", number) != spelled) return false;
    add_real(number);
    return true;
  }
  if (type_.is == decimal) return append_decimal(spelled, type_, made_.values) && end_value();
  if (type_.is == boolean) {
    append_bit(made_.values, made_.rows, spelled == "true");
  } else if (type_.is == text) {
    made_.values += spelled;
    if (!is_utf8(spelled)) return false;
  } else if (!append_bytes(spelled, type_, made_.values)) {
    return false;
  }
  return made_.values.size() <= INT32_MAX && end_value();
}

void column_builder::add_null() {
  if (type_.is == boolean) append_bit(made_.values, made_.rows, false);
  made_.values.append(type_.bytes, '\0');
  ++made_.nulls;
  end_value(false);
}

column_part column_builder::finish() {
  struct finished {
    buffers data;
    std::array<const void*, 3> pointers{};
    ArrowArray array{};
  };
  const auto made = std::make_shared<finished>();
  const buffers& data = made->data = std::exchange(made_, {});
  // This keeps a short column out of the string itself, where it might not be aligned.
  made->data.values.reserve(sizeof(std::string));
  const void* const values = data.values.data();
  made->pointers = {data.validity.data(), has_offsets(type_) ? data.offsets.data() : values,
                    values};
  made->array.length = data.rows;
  made->array.null_count = data.nulls;
  made->array.n_buffers = has_offsets(type_) ? 3 : 2;
  made->array.buffers = made->pointers.data();
  return {schema_for(type_), {made, &made->array}};
}

void export_stream(const std::vector<std::string>& names, const std::vector<column_type>& types,
                   std::vector<std::vector<column_part>> batches, ArrowArrayStream* out) {
  const auto table = std::make_shared<made_table>();
  table->names = names;
  for (const column_type& type : types) table->schemas.push_back(schema_for(type));
  *out = {get_schema, get_next, [](ArrowArrayStream* /*stream*/) -> const char* { return nullptr; },
          [](ArrowArrayStream* stream) {
            delete static_cast<stream_state*>(stream->private_data);
            stream->release = nullptr;
          },
          new stream_state{table, std::move(batches)}};
}

}  // namespace skerry::detail
