#include "edges/declared.hpp"

#include "strings/digits.hpp"
#include "strings/tokens.hpp"
#include "text/chunk.hpp"

#include <skerry/types.hpp>

#include <fmt/core.h>

namespace skerry::detail {

std::string outside_message(std::string_view id, const id_range& range) {
  if (range.count == 0) return fmt::format("the id {} is not a vertex: there are none", quote(id));
  return fmt::format("the id {} is outside the vertices {} to {}", quote(id), range.first,
                     range.first + range.count - 1);
}

id_range declare_vertices(std::int64_t count, const input& content, std::int64_t line) {
  if (count > max_dimension) {
    content.fail(line, fmt::format("{} vertices are more than the limit of {} (2^31 - 1)", count,
                                   max_dimension));
  }
  return {.first = 1, .count = count};
}

void check_allowed(const id_range& declared, const std::optional<id_range>& allowed,
                   const input& content, std::int64_t line) {
  if (!allowed || declared.count == 0) return;
  for (const std::uint64_t id : {declared.first, declared.first + declared.count - 1}) {
    if (!is_within(id, *allowed)) {
      content.fail(line, fmt::format("the file declares {} vertices, but {}", declared.count,
                                     outside_message(std::to_string(id), *allowed)));
    }
  }
}

declared_ids declare_matrix(id_range rows, id_range columns, const std::optional<id_range>& allowed,
                            const input& content, std::int64_t line) {
  const auto refuse = [&](const std::string& why) {
    content.fail(line, fmt::format("the matrix is {} x {}, {}", rows.count, columns.count, why));
  };
  if (rows.count != columns.count) {
    if (allowed) refuse("so its graph is bipartite and cannot have one range of vertices");
    if (rows.count > max_dimension - columns.count) {
      refuse("so its bipartite graph has more vertices than the limit of 2^31 - 1");
    }
    return {.plain = {}, .left = rows, .right = columns};
  }
  check_allowed(rows, allowed, content, line);
  return {.plain = rows, .left = {}, .right = {}};
}

declared_ids with_sides(const declared_ids& declared, bool sided) {
  if (sided)
    return declared.plain.count > 0 ? declared_ids{{}, declared.plain, declared.plain} : declared;
  return {{1, std::max({declared.plain.count, declared.left.count, declared.right.count})}, {}, {}};
}

std::uint64_t take_vertex(const char*& at, const id_range& vertices) {
  const digit_run digits = read_digits(at);
  const char* const after = at + digits.length;
  if (digits.length > 0 && (is_blank(*after) || is_line_end(*after)) &&
      is_within(digits.value, vertices)) {
    at = skip_blanks(after);
    return digits.value;
  }
  const std::string_view word = word_at(at);
  if (word.empty()) throw text_fault{at, "the line ends where a vertex should be"};
  throw text_fault{at, is_digits(word) ? outside_message(word, vertices)
                                       : quote(word) + " is not the number of a vertex"};
}

std::string_view word_at(const char* at) {
  const char* end = at;
  while (!is_blank(*end) && !is_line_end(*end)) ++end;
  return {at, end};
}

}  // namespace skerry::detail
