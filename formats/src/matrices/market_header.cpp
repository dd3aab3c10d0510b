#include "matrices/market_header.hpp"

#include "matrices/values.hpp"
#include "strings/tokens.hpp"
#include "text/numbers.hpp"

#include <fmt/core.h>

#include <array>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace skerry::detail {
namespace {

// How far ahead a banner, or evidence about the size line, is looked for.
constexpr std::size_t lookahead_bytes = std::size_t{64} << 10;
constexpr std::string_view usual_banner = "%%MatrixMarket matrix coordinate real general";

template <class Meaning, std::size_t Count>
using vocabulary = std::array<std::pair<std::string_view, Meaning>, Count>;

constexpr vocabulary<bool, 2> objects{{{"matrix", false}, {"vector", true}}};
constexpr vocabulary<bool, 2> layouts{{{"coordinate", false}, {"array", true}}};
constexpr vocabulary<market_field, 7> fields{{{"real", market_field::real},
                                              {"double", market_field::real},
                                              {"float", market_field::real},
                                              {"integer", market_field::integer},
                                              {"unsigned-integer", market_field::integer},
                                              {"complex", market_field::complex},
                                              {"pattern", market_field::pattern}}};
constexpr vocabulary<market_symmetry, 4> symmetries{
    {{"general", market_symmetry::general},
     {"symmetric", market_symmetry::symmetric},
     {"skew-symmetric", market_symmetry::skew_symmetric},
     {"hermitian", market_symmetry::hermitian}}};

std::string_view without_comment_marks(std::string_view line) {
  return line.substr(std::min(line.size(), line.find_first_not_of("%# \t")));
}

// What follows `%%MatrixMarket`, if the line is a banner. A comment may start with the name of the
// format too, so any other spelling of the mark counts only before the name of an object.
std::optional<std::string_view> banner_words(std::string_view line) {
  constexpr std::string_view format_name = "matrixmarket";
  const std::string_view text = without_comment_marks(line);
  const std::string_view mark = trimmed(line).substr(0, trimmed(line).find_first_not_of("% \t"));
  if (mark.empty() || lower_case(text.substr(0, format_name.size())) != format_name) {
    return std::nullopt;
  }
  const std::string_view words = text.substr(format_name.size());
  std::string_view ahead = words;
  const bool is_banner =
      mark == "%%" || is_one_of(lower_case(take_word(ahead)), {"matrix", "vector"});
  return is_banner ? std::optional(words) : std::nullopt;
}

template <class Meaning, std::size_t Count>
Meaning take_keyword(const line_reader& lines, std::string_view& words, std::string_view role,
                     const vocabulary<Meaning, Count>& known) {
  const std::string_view word = take_word(words);
  std::string choices;
  for (const auto& [name, meaning] : known) {
    if (lower_case(word) == name) return meaning;
    choices += fmt::format("{}{}", choices.empty() ? "" : ", ", name);
  }
  const std::string found = word.empty() ? "missing" : quote(word);
  lines.content().fail(lines.line(), fmt::format("the banner's {} is {}; it must be one of {}",
                                                 role, found, choices));
}

std::string_view find_banner(line_reader& lines) {
  for (lines.skip_blank_lines(); const auto line = lines.next(); lines.skip_blank_lines()) {
    if (const auto words = banner_words(*line)) return *words;
    if (!holds_no_data(*line)) {
      lines.content().fail(
          lines.line(),
          fmt::format("there is no %%MatrixMarket banner before the data; add a first line such as "
                      "'{}'",
                      usual_banner));
    }
  }
  lines.content().fail(0, lines.line() == 0 ? "the file is empty"
                                            : "the file has no %%MatrixMarket banner and no data");
}

market_header read_banner(line_reader& lines, const read_options& options) {
  std::string_view words = find_banner(lines);
  market_header header;
  header.banner_line = lines.line();
  header.is_vector = take_keyword(lines, words, "object", objects);
  header.is_array = take_keyword(lines, words, "format", layouts);
  header.field = take_keyword(lines, words, "field", fields);
  header.symmetry = take_keyword(lines, words, "symmetry", symmetries);
  if (!holds_no_data(words)) {
    warn(options, lines.content(), lines.line(),
         fmt::format("ignored {} at the end of the banner", quote(trimmed(words))));
  }
  if (header.is_array && header.field == market_field::pattern) {
    lines.content().fail(lines.line(), "an array cannot be a pattern; use the coordinate format");
  }
  return header;
}

// The words of a line before any comment. No line that matters here has more than a few.
std::vector<std::string_view> leading_words(std::string_view line) {
  constexpr std::size_t enough = 5;
  std::vector<std::string_view> words;
  while (words.size() < enough && !holds_no_data(line)) words.push_back(take_word(line));
  return words;
}

// A whole number that is not negative. One past 63 bits is past every limit, so it saturates.
std::optional<std::int64_t> read_size(std::string_view word) {
  constexpr std::uint64_t largest = std::numeric_limits<std::int64_t>::max();
  const decimal_number number = read_decimal(word);
  if (number.negative) return std::nullopt;
  if (number.kind == number_kind::too_large) return largest;
  if (number.kind != number_kind::whole) return std::nullopt;
  return std::min(number.magnitude, largest);
}

std::size_t size_count(const market_header& header) {
  return (header.is_vector ? 1 : 2) + (header.is_array ? 0 : 1);
}

struct size_line {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  // Meaningless for an array.
  std::int64_t entries = 0;
  std::int64_t line = 0;
};

std::optional<size_line> read_sizes(const market_header& header, std::string_view text,
                                    std::int64_t line) {
  std::vector<std::int64_t> sizes;
  for (const std::string_view word : leading_words(text)) {
    const auto size = read_size(word);
    if (!size) return std::nullopt;
    sizes.push_back(*size);
  }
  if (sizes.size() != size_count(header)) return std::nullopt;
  return size_line{sizes.front(), header.is_vector ? 1 : sizes[1], sizes.back(), line};
}

[[noreturn]] void refuse_size_line(const line_reader& lines, const market_header& header,
                                   std::string_view text) {
  const auto words = leading_words(text);
  const auto bad = std::ranges::find_if_not(words, [](auto word) { return !!read_size(word); });
  const std::string_view needs = header.is_vector
                                     ? (header.is_array ? "a length" : "a length and entries")
                                 : header.is_array ? "rows and columns"
                                                   : "rows, columns and entries";
  const std::string found =
      bad != words.end() ? fmt::format("{} is not a count", quote(*bad))
                         : fmt::format("found {} in {}", counted(std::ssize(words), "number"),
                                       quote(trimmed(text)));
  lines.content().fail(lines.line() + 1, fmt::format("the size line needs {}; {}", needs, found));
}

// Whether the entries that come into sight after the unread line agree with `sizes`, given that
// `earlier` entries precede them.
bool entries_agree(input& content, const market_header& header, const size_line& sizes,
                   std::int64_t earlier) {
  std::string_view text = content.peek(lookahead_bytes);
  const bool whole_file = text.size() < lookahead_bytes;
  if (!whole_file) text = text.substr(0, text.find_last_of("\r\n") + 1);
  take_line(text);
  std::int64_t entries = earlier;
  while (!text.empty()) {
    std::string_view line = take_line(text);
    if (holds_no_data(line)) continue;
    ++entries;
    if (read_size(take_word(line)) > sizes.rows) return false;
    if (!header.is_vector && read_size(take_word(line)) > sizes.columns) return false;
  }
  return whole_file ? entries == sizes.entries : entries <= sizes.entries;
}

// The first line that is not a comment is the size line, unless a comment holds one and the line
// can only be an entry.
size_line find_size_line(line_reader& lines, const market_header& header,
                         const read_options& options) {
  std::optional<size_line> commented;
  std::optional<std::string_view> line;
  for (; (line = lines.peek()) && holds_no_data(*line); lines.next(), lines.skip_blank_lines()) {
    const auto sizes = read_sizes(header, without_comment_marks(*line), lines.line() + 1);
    if (sizes) commented = sizes;
  }
  const auto plain = line ? read_sizes(header, *line, lines.line() + 1) : std::nullopt;
  if (plain) {
    const bool is_entry = commented && !header.is_array &&
                          !entries_agree(lines.content(), header, *plain, 0) &&
                          entries_agree(lines.content(), header, *commented, 1);
    if (!is_entry) {
      lines.next();
      return *plain;
    }
  }
  if (commented) {
    warn(options, lines.content(), commented->line, "the size line is inside a comment");
    return *commented;
  }
  if (line) refuse_size_line(lines, header, *line);
  lines.content().fail(lines.line(), "the file ends before its size line");
}

std::int64_t array_entries(const market_header& header) {
  const std::int64_t rows = header.rows;
  if (!header.is_mirrored()) return rows * header.columns;
  return rows * (rows + (header.symmetry == market_symmetry::skew_symmetric ? -1 : 1)) / 2;
}

}  // namespace

