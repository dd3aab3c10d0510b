#include <skerry/formats/detail/table_writer.hpp>

#include "tables/cells.hpp"

#include <skerry/formats/detail/output_rules.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace skerry::detail {

void table_writer::rows::add_text(const vertex_id& id) {
  // Bare, these could make a row of edges look like a header or a summary.
  constexpr std::size_t longest_word = 16;
  if (table_.holds_edges_ && id.text.size() < longest_word &&
      (is_one_of(id.text, {"source", "id", "Id", "ID"}) || names_a_total(id.text)))
    return append_quoted_id(text_, id);
  if (table_.formulas_ == formula_ids::guard) return append_guarded_id(text_, id);
  if (table_.formulas_ == formula_ids::refuse && !id.text.empty() &&
      !is_alphanumeric(id.text.front()) && is_formula(id))
    refuse_formula(table_.name_, id);
  append_id(text_, id);
}

table_writer::table_writer(const std::string& path, std::vector<std::string> columns,
                           formula_ids formulas, char plain_separator)
    : name_(path == "-" ? "standard output" : path),
      columns_(std::move(columns)),
      holds_edges_(columns_.front().ends_with("source")),
      formulas_(formulas),
      separator_(has_extension(path, ".tsv")   ? '\t'
                 : has_extension(path, ".csv") ? ','
                                               : plain_separator) {}

std::string table_writer::header() const {
  return fmt::format("{}\n", fmt::join(columns_, std::string(1, separator_)));
}

void table_writer::write(const cpu& host, output_file& file, std::int64_t count,
                         const row_source& source) const {
  // A block has about as many cells however wide the table is.
  const std::int64_t items = std::max<std::int64_t>(16, (1 << 13) / std::ssize(columns_));
  write_blocks(host, file, std::max<std::int64_t>(1, (count + items - 1) / items),
               [&](std::int64_t block, text_block& text) {
                 if (block == 0) text.append(header());
                 rows added(*this, text);
                 source(block * items, std::min(count, (block + 1) * items), added);
               });
}

}  // namespace skerry::detail
