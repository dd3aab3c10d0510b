// The input's ids as text, written so that they read back.
#pragma once

#include <skerry/detail/id_batch.hpp>
#include <skerry/formats/detail/text_blocks.hpp>

#include <string>
#include <string_view>

namespace skerry::detail {

// An id as the user would type it.
std::string text_of(const vertex_id& id);

// Appends an id as one field of a comma- or tab-separated file.
void append_id(text_block& csv, const vertex_id& id);

// The same, with an apostrophe before an id that starts as a formula may, and before one that would
// look guarded without it.
void append_guarded_id(text_block& csv, const vertex_id& id);

// The id that a field of a guarded file stands for, given the field without its quotes.
std::string_view without_guard(std::string_view field);

// Whether a spreadsheet would run what `append_id` writes. Handles such as `@ann`, phone numbers
// and negative numbers are no formulas.
bool is_formula(const vertex_id& id);
// Throws `input_error`, as `file` would hold one.
[[noreturn]] void refuse_formula(const std::string& file, const vertex_id& id);

// How the graph's own files were read.
struct id_rules {
  // Whether every id is its bytes, even one that spells a number.
  bool text_ids = false;
  // Whether a leading `left:` or `right:` is the id's side.
  bool sided = false;
};

// The id that `text` would be in an edge list, inside quotes. A spelling that edge lists refuse is
// text, and so names no vertex. The result borrows from `text`.
vertex_id parse_id(std::string_view text, id_rules rules);

}  // namespace skerry::detail
