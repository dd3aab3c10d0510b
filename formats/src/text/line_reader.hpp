// Reads a file's header a line at a time, and leaves the rest to the pipeline.
#pragma once

#include "bytes/input.hpp"

#include <cstdint>
#include <optional>
#include <string_view>

namespace skerry::detail {

class line_reader {
 public:
  explicit line_reader(input& content) : content_(content) {}

  // The next line without its end, or nothing at the end of the file. It lasts until the next
  // call, and has no padding. `peek` leaves it unread.
  std::optional<std::string_view> peek();
  std::optional<std::string_view> next();
  // The same with its end, which the last line may lack.
  std::optional<std::string_view> next_with_end();

  // Reads past the lines that hold only spaces and tabs, a block at a time.
  void skip_blank_lines();

  // The number of lines read, which is the number of the line that `next` last returned.
  [[nodiscard]] std::int64_t line() const { return line_; }
  [[nodiscard]] input& content() const { return content_; }

 private:
  // The unread bytes, at least as far as the whole end of the first line.
  std::string_view peek_past_line();

  input& content_;
  std::int64_t line_ = 0;
};

}  // namespace skerry::detail
