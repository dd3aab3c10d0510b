#include "tables/typed_table.hpp"

#include "columnar/stream_source.hpp"

#include <fmt/core.h>

#include <numeric>

namespace skerry::detail {
namespace {

void open_source(input& content, const layout_hints& hints, typed_table& table) {
  if (content.table()) {
    // Only a table of edges may be far larger than the vertices.
    table.source = open_stream(content.table(), hints.keys == 1 || hints.has_only_rows);
    return;
  }
  const arrow_module& arrow = load_arrow(content.name());
  if (content.offset_in_file() != 0) {
    std::string block(std::size_t{1} << 20, '\0');
    scratch_file& copy = table.copy.emplace();
    while (const std::size_t count = content.read(block)) copy.write({block.data(), count});
  }
  const std::string path = table.copy ? table.copy->path() : content.file().path();
  table.source = content.kind() == content_kind::parquet
                     ? arrow.open_parquet(path)
                     : arrow.open_ipc(path, content.kind() == content_kind::arrow_stream);
}

std::vector<std::size_t> columns_to_sample(const table_layout& table, const layout_hints& hints) {
  name_list wanted =
      hints.suffice && !hints.needs_only_wanted ? hints.suffice(table.names) : name_list();
  const bool takes_all = wanted.empty() && !hints.needs_only_wanted;
  wanted.insert(wanted.end(), hints.wanted.begin(), hints.wanted.end());
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < std::min(table.width, most_columns); ++column) {
    const auto is_this = [&](const std::string& name) { return table.find_column(name) == column; };
    const bool is_index = table.names[column] == pandas_index && column + 1 == table.width;
    if (table.type_of(column).is != column_type::kind::nested &&
        ((takes_all && !is_index) || std::ranges::any_of(wanted, is_this)))
      columns.push_back(column);
  }
  return columns;
}

// A row more than a sample takes, if there is one.
std::vector<table_slice> first_slices(batch_source& source, std::span<const int> columns) {
  std::vector<table_slice> slices;
  std::int64_t wanted = most_rows + 1;
  for (std::size_t part = 0; part < source.part_rows.size() && wanted > 0; ++part) {
    const batch_reader next = source.read(part, columns, false);
    for (arrow_batch batch; wanted > 0 && (batch = next()).array;) {
      slices.push_back({batch, 0, std::min(wanted, batch.array->length)});
      wanted -= slices.back().rows;
    }
  }
  return slices;
}

void take_sample(std::span<const table_slice> slices, std::span<const std::size_t> sampled,
                 bool is_partial, table_layout& table) {
  constexpr std::size_t longest_field = 1024;
  std::string text;
  std::size_t rows = 0;
  for (const table_slice& slice : slices) {
    std::vector<arrow_column> columns(std::min(table.width, most_columns));
    for (const std::size_t column : sampled) columns[column] = slice.column(table.names, column);
    for (std::int64_t row = 0; row < slice.rows && ++rows <= most_rows; ++row) {
      for (const arrow_column& column : columns) {
        const std::size_t start = text.size();
        append_field(column, row, table.typed->has_exact_ids, text);
        if (text.size() - start > longest_field) text.replace(start, text.size(), "{...}");
        text += &column == &columns.back() ? '\n' : ',';
      }
    }
  }
  table.head = std::make_shared<const file_head>(text, is_partial || rows > most_rows);
  table.rows = table.head->typed_rows(table.width);
  table.shapes = shapes_of(table.rows);
}

void name_columns(name_list names, table_layout& table) {
  table.least_width = table.width = names.size();
  table.written_names = table.names = std::move(names);
}

void sniff_batches(input& content, const layout_hints& hints, table_layout& table) {
  typed_table& typed = *table.typed;
  open_source(content, hints, typed);
  const ArrowSchema& schema = *typed.source->schema;
  name_list names;
  for (const ArrowSchema* column : std::span(schema.children, schema.n_children)) {
    names.emplace_back(name_of(*column));
    typed.types.push_back(type_of(*column));
  }
  if (hints.has_only_rows && !names.empty() && names.back() == pandas_index) names.pop_back();
  typed.has_exact_ids = metadata_of(schema, exact_ids_mark).has_value();
  name_columns(std::move(names), table);
  const std::vector<std::size_t> sampled = columns_to_sample(table, hints);
  take_sample(first_slices(*typed.source, columns_to_decode(table.names, sampled)), sampled, false,
              table);
}

void sniff_json_lines(line_reader& lines, const layout_hints& hints, table_layout& table) {
  input& content = lines.content();
  const std::string text(peek_whole_lines(content));
  const bool is_partial = content.peek(text.size() + 2).size() > text.size() + 1;
  json_rows head;
  try {
    head.parse(content, text);
  } catch (const text_fault& fault) {
    content.fail(lines.line() + 1 + count_line_ends({text.data(), fault.at}), fault.cause);
  }
  json_columns found;
  for (const table_slice& slice : head.slices) found.add(slice);
  if (head.lines.size() == 1 && !is_partial && hints.wanted.empty() &&
      std::ranges::count(found.types, column_type::kind::nested, &column_type::is) > 0) {
    content.fail(lines.line() + 1,
                 "this looks like JSON, with a whole document on one line; "
                 "write an object for each row");
  }
  for (const std::string& name : hints.may_lack) {
    if (!is_digits(name) && !find_name(found.names, name)) found.add(name, {});
  }
  table.typed->types = std::move(found.types);
  name_columns(std::move(found.names), table);
  take_sample(head.slices, columns_to_sample(table, hints), is_partial, table);
}

}  // namespace

table_layout sniff_typed(line_reader& lines, const layout_hints& hints) {
  input& content = lines.content();
  table_layout table;
  table.typed = std::make_shared<typed_table>();
  table.separator = ',';
  table.has_only_rows = true;
  blaming_file(content, [&] {
    content.has_lines() ? sniff_json_lines(lines, hints, table)
                        : sniff_batches(content, hints, table);
  });
  table.follows_earlier = hints.earlier != nullptr && hints.earlier->names == table.names;
  return table;
}

std::vector<int> columns_to_decode(const name_list& names, std::span<const std::size_t> columns) {
  std::vector<int> decoded;
  for (std::size_t column = 0; column < names.size(); ++column) {
    const auto is_namesake = [&](std::size_t other) {
      return other < names.size() && names[other] == names[column];
    };
    if (std::ranges::any_of(columns, is_namesake)) decoded.push_back(int(column));
  }
  return decoded;
}

column_type table_layout::type_of(std::size_t column) const {
  return typed && column < typed->types.size() ? typed->types[column] : column_type{};
}

column_type table_layout::id_type(std::size_t column, const input& content) const {
  using enum column_type::kind;
  if (typed && column >= width && width > 0)
    content.fail(0, fmt::format("there is no column {}; {}", column + 1, listed_names()));
  const column_type type = type_of(column);
  const char* const held = type.is == nested    ? "lists or objects"
                           : type.is == boolean ? "true and false"
                           : type.is == real && type.bytes < 8
                               ? "narrow floats, which round large numbers"
                               : nullptr;
  if (held == nullptr) return type;
  content.fail(0, fmt::format("the column {} cannot hold ids, as it has {}; {}",
                              quote(names[column]), held, listed_names()));
}

}  // namespace skerry::detail
