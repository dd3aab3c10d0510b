// The input's ids as text, written so that they read back.
#pragma once

#include <skerry/formats/detail/file_share.hpp>
#include <skerry/formats/detail/line_offload.hpp>
#include <skerry/formats/detail/text_blocks.hpp>
#include <skerry/formats/read_options.hpp>

#include <string>
#include <string_view>

namespace skerry::detail {

// An id as the user would type it.
std::string text_of(const vertex_id& id);

// Appends an id as one field of a comma- or tab-separated file.
void append_id(text_block& csv, const vertex_id& id);

// The same in quotes, for a text id.
void append_quoted_id(text_block& csv, const vertex_id& id);

// As `append_id`, with an apostrophe before an id that starts as a formula may, and before one that
// would look guarded without it.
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
  // Whether a column of ids holds numbers, and whether one holds text.
  bool has_numbers = false;
  bool has_words = false;
  // Whether some have fractions, so that `250.0` and `250.00` are codes and not the number 250.
  bool has_codes = false;
  // Whether ids are spelled with their scope, as `crm:17`.
  bool scoped = false;
  missing_ids missing = missing_ids::refuse;
  // That of the columns of ids, which outputs keep if they can.
  column_type type{};

  // Takes in those of a further file.
  void add(const id_rules& other) {
    for (const auto flag : {&id_rules::text_ids, &id_rules::sided, &id_rules::has_numbers,
                            &id_rules::has_words, &id_rules::has_codes, &id_rules::scoped}) {
      this->*flag = this->*flag || other.*flag;
    }
    type = common_type(type, other.type);
  }
};

// Reads the rest of an opened file of ids by these rules, adds its type to them, and returns the
// number of its rows. Call it once. Its batches have no positions.
using id_stream = std::function<std::int64_t(id_rules&, const file_share&, const batch_consumer&)>;

inline constexpr const char* scope_varies =
    "the first part of the ids has a second value here, so the input must be read again; ccomp "
    "does so for a file, but not for a pipe, so save it to a file, or move this row to the top";

// A part of an id of several, with the colon after it. No two lists of parts are spelled alike.
std::string spelled_scope(std::string_view part);

// Removes the side from the front of `text`, if it has one.
id_side take_side(std::string_view& text);

// The id that `text` would be in an edge list, inside quotes. A spelling that edge lists refuse is
// text, and so names no vertex. The result borrows from `text`.
vertex_id parse_id(std::string_view text, id_rules rules);

}  // namespace skerry::detail
