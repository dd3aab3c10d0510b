#include <skerry/formats/detail/id_text.hpp>

#include "bytes/signatures.hpp"
#include "tables/cells.hpp"
#include "tables/records.hpp"

#include <skerry/error.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace skerry::detail {
namespace {

constexpr char guard = '\'';

constexpr std::string_view side_prefix(id_side side) {
  constexpr std::array<std::string_view, 3> prefixes{"", "left:", "right:"};
  return prefixes[static_cast<std::size_t>(side)];
}

using byte_lanes [[gnu::vector_size(16)]] = unsigned char;

// Not 0 if a byte, or a lane of them, could end a field or open one.
constexpr auto splits_field(auto bytes) {
  return (bytes < ' ') | (bytes == ',') | (bytes == ';') | (bytes == '"');
}

[[gnu::noinline]] bool starts_like_a_remark(std::string_view text) {
  return contains("#% ", text.front()) || text.starts_with(utf8_mark) ||
         is_rule(std::string(text) + text.front()) || is_decoration(text, ',');
}

// Whether a reader could take the bare text, which is not empty, for a comment or for decoration,
// or trim it.
bool has_fragile_ends(std::string_view text) {
  return text.back() == ' ' || (!is_alphanumeric(text.front()) && starts_like_a_remark(text));
}

bool needs_quotes(std::string_view text) {
  return is_missing(text) || has_fragile_ends(text) ||
         std::ranges::any_of(text, [](unsigned char byte) { return splits_field(byte) != 0; });
}

template <class Word>
Word copy_word(const char* from, char* to) {
  Word word;
  std::memcpy(&word, from, sizeof word);
  std::memcpy(to, &word, sizeof word);
  return word;
}

// Copies a word of text or more, and tells whether it is one field. The last load overlaps the one
// before it, so that none reaches past the text.
bool copy_as_field(std::string_view text, char* to) {
  using words = std::array<std::uint64_t, 2>;
  const char* const from = &text.front();
  const bool is_short = text.size() < sizeof(byte_lanes);
  const std::size_t last = text.size() - (is_short ? sizeof(std::uint64_t) : sizeof(byte_lanes));
  auto hits = splits_field(
      is_short ? std::bit_cast<byte_lanes>(words{copy_word<std::uint64_t>(from, to),
                                                 copy_word<std::uint64_t>(from + last, to + last)})
               : copy_word<byte_lanes>(from + last, to + last));
  for (std::size_t at = 0; !is_short && at < last; at += sizeof(byte_lanes)) {
    hits |= splits_field(copy_word<byte_lanes>(from + at, to + at));
  }
  const auto halves = std::bit_cast<words>(hits);
  return (halves[0] | halves[1]) == 0;
}

void append_quoted(text_block& csv, std::string_view prefix, std::string_view text) {
  csv.append('"', prefix);
  for (const char byte : text) byte == '"' ? csv.append('"', '"') : csv.append(byte);
  csv.append('"');
}

[[gnu::noinline]] void append_any_id(text_block& csv, const vertex_id& id) {
  const std::string_view prefix = side_prefix(id.side);
  if (id.kind == id_kind::natural) {
    csv.append(prefix, id.value);
  } else if (id.kind == id_kind::negative) {
    csv.append(prefix, static_cast<std::int64_t>(id.value));
  } else if (needs_quotes(id.text)) {
    append_quoted(csv, prefix, id.text);
  } else {
    csv.append(prefix, id.text);
  }
}

// A side is written first, and keeps the text away from the start of the cell.
bool is_bare_text(const vertex_id& id) {
  return id.kind == id_kind::text && id.side == id_side::plain;
}

// The starts that OWASP lists, full-width forms included, behind any of the bytes in `passed`.
bool starts_formula(std::string_view text, std::string_view passed) {
  if (text.empty() || is_alphanumeric(text.front())) return false;
  text.remove_prefix(std::min(text.find_first_not_of(passed), text.size()));
  if (text.starts_with('-')) return !is_digits(text.substr(1));
  return is_one_of(text.substr(0, 1), {"=", "+", "@", "\t", "\r", "\n"}) ||
         is_one_of(text.substr(0, 3), {"\uFF1D", "\uFF0B", "\uFF0D", "\uFF20"});
}

// Whether a name, such as SUM or LOG10, stands just before a parenthesis.
bool has_call(std::string_view text) {
  bool in_name = false;
  for (const char c : text) {
    if (c == '(' && in_name) return true;
    const bool beyond_ascii = (c & 0x80) != 0;
    in_name = is_letter(c) || (in_name && (is_digit(c) || c == '.' || c == '_' || beyond_ascii));
  }
  return false;
}

// Adding a guard never changes the answer, so a field for which it is true has had one added.
bool needs_guard(std::string_view text) { return starts_formula(text, " '"); }

}  // namespace

