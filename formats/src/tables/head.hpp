// The head of a table, from which everything about its form is inferred.
#pragma once

#include "strings/tokens.hpp"
#include "tables/records.hpp"
#include "text/line_reader.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace skerry::detail {

inline constexpr std::size_t most_titles = 64;
// No more are looked at.
inline constexpr std::size_t most_rows = 1000;
inline constexpr std::size_t most_columns = 1024;

// Whether a line that starts with a comment mark might be data: the mark is joined to a word.
bool is_joined_mark(std::string_view line);

// Whether a line is like Excel's `sep=;`.
bool gives_separator(std::string_view line);

// The separator that the user chose, or else the one in such a first line, which
// is read past in either case.
std::optional<char> take_given_separator(line_reader& lines, std::optional<char> chosen);

struct numbered_line {
  std::string text;
  std::int64_t line = 0;
};

struct sample_row : record {
  std::int64_t line = 0;
  std::int64_t last_line = 0;
  // The first line of it, trimmed.
  std::string_view text;
};

// Its size is fixed, so nothing inferred from it depends on how the body is cut into chunks.
class file_head {
 public:
  // Reads past the leading blank lines and certain comments, and looks at what follows.
  explicit file_head(line_reader& lines);
  // For the first rows of a typed table, as a record each with commas between its cells.
  file_head(std::string_view records, bool is_partial);

  // The lines with a comment mark, as far as titles may reach.
  [[nodiscard]] const std::vector<numbered_line>& comments() const { return comments_; }
  // The records that are neither blank nor decoration. Marked lines are left out, unless they have
  // `least_width` fields and seem to be the data.
  [[nodiscard]] std::vector<sample_row> rows(char separator, std::size_t least_width) const;
  // Every one of those records, each with `width` fields.
  [[nodiscard]] std::vector<sample_row> typed_rows(std::size_t width) const;
  [[nodiscard]] bool has(char separator) const {
    return contains(text_, separator_text(separator));
  }
  // Whether `rows` may stop short of the end of the file.
  [[nodiscard]] bool is_partial() const { return is_partial_; }

 private:
  void keep_comment(std::string_view text, std::int64_t line);
  [[nodiscard]] std::vector<sample_row> split(char separator,
                                              std::optional<std::size_t> marked_width) const;

  std::vector<numbered_line> comments_;
  // Whole lines, padded as a chunk is.
  std::string text_;
  std::int64_t first_line_ = 0;
  bool is_partial_ = false;
};

// The whole lines that a head would be made of.
std::string_view peek_whole_lines(input& content);

// The fields of one line, unescaped, up to the last that is not empty.
std::vector<std::string> split_names(std::string_view line, char separator);
std::vector<std::string> names_of(const record& row);

}  // namespace skerry::detail
