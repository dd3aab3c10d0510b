// Reads the values of a column that is laid out as Arrow's C interface describes.
#pragma once

#include "columnar/module.hpp"

#include <cstring>
#include <optional>

namespace skerry::detail {

// The value of a key in the metadata of a column or a table.
std::optional<std::string_view> metadata_of(const ArrowSchema& schema, std::string_view key);

// That of a dictionary is the type of its values. A number of JSON counts as a double.
column_type type_of(const ArrowSchema& schema);

// It borrows its schema and its array.
class arrow_column {
 public:
  // One in which every row is null.
  arrow_column() = default;
  // Its rows count from row `first` of the array.
  arrow_column(const ArrowSchema& schema, const ArrowArray& array, std::int64_t first);

  [[nodiscard]] const column_type& type() const { return type_; }
  [[nodiscard]] bool is_null(std::int64_t row) const {
    if (format_ == "n" || (validity_ != nullptr && !bit(validity_, row))) return true;
    return is_dictionary_ && children_[0].is_null(integer(row));
  }

  // The text of a value that is not null, which may lie in `room`. Bytes that are no text are
  // written in hex after `\x`, a UUID has its usual form, and a nested value is JSON.
  [[nodiscard]] std::string_view spell(std::int64_t row, std::string& room) const;
  // Whether JSON would write that text without quotes.
  [[nodiscard]] bool is_bare() const {
    using enum column_type::kind;
    return type_.is_number() || type_.is == boolean || type_.is == nested;
  }

  // If the column has machine numbers and no nulls, this calls `visit` with a pointer to them, and
  // returns true.
  template <class Visitor>
  bool visit_numbers(const Visitor& visit) const {
    const auto as = [&]<class Number>(char format, Number /*type*/) {
      if (format_.front() != format) return false;
      visit(static_cast<const Number*>(array_->buffers[1]) + first_);
      return true;
    };
    return validity_ == nullptr && !is_dictionary_ &&
           (as('l', std::int64_t{}) || as('L', std::uint64_t{}) || as('i', std::int32_t{}) ||
            as('I', std::uint32_t{}) || as('g', double{}));
  }

 private:
  [[nodiscard]] bool bit(const void* bits, std::int64_t row) const {
    return (static_cast<const std::uint8_t*>(bits)[(first_ + row) / 8] >> (first_ + row) % 8 & 1) !=
           0;
  }
  [[nodiscard]] const char* place(std::int64_t row, std::size_t bytes, int buffer = 1) const {
    return static_cast<const char*>(array_->buffers[buffer]) + (first_ + row) * bytes;
  }
  template <class Item>
  [[nodiscard]] Item item(std::int64_t row, int buffer = 1) const {
    Item value;
    std::memcpy(&value, place(row, sizeof(Item), buffer), sizeof(Item));
    return value;
  }
  // A whole number of any width, or an index into the dictionary.
  [[nodiscard]] std::int64_t integer(std::int64_t row) const;
  [[nodiscard]] std::int64_t offset(std::int64_t row, bool is_large, int buffer = 1) const {
    return is_large ? item<std::int64_t>(row, buffer) : item<std::int32_t>(row, buffer);
  }
  [[nodiscard]] std::string_view bytes(std::int64_t row) const;
  [[nodiscard]] row_run items_of(std::int64_t row) const;
  void append_json(std::int64_t row, std::string& json) const;

  std::string_view format_ = "n";
  std::string_view name_;
  const ArrowArray* array_ = nullptr;
  const void* validity_ = nullptr;
  std::int64_t first_ = 0;
  column_type type_;
  bool is_dictionary_ = false;
  // The fields or items of a nested column, or the values of a dictionary.
  std::vector<arrow_column> children_;
};

// Consecutive rows of a batch.
struct table_slice {
  arrow_batch batch;
  std::int64_t first = 0;
  std::int64_t rows = 0;

  // The place in the batch of column `index` of a table with these names, which may repeat.
  [[nodiscard]] std::optional<std::int64_t> find(const std::vector<std::string>& names,
                                                 std::size_t index) const;
  // It is all null if the batch lacks it.
  [[nodiscard]] arrow_column column(const std::vector<std::string>& names, std::size_t index) const;
};

inline std::string_view name_of(const ArrowSchema& column) {
  return column.name != nullptr ? column.name : "";
}

}  // namespace skerry::detail
