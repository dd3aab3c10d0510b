#include "distributed/label_tables.hpp"

#include "distributed/ordered_text.hpp"

#include "text/shared_body.hpp"

namespace skerry::detail {
namespace {

// The bytes of a text follow it.
struct sent_id {
  id_side side;
  id_kind kind;
  std::uint64_t value_or_size;
};

void append_sent(const vertex_id& id, text_block& bytes) {
  bytes.append(bytes_of(sent_id{id.side, id.kind, id.value + id.text.size()}), id.text);
}

std::vector<vertex_id> ids_in(std::string_view bytes) {
  std::vector<vertex_id> ids;
  while (!bytes.empty()) {
    const auto [side, kind, value] = from_bytes<sent_id>(bytes);
    const std::size_t size = kind == id_kind::text ? value : 0;
    ids.push_back({side, kind, value - size, bytes.substr(sizeof(sent_id), size)});
    bytes.remove_prefix(sizeof(sent_id) + size);
  }
  return ids;
}

}  // namespace

void write_on_ranks(const team& all, const components_request& request, output which,
                    const distributed_labels& labels, const column_type& id_type,
                    output_file* file) {
  const auto& path = request.*output_kinds[std::size_t(which)].path;
  if (!path) return;
  table_writer table = vertex_table_for(request, which, id_type);
  if (names_parts(*path))
    return table.write(all.host, *file, labels.rows(), rows_of(labels, which));

  // Ranks format their own rows of text. Only rank 0 can encode columns, so for those it gets the
  // ids.
  const auto format = [&](std::int64_t first, std::int64_t last, text_block& bytes) {
    if (!table.is_columnar()) {
      table_writer::rows rows(table);
      rows_of(labels, which)(first, last, rows);
      return bytes.append(rows.text());
    }
    visit_rows(labels, which, first, last,
               [&](const vertex_id& vertex, std::span<const vertex_id> components) {
                 append_sent(vertex, bytes);
                 for (const vertex_id& name : components) append_sent(name, bytes);
               });
  };
  const std::size_t width = 1 + partitions_of(request);
  if (file != nullptr) table.start(all.host, *file);
  gather_text(all, labels.rows(), format, [&](std::string_view bytes) {
    if (!table.is_columnar()) return file->write(bytes);
    const std::vector<vertex_id> ids = ids_in(bytes);
    table.append(all.host, std::int64_t(ids.size() / width),
                 [&](std::int64_t row, std::int64_t last, auto& rows) {
                   for (; row < last; ++row) rows.add(std::span(ids).subspan(row * width, width));
                 });
  });
  if (file != nullptr) table.finish();
}

}  // namespace skerry::detail
