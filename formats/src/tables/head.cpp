#include "tables/head.hpp"

#include "strings/tokens.hpp"
#include "text/chunk.hpp"

#include <utility>

namespace skerry::detail {
namespace {

constexpr std::size_t usual_head_bytes = std::size_t{64} << 10;
// The head grows this far when lines are so long that it would hold too few.
constexpr std::size_t largest_head_bytes = std::size_t{4} << 20;
constexpr std::int64_t fewest_head_lines = 16;
constexpr std::size_t most_comments = 256;
constexpr std::size_t longest_comment = 4096;

bool is_marked(std::string_view line) { return !line.empty() && is_comment_mark(line.front()); }

bool is_bare(std::string_view line) {
  return line.find_first_not_of(" \t,;") == std::string_view::npos;
}

std::string padded(std::string_view text) {
  return std::string(text).append("\n").append(chunk_padding, '\0');
}

}  // namespace

std::string_view peek_whole_lines(input& content) {
  for (std::size_t wanted = usual_head_bytes;; wanted *= 2) {
    const std::string_view text = content.peek(wanted);
    if (text.size() < wanted) return text;
    if (wanted >= largest_head_bytes || count_line_ends(text) >= fewest_head_lines) {
      return text.substr(0, text.find_last_of("\r\n"));
    }
  }
}

bool is_joined_mark(std::string_view line) {
  if (line.size() < 2) return false;
  const bool beyond_ascii = (line[1] & 0x80) != 0;
  return is_letter(line[1]) || is_digit(line[1]) || line[1] == '_' || beyond_ascii;
}

bool gives_separator(std::string_view line) {
  constexpr std::string_view key = "sep=";
  return line.size() == key.size() + 1 && line.starts_with(key);
}

std::optional<char> take_given_separator(line_reader& lines, std::optional<char> chosen) {
  const std::string_view line = lines.peek().value_or("");
  if (gives_separator(line)) {
    chosen = chosen.value_or(line.back());
    lines.next();
  }
  if (chosen && (is_line_end(*chosen) || *chosen == '"' || *chosen == '\0' || is_digit(*chosen))) {
    lines.content().fail(0, separator_name(*chosen) + " cannot be a separator");
  }
  return chosen;
}

file_head::file_head(line_reader& lines) {
  while (const auto next = lines.peek()) {
    const std::string_view line = trimmed(*next);
    if (is_marked(line) ? is_joined_mark(line) : !is_bare(line)) break;
    if (is_marked(line)) keep_comment(line, lines.line() + 1);
    lines.next();
    lines.skip_blank_lines();
  }
  first_line_ = lines.line() + 1;
  std::string_view rest = peek_whole_lines(lines.content());
  text_ = padded(rest);
  is_partial_ = lines.content().peek(rest.size() + 1).size() > rest.size() ||
                std::cmp_greater(count_line_ends(text_), most_rows);
  rest = std::string_view(text_).substr(0, rest.size());
  std::size_t unmarked = 0;
  for (std::int64_t number = first_line_; !rest.empty() && unmarked < most_titles; ++number) {
    const std::string_view line = trimmed(take_line(rest));
    if (is_marked(line)) keep_comment(line, number);
    unmarked += is_marked(line) || is_bare(line) ? 0 : 1;
  }
}

file_head::file_head(std::string_view records, bool is_partial)
    : text_(padded(records)), is_partial_(is_partial) {}

std::vector<sample_row> file_head::typed_rows(std::size_t width) const {
  std::vector<sample_row> found;
  const char* const end = text_.data() + text_.size() - chunk_padding - 1;
  for (const char* at = text_.data(); at != end; at = found.back().next) {
    sample_row& row = found.emplace_back();
    row.joins_dictionaries = false;
    split_record(at, end, ',', most_columns, row);
    row.width = width;
    row.line = row.last_line = std::ssize(found);
    row.text = {at, row.next};
  }
  return found;
}

// Of very many comments, those that count are at either end.
void file_head::keep_comment(std::string_view text, std::int64_t line) {
  if (comments_.size() == most_comments) comments_.erase(comments_.begin() + most_comments / 2);
  comments_.push_back({std::string(text.substr(0, longest_comment)), line});
}

std::vector<sample_row> file_head::rows(char separator, std::size_t least_width) const {
  constexpr std::size_t marked_per_unmarked = 4;
  auto unmarked = split(separator, std::nullopt);
  if (!contains(text_, '#') && !contains(text_, '%')) return unmarked;
  auto all = split(separator, least_width);
  const std::size_t marked = all.size() - std::min(all.size(), unmarked.size());
  const auto starts_with_digit = [](const sample_row& row) { return is_digit(row.text.front()); };
  // The few unmarked rows may be only a title and a header. One marked line alone is a remark.
  const bool mostly_marked = unmarked.size() <= 1 ? all.size() > 1 || separator != blanks
                                                  : marked > marked_per_unmarked * unmarked.size();
  return mostly_marked && std::ranges::none_of(unmarked, starts_with_digit) ? all : unmarked;
}

std::vector<sample_row> file_head::split(char separator,
                                         std::optional<std::size_t> marked_width) const {
  std::vector<sample_row> found;
  std::string_view rest(text_.data(), text_.size() - chunk_padding);
  const char* const end = rest.data() + rest.size();
  for (std::int64_t line = first_line_; !rest.empty() && found.size() < most_rows; ++line) {
    const char* const start = rest.data();
    sample_row row;
    row.line = line;
    row.text = trimmed(take_line(rest));
    if (is_marked(row.text) && !(marked_width && is_joined_mark(row.text))) continue;
    if (is_bare(row.text) || is_decoration(row.text, separator)) continue;
    split_record(start, end, separator, most_columns, row);
    if (is_marked(row.text) && (row.width < marked_width || row.spans_lines)) continue;
    if (row.end == record_end::closed && row.spans_lines) {
      line += count_line_ends(rest.substr(0, row.next - rest.data()));
      rest = {row.next, end};
    }
    row.last_line = line;
    if (row.width > 0 || row.end != record_end::closed) found.push_back(std::move(row));
  }
  return found;
}

std::vector<std::string> names_of(const record& row) {
  std::vector<std::string> names(std::min(row.width, row.fields.size()));
  for (std::size_t column = 0; column < names.size(); ++column) {
    names[column] = row.fields[column].unescaped();
  }
  return names;
}

std::vector<std::string> split_names(std::string_view line, char separator) {
  const std::string text = padded(line);
  record row;
  split_record(text.data(), text.data() + line.size() + 1, separator, most_columns, row);
  return names_of(row);
}

}  // namespace skerry::detail