std::string text_of(const vertex_id& id) {
  std::string text(side_prefix(id.side));
  if (id.kind == id_kind::natural) text += std::to_string(id.value);
  if (id.kind == id_kind::negative) text += std::to_string(static_cast<std::int64_t>(id.value));
  text += id.text;
  return text;
}

void append_id(text_block& csv, const vertex_id& id) {
  // The only missing values that are as long as a word start with a comment mark.
  const std::string_view text = id.text;
  if (text.size() >= sizeof(std::uint64_t) && id.side == id_side::plain &&
      !has_fragile_ends(text) && copy_as_field(text, csv.room_for(text.size()))) {
    return csv.keep(text.size());
  }
  append_any_id(csv, id);
}

void append_quoted_id(text_block& csv, const vertex_id& id) {
  append_quoted(csv, side_prefix(id.side), id.text);
}

void append_guarded_id(text_block& csv, const vertex_id& id) {
  if (is_bare_text(id) && needs_guard(id.text)) return append_quoted(csv, {&guard, 1}, id.text);
  append_id(csv, id);
}

std::string_view without_guard(std::string_view field) {
  return field.substr(field.starts_with(guard) && needs_guard(field) ? 1 : 0);
}

bool is_formula(const vertex_id& id) {
  std::string_view text = id.text;
  if (!is_bare_text(id) || text.empty() || is_alphanumeric(text.front())) {
    return false;
  }
  // Some spreadsheets trim a cell before they look at it.
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  if (text.starts_with('=') || text.starts_with("\uFF1D")) return true;
  return starts_formula(text, "") &&
         (text.find_first_of("|!") != std::string_view::npos || has_call(text));
}

void refuse_formula(const std::string& file, const vertex_id& id) {
  throw input_error(file, 0,
                    "a spreadsheet would run " + quote(id.text) +
                        " as a formula; pass --spreadsheet to guard such cells, or --exact-ids to "
                        "write them as they are");
}

std::string spelled_scope(std::string_view part) {
  std::string text;
  for (const char c : part) text.append(c == ':' || c == '\\' ? 1 : 0, '\\').append(1, c);
  return text + ':';
}

id_side take_side(std::string_view& text) {
  for (const id_side side : {id_side::left, id_side::right}) {
    if (!text.starts_with(side_prefix(side))) continue;
    text.remove_prefix(side_prefix(side).size());
    return side;
  }
  return id_side::plain;
}

vertex_id parse_id(std::string_view text, id_rules rules) {
  const id_side side = rules.sided ? take_side(text) : id_side::plain;
  const spelled_id read = rules.text_ids || is_surely_text(text) ? spelled_id{} : read_id(text);
  if (!read.is_number() || (rules.has_codes && read.spelling == id_spelling::float_form))
    return {side, id_kind::text, 0, text};
  return {side, read.negative ? id_kind::negative : id_kind::natural, read.value, {}};
}

}  // namespace skerry::detail
