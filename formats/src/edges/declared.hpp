// The limits on a graph file's ids, with their messages.
#pragma once

#include "bytes/input.hpp"

#include <skerry/detail/id_batch.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace skerry::detail {

constexpr bool is_within(std::uint64_t id, const id_range& range) {
  return id - range.first < std::uint64_t(range.count);
}

// For an id of any kind. Only a natural number can be within a range.
constexpr bool is_within(id_kind kind, std::uint64_t value, const id_range& range) {
  return kind == id_kind::natural && is_within(value, range);
}

// The cause of the fault when the id that is written `id` is not within `range`.
std::string outside_message(std::string_view id, const id_range& range);

// The vertices 1 to `count`, which `line` declares. It fails if they are past the limit.
id_range declare_vertices(std::int64_t count, const input& content, std::int64_t line);

// Fails unless every declared vertex is allowed.
void check_allowed(const id_range& declared, const std::optional<id_range>& allowed,
                   const input& content, std::int64_t line);

// The vertices of a matrix, which has two sides unless it is square. It fails if they are past the
// limit, or are not all allowed.
declared_ids declare_matrix(id_range rows, id_range columns, const std::optional<id_range>& allowed,
                            const input& content, std::int64_t line);

// The same vertices with two sides, or with none.
declared_ids with_sides(const declared_ids& declared, bool sided);

// Reads a vertex of METIS or DIMACS from a chunk, and moves `at` past it and the blanks after it.
// Throws `text_fault`.
std::uint64_t take_vertex(const char*& at, const id_range& vertices);

// The run of non-blanks at `at` in a chunk.
std::string_view word_at(const char* at);

}  // namespace skerry::detail
