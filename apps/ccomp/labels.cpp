#include "ccomp/labels.hpp"

#include <skerry/formats/detail/text_blocks.hpp>

#include <algorithm>
#include <array>

namespace skerry::ccomp {
namespace {

using detail::text_block;
using detail::vertex_id;

constexpr std::string_view header = "vertex,component\n";

// Whether a reader could take the bare text for several fields, a comment or a missing value, or
// trim it.
bool needs_quotes(std::string_view text) {
  constexpr std::array<std::string_view, 5> missing_values{"", "NA", "NULL", "NaN", "\\N"};
  if (std::ranges::find(missing_values, text) != missing_values.end()) return true;
  if (text.front() == '#' || text.front() == '%' || text.front() == ' ' || text.back() == ' ') {
    return true;
  }
  // With no early exit, the loop is vectorised.
  unsigned char special = 0;
  for (const unsigned char byte : text) {
    special |= (byte < ' ') | (byte == ',') | (byte == ';') | (byte == '"');
  }
  return special != 0;
}

void append_quoted(text_block& csv, std::string_view prefix, std::string_view text) {
  csv.append('"', prefix);
  for (const char byte : text) byte == '"' ? csv.append('"', '"') : csv.append(byte);
  csv.append('"');
}

void append_id(text_block& csv, const vertex_id& id) {
  constexpr std::array<std::string_view, 3> side_prefixes{"", "left:", "right:"};
  const std::string_view prefix = side_prefixes[static_cast<std::size_t>(id.side)];
  if (id.kind == detail::id_kind::natural) {
    csv.append(prefix, id.value);
  } else if (id.kind == detail::id_kind::negative) {
    csv.append(prefix, static_cast<std::int64_t>(id.value));
  } else if (needs_quotes(id.text)) {
    append_quoted(csv, prefix, id.text);
  } else {
    csv.append(prefix, id.text);
  }
}

}  // namespace

void write_labels(const cpu& host, detail::output_file& file, const detail::id_labels& labels) {
  constexpr std::int64_t rows_per_block = 4096;
  file.write(header);
  const std::int64_t blocks = (labels.rows() + rows_per_block - 1) / rows_per_block;
  detail::write_blocks(host, file, blocks, [&](std::int64_t block, text_block& csv) {
    labels.visit(block * rows_per_block, std::min(labels.rows(), (block + 1) * rows_per_block),
                 [&](const vertex_id& vertex, const vertex_id& component) {
                   append_id(csv, vertex);
                   csv.append(',');
                   append_id(csv, component);
                   csv.append('\n');
                 });
  });
}

void write_labels(const cpu& host, detail::output_file& file, view<const vertex_t, cpu> labels) {
  file.write(header);
  detail::write_items(host, file, std::ssize(labels), [&](std::int64_t vertex, text_block& csv) {
    csv.append(vertex, ',', labels[vertex], '\n');
  });
}

}  // namespace skerry::ccomp
