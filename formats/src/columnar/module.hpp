// What Skerry asks of Apache Arrow. That is linked only to a module, which is loaded at first use,
// so Skerry starts without it. Data crosses by Arrow's C interface.
#pragma once

#include <skerry/formats/arrow.hpp>

#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace skerry::detail {

// What the module throws, with Arrow's own words.
struct arrow_failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// One of the C structures, which is released when its last owner lets go.
template <class Exported>
std::shared_ptr<Exported> make_exported() {
  return {new Exported{}, [](Exported* exported) {
            if (exported->release != nullptr) exported->release(exported);
            delete exported;
          }};
}

// Some rows of a table, as a structure with a child for each column.
struct arrow_batch {
  std::shared_ptr<const ArrowSchema> schema;
  std::shared_ptr<const ArrowArray> array;
};

// Gives one batch after another, and then one with no array.
using batch_reader = std::function<arrow_batch()>;

// A table in parts that can be read at once, as the row groups of Parquet can.
class batch_source {
 public:
  virtual ~batch_source() = default;

  // A batch has at least the `columns`, which are in rising order. With `threads`, they may be
  // decoded at once.
  virtual batch_reader read(std::size_t part, std::span<const int> columns, bool threads) = 0;

  std::shared_ptr<const ArrowSchema> schema;
  // The rows of each part. A single part may have `uncounted`.
  std::vector<std::int64_t> part_rows;
  static constexpr std::int64_t uncounted = -1;
};

inline constexpr std::int64_t rows_per_batch = std::int64_t{1} << 14;

// The rows from `first` up to `last`.
struct row_run {
  std::int64_t first;
  std::int64_t last;
};

// Some rows of one column.
struct column_part {
  std::shared_ptr<const ArrowSchema> schema;
  std::shared_ptr<const ArrowArray> array;
  // All of them, if it is empty.
  std::span<const row_run> runs{};
};

class batch_writer {
 public:
  virtual ~batch_writer() = default;
  // A column of another type than the table's is cast, unless that would change a value.
  virtual void write(std::span<const column_part> columns) = 0;
  virtual void finish() = 0;
};

struct writer_settings {
  bool is_parquet = true;
  // Each column's name, and the types in which its values will come. It takes one that holds them
  // all.
  std::vector<std::pair<std::string, std::vector<std::shared_ptr<const ArrowSchema>>>> columns;
  std::vector<std::pair<std::string, std::string>> metadata;
  bool threads = false;
  // Takes the bytes of the file. What it throws reaches the writer's caller.
  std::function<void(std::string_view)> take;
};

struct arrow_module {
  std::unique_ptr<batch_source> (*open_parquet)(const std::string& path);
  // Takes Arrow's file format, or with `is_stream` its streaming format.
  std::unique_ptr<batch_source> (*open_ipc)(const std::string& path, bool is_stream);
  // A row for each object. Numbers stay text, as they were written, in a column whose `json_kind`
  // is `number`.
  arrow_batch (*parse_json)(std::string_view objects);
  std::unique_ptr<batch_writer> (*make_writer)(writer_settings settings);
};

// Throws `input_error`, about `file`, if there is no module.
const arrow_module& load_arrow(const std::string& file);

}  // namespace skerry::detail
