#include "labels/id_rows.hpp"

#include "labels/id_parts.hpp"
#include "text/tokens.hpp"

#include <fmt/core.h>

#include <utility>

namespace skerry::detail {
namespace {

// In the order of `remark`. Each follows the count and the first example.
constexpr std::array<std::string_view, remark_kinds> remark_outcomes{
    "in floating-point form: read as whole numbers; see --ids text",
    "kept as text, apart from any plain 64-bit number of equal value",
    "that may stand for a missing value: each spelling is one vertex",
    "with thousands separators: kept as text, apart from the numbers that they may stand for",
    "with spaces inside the quotes, which were kept",
    "kept as text among ids that are numbers",
    "that may start a row of totals: read as a vertex",
    "on neither side of the bipartite graph; write left:ID or right:ID",
    "with a comma or semicolon, kept whole as the file has one column",
    "with a comment mark, read as data since the line has the data's shape",
    "with a comment mark, skipped; quote an id that starts with one",
    "repeating the header, skipped",
    "in a row with more fields than usual; quote an id that holds a separator",
};

// `12,345`, also with a space or a no-break space.
bool has_grouped_digits(std::string_view text) {
  constexpr std::size_t group = 3;
  if (text.size() <= group + 1 || !is_digits(text.substr(text.size() - group))) return false;
  const char before = text[text.size() - group - 1];
  return is_digit(text.front()) && contains(", \xA0", before) &&
         text.find_first_not_of("0123456789, \u00A0") == std::string_view::npos;
}

vertex_id id_in(const std::string& text, const held_id& id) {
  return id_batch{
      .values = {&id.value, 1}, .kinds = {&id.kind, 1}, .text = text, .common_side = id.side}
      .id(0);
}

}  // namespace

void id_table::report_remarks(const read_options& options) const {
  for (std::size_t kind = 0; kind < remark_kinds; ++kind) {
    const file_tally& tally = remarks[kind];
    if (tally.count == 0) continue;
    warn(options, content, tally.first_line,
         fmt::format("found {}, such as {}, {}", counted(tally.count, "id"), tally.example,
                     remark_outcomes[kind]));
  }
}

void id_row_parser::parse(const chunk& piece) {
  discard();
  piece_ = piece;
  holds_zeros_ = contains(piece.text, '\0');
  try {
    for (const char* at = piece.begin(); at != nullptr && at != piece.end();) {
      const char* const start = std::exchange(at, read_row(at));
      if (at == nullptr) open_row_ = start;
    }
  } catch (text_fault& fault) {
    fault_ = std::move(fault);
  }
}

const char* id_row_parser::accept(const chunk& piece) {
  if (fault_) table_.content.fail(piece.line_of(fault_->at), fault_->cause);
  table_.rows += rows_;
  for (std::size_t kind = 0; kind < remark_kinds; ++kind) {
    table_.remarks[kind].add(remarks_[kind], piece);
  }
  return open_row_;
}

void id_row_parser::discard() {
  for (edge_list& list : edges_) {
    list.values.clear();
    list.kinds.clear();
    list.weights.clear();
  }
  text_.clear();
  rows_ = 0;
  remarks_ = {};
  fault_.reset();
  open_row_ = nullptr;
}

void id_row_parser::consume(const chunk& /*piece*/) {
  const auto is_natural = [](id_kind kind) { return kind == id_kind::natural; };
  for (std::size_t sides = 0; sides < edges_.size(); ++sides) {
    edge_list& list = edges_[sides];
    if (list.values.empty()) continue;
    if (std::ranges::all_of(list.kinds, is_natural)) list.kinds.clear();
    const bool bipartite = sides == across_sides;
    table_.consume({.values = list.values,
                    .kinds = list.kinds,
                    .text = text_,
                    .bipartite = bipartite,
                    .common_side = bipartite ? id_side::plain : id_side(sides),
                    .weights = list.weights});
  }
}

bool id_row_parser::split(const char* at, std::size_t kept) {
  split_record(at, piece_.end(), table_.separator, kept, row_);
  resplit_last_field(kept);
  if (row_.end == record_end::open) return false;
  row_text_ = {at, row_.next};
  while (row_text_.size() > 1 && is_line_end(row_text_.back())) row_text_.remove_suffix(1);
  if (row_text_.size() > max_line_bytes) refuse(quote_too_long);
  if (row_.end == record_end::stray_quote) refuse(stray_quote_cause);
  return true;
}

// `split_record` takes a later field such as `{'a': 1}` for NetworkX's attributes, which run
// to the end of the line. Here it is an id.
void id_row_parser::resplit_last_field(std::size_t kept) {
  for (std::size_t first = 0; row_.end == record_end::closed && row_.fields.size() > first + 1;) {
    const field last = row_.fields.back();
    if (last.quoted || !last.text.starts_with('{')) return;
    first = row_.fields.size() - 1;
    record rest;
    split_record(&last.text.front(), piece_.end(), table_.separator, kept - first, rest);
    rest.fields.insert(rest.fields.begin(), row_.fields.begin(), row_.fields.end() - 1);
    rest.width += first;
    row_ = std::move(rest);
  }
}

void id_row_parser::refuse(std::string cause) const {
  throw text_fault{&row_text_.front(), std::move(cause)};
}

void id_row_parser::refuse_id(std::string_view id, std::string_view reason) const {
  refuse(fmt::format("the id {} {}", quote(id), reason));
}

held_id id_row_parser::read(const field& id) {
  if (id.malformed) refuse_id(id.text, "has text after its closing quote");
  const std::string unescaped = id.quoted && contains(id.text, '"') ? id.unescaped() : "";
  std::string_view text = unescaped.empty() ? id.text : unescaped;
  const id_side side = table_.rules.sided ? take_side(text) : id_side::plain;
  if (table_.guarded && side == id_side::plain) text = without_guard(text);
  if (text.empty()) refuse(fmt::format("an id is empty in {}", quote(row_text_)));

  const spelled_id spelled = spelling_under(table_.rules, text);
  const bool is_bare = !id.quoted && side == id_side::plain;
  switch (spelled.spelling) {
    case id_spelling::missing:
      if (is_bare) refuse_id(text, "is a missing value; if it is a real id, pass --ids text");
      break;
    case id_spelling::rounded:
      refuse_id(
          text,
          "was rounded by a spreadsheet; use a file with the ids in full, or pass --ids text");
    case id_spelling::float_form:
      note(remark::float_id, id.text);
      break;
    case id_spelling::numeric_text:
      note(remark::numeric_text_id, id.text);
      break;
    case id_spelling::missing_like:
      if (is_bare) note(remark::missing_like_id, id.text);
      break;
    case id_spelling::text:
      if (!table_.rules.text_ids && has_grouped_digits(text)) note(remark::grouped_digits, id.text);
      break;
    case id_spelling::plain:
      break;
  }
  const vertex_id vertex = id_of(side, text, spelled);
  return vertex.kind == id_kind::text ? hold_text(side, text)
                                      : held_id{side, vertex.kind, vertex.value};
}

held_id id_row_parser::hold_text(id_side side, std::string_view text) {
  if (text.size() > max_id_bytes) refuse_id(text, "is longer than the limit of 64 KiB");
  if (holds_zeros_ && contains(text, '\0'))
    refuse_id(text, "holds a zero byte: the file is damaged");
  const held_id id{side, id_kind::text, text_value(text_.size(), text.size())};
  text_ += text;
  return id;
}

std::strong_ordering id_row_parser::compare(const held_id& first, const held_id& second) const {
  return id_in(text_, first) <=> id_in(text_, second);
}

void id_row_parser::add_edge(held_id first, held_id second, std::optional<double> weight) {
  if (first.side > second.side) std::swap(first, second);
  edge_list& list = edges_[first.side == second.side ? std::size_t(first.side) : across_sides];
  for (const held_id& end : {first, second}) {
    list.values.push_back(end.value);
    list.kinds.push_back(end.kind);
  }
  if (weight) list.weights.push_back(*weight);
}

}  // namespace skerry::detail