std::string_view name_of(market_field field) {
  return std::ranges::find(fields, field, &decltype(fields)::value_type::second)->first;
}

std::string_view name_of(market_symmetry symmetry) {
  return symmetries.at(static_cast<std::size_t>(symmetry)).first;
}

bool is_matrix_market(input& content) {
  for (std::string_view text = content.peek(lookahead_bytes); !text.empty();) {
    const std::string_view line = take_line(text);
    if (banner_words(line)) return true;
    if (!holds_no_data(line)) break;
  }
  return false;
}

market_header read_market_header(line_reader& lines, const read_options& options) {
  market_header header = read_banner(lines, options);
  const size_line sizes = find_size_line(lines, header, options);
  if (sizes.rows > max_dimension || sizes.columns > max_dimension) {
    lines.content().fail(sizes.line,
                         fmt::format("the size line declares more {} than the limit of 2^31 - 1",
                                     sizes.rows > max_dimension ? "rows" : "columns"));
  }
  if (header.is_mirrored() && sizes.rows != sizes.columns) {
    lines.content().fail(
        sizes.line, fmt::format("a {} matrix must be square, not {} x {}", name_of(header.symmetry),
                                sizes.rows, sizes.columns));
  }
  header.rows = static_cast<index_t>(sizes.rows);
  header.columns = static_cast<index_t>(sizes.columns);
  header.entries = header.is_array ? array_entries(header) : sizes.entries;
  header.size_line = sizes.line;
  return header;
}

}  // namespace skerry::detail
