// Makes a column in the layout of Arrow's C interface, a value at a time.
#pragma once

#include "columnar/module.hpp"

#include <skerry/detail/id_batch.hpp>

namespace skerry::detail {

// A time or a nested value is stored as its text.
std::shared_ptr<const ArrowSchema> schema_for(const column_type& type);

class column_builder {
 public:
  explicit column_builder(const column_type& type);

  // These return false if the value does not fit the type. The column is then of no further use.
  [[nodiscard]] bool add(std::string_view spelled);
  [[nodiscard]] bool add_integer(std::uint64_t value, bool is_negative);
  void add_real(double value);
  void add_null();

  // Leaves the builder empty.
  column_part finish();

 private:
  struct buffers {
    std::string validity;
    std::vector<std::int32_t> offsets{0};
    std::string values;
    std::int64_t rows = 0;
    std::int64_t nulls = 0;
  };

  // Returns true.
  bool end_value(bool is_valid = true);

  column_type type_;
  buffers made_;
};

// A stream of batches whose columns have these names. It owns them, and each has one part of every
// column.
void export_stream(const std::vector<std::string>& names, const std::vector<column_type>& types,
                   std::vector<std::vector<column_part>> batches, ArrowArrayStream* out);

}  // namespace skerry::detail
