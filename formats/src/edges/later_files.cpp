// Tells from a few lines that a file goes on as the first of its graph did. Thousands of small
// parts then cost little more than their bytes.
#include "edges/dialect.hpp"

namespace skerry::detail {
namespace {

constexpr std::size_t most_rows_compared = 4;
constexpr std::size_t most_bytes_compared = 2048;

bool is_like_the_first(const sample_row& row, const first_table& first) {
  const table_layout& table = first.form->table;
  if (row.end != record_end::closed || row.width != first.layout.width ||
      row[0].quoted != table.rows[0][0].quoted || is_comment_mark(row.text.front()))
    return false;
  for (std::size_t column = 0; column < table.shapes.size(); ++column) {
    if (table.shapes[column].is_unlike(row[column].text)) return false;
  }
  return true;
}

// A first row with numbers that count the others needs the rules.
bool may_state_size(row_span rows, input& content, const dialect& form) {
  constexpr std::size_t counted_bytes = std::size_t{1} << 20;
  if (!form.table.names.empty()) return false;
  stated_counts stated;
  if (hold_size_line(rows, content.content_name(), form.rules.text_ids, stated)) return true;
  if (!stated.first_pair) return false;
  const std::size_t size = content.is_packed() ? counted_bytes : content.file().size() + 1;
  const std::string_view text = content.peek(std::min(size, counted_bytes));
  const std::int64_t lines = count_line_ends(text);
  const std::int64_t count = stated.first_pair->counts[1];
  return text.size() >= std::min(size, counted_bytes) || (count <= lines && 2 * count + 2 >= lines);
}

}  // namespace

lent_dialect find_lent_dialect(line_reader& lines, const graph_read_options& options) {
  input& content = lines.content();
  const first_table* const first = options.file_set ? options.file_set->first.get() : nullptr;
  if (first == nullptr || !first->form || first->file == content.name() ||
      content.kind() != content_kind::text)
    return {};
  const std::string& name = content.content_name();
  if (first->extension.empty() ? contains(name, '.') : !name.ends_with(first->extension)) return {};
  const dialect& form = *first->form;

  std::string text(content.peek(most_bytes_compared));
  text.resize(text.find_last_of("\r\n") + 1);
  const std::size_t size = text.size();
  text.append(chunk_padding, '\0');
  std::vector<sample_row> rows;
  for (const char* at = text.data(); at != text.data() + size && rows.size() <= most_rows_compared;
       at = rows.back().next) {
    sample_row& row = rows.emplace_back();
    split_record(at, text.data() + size, form.table.separator, most_columns, row);
    if (row.end != record_end::closed) return {};
    row.text = {at, row.next};
  }
  const bool has_header = !rows.empty() && !form.table.names.empty() && !rows[0].spans_lines &&
                          names_of(rows[0]) == form.table.written_names;
  const row_span data = row_span(rows).subspan(has_header ? 1 : 0);
  if (data.empty() || !std::ranges::all_of(data, [&](const sample_row& row) {
        return is_like_the_first(row, *first);
      }))
    return {};
  // Plain words on line 1 might be another header.
  const auto is_alike = [&](std::size_t column) {
    return column < form.table.shapes.size() &&
           form.table.shapes[column].is_alike(data[0][column].text);
  };
  if ((!has_header && !std::ranges::all_of(form.ends.columns, is_alike)) ||
      may_state_size(data, content, form))
    return {};
  return {&form, has_header};
}

}  // namespace skerry::detail
