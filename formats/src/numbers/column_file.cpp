#include <skerry/formats/detail/column_file.hpp>

#include "matrices/npy.hpp"
#include "numbers/table_numbers.hpp"
#include "strings/tokens.hpp"
#include "text/numbers.hpp"
#include "text/opened_file.hpp"
#include "text/warnings.hpp"

#include <fmt/core.h>

namespace skerry::detail {
namespace {

// Picks the items of one column out of the blocks of an array.
class column_picker {
 public:
  column_picker(const input& content, const npy_header& array, const std::string& wanted)
      : array_(array), stride_(array.column_major ? 1 : array.columns), left_(array.rows) {
    const std::int64_t number = read_count(wanted).value_or(0);
    if (number < 1 || number > array.columns) {
      content.fail(0, fmt::format("there is no column {}; the array has {}, numbered from 1",
                                  quote(wanted), counted(array.columns, "column")));
    }
    next_ = (number - 1) * (array.column_major ? array.rows : 1);
  }

  void pick_from(std::span<const char> block) {
    const auto items = static_cast<std::int64_t>(block.size() / array_.item_bytes());
    const std::int64_t count =
        next_ < items ? std::min(left_, (items - next_ - 1) / stride_ + 1) : 0;
    picked_.resize(picked_.size() + count);
    const std::span<double> room = std::span(picked_).last(count);
    visit_parts(array_, [&](const auto& item_at) {
      for (std::int64_t i = 0; i < count; ++i) {
        room[i] = static_cast<double>(item_at(block, next_ + i * stride_));
      }
    });
    left_ -= count;
    if (left_ > 0) next_ += count * stride_ - items;
  }

  [[nodiscard]] std::span<const double> waiting() const {
    return std::span(picked_).subspan(passed_);
  }
  void pass(std::size_t count) {
    passed_ += count;
    if (2 * passed_ < picked_.size()) return;
    picked_.erase(picked_.begin(), picked_.begin() + std::ptrdiff_t(std::exchange(passed_, 0)));
  }

 private:
  const npy_header& array_;
  std::int64_t stride_;
  std::int64_t left_;
  // The column's next item, counted from the start of the next block.
  std::int64_t next_ = 0;
  std::vector<double> picked_;
  std::size_t passed_ = 0;
};

// In Fortran order, the earlier of two columns waits in memory for the later.
void stream_array(input& content, const npy_header& array, const column_read_options& options,
                  const number_consumer& consume) {
  if (array.is_complex()) content.fail(0, "the array is complex; save its real part or its abs");
  if (options.separator || options.header || options.skip > 0) {
    warn(options, content, 0, "this is not text, so --separator, --header and --skip do not apply");
  }
  std::vector<column_picker> columns{{content, array, options.column}};
  if (options.weights) columns.emplace_back(content, array, *options.weights);
  read_npy_data(content, array, options, [&](std::span<const char> block) {
    for (column_picker& column : columns) column.pick_from(block);
    const auto values = columns.front().waiting();
    const auto weights = columns.back().waiting();
    const std::size_t ready = std::min(values.size(), weights.size());
    consume(values.first(ready), weights.first(options.weights ? ready : 0));
    for (column_picker& column : columns) column.pass(ready);
  });
}

}  // namespace

column_file::column_file(const std::string& path, column_read_options options)
    : options_(std::move(options)), file_(std::make_unique<opened_file>(path, options_)) {
  input& content = file_->content;
  if (!content.is_npy()) return;
  array_ = std::make_unique<npy_header>(
      with_decompression_check(content, [&] { return read_npy_header(content); }));
}

column_file::~column_file() = default;

bool column_file::holds_floats() const {
  return array_ && array_->kind == 'f' && array_->part_bytes == sizeof(float);
}

std::string column_file::stream(const number_consumer& consume) {
  bool any = false;
  const number_consumer watching = [&](auto values, auto weights) {
    any = any || !values.empty();
    consume(values, weights);
  };
  std::string name = with_decompression_check(file_->content, [&] {
    if (!array_) return stream_table(file_->lines, options_, watching);
    stream_array(file_->content, *array_, options_, watching);
    return std::string();
  });
  if (!any) warn(options_, file_->content, 0, "the file has no rows of data");
  return name;
}

}  // namespace skerry::detail
