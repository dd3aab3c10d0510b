// Adjacency lists and SIF, in which a row has a vertex and then any number of its neighbours.
#include "edges/declared.hpp"
#include "edges/readers.hpp"
#include "tables/id_cells.hpp"

namespace skerry::detail {
namespace {

struct neighbour_scan {
  table_scan table;
  const graph_read_options& options;
  const record_consumer& consume;
  id_rules rules;
  // SIF has the name of a relation before the neighbours.
  std::size_t first_neighbour;
  edge_totals totals{};
};

class neighbour_scanner final : public id_scanner {
 public:
  explicit neighbour_scanner(neighbour_scan& scan)
      : id_scanner(scan.table, scan.rules), scan_(scan) {}

  void consume(const chunk& /*piece*/) override {
    id_batch batch = edges_.borrow(id_text());
    batch.first_edge = first_edge_;
    if (!batch.values.empty()) scan_.consume(batch, records_);
    deliver_pairs([&](const id_batch& vertices) { scan_.consume(vertices, {}); }, true);
  }

 private:
  void clear() override {
    id_scanner::clear();
    edges_.clear();
    records_.clear();
  }
  void accept(std::int64_t /*first_line*/) override {
    first_edge_ =
        std::exchange(scan_.totals.edges, scan_.totals.edges + std::int64_t(edges_.count / 2));
  }

  void take_row() override {
    if (scan_.first_neighbour > 1 && row().width == scan_.first_neighbour)
      refuse_short_row("the vertex after the relation", "--separator and --format");
    const std::optional<held_id> vertex = read_cell(0);
    const std::size_t before = edges_.count;
    for (std::size_t column = scan_.first_neighbour; column < row().width; ++column) {
      const std::optional<held_id> neighbour = read_cell(column);
      if (neighbour && !vertex) add_pair(*neighbour, *neighbour);
      if (!neighbour || !vertex) continue;
      const char* const first = edges_.count == before ? end_of(scan_.first_neighbour - 1)
                                                       : std::to_address(records_.back().end());
      records_.insert(records_.end(), {with_line_end(text()), {first, end_of(column)}});
      edges_.push(*vertex);
      edges_.push(*neighbour);
    }
    if (vertex && edges_.count == before) add_pair(*vertex, *vertex);
  }

  [[nodiscard]] const char* end_of(std::size_t column) const {
    const field& cell = row().fields[column];
    const char* const end = std::to_address(cell.text.end());
    return cell.quoted && !cell.malformed ? std::find(end, std::to_address(text().end()), '"') + 1
                                          : end;
  }

  std::optional<held_id> read_cell(std::size_t column) {
    const field& cell = row().fields[column];
    if (!is_present(cell)) return std::nullopt;
    if (cell.text.starts_with('{') || cell.text.ends_with(':') || cell.text.ends_with(',')) {
      refuse_id(cell.text,
                "has a mark that no list of neighbours has; a row holds a vertex and its "
                "neighbours alone");
    }
    const held_id id = read(cell);
    if (const auto& allowed = scan_.options.allowed_ids;
        allowed && !is_within(id.kind, id.value, *allowed)) {
      refuse(outside_message(cell.text, *allowed));
    }
    return id;
  }

  neighbour_scan& scan_;
  id_pairs edges_;
  std::vector<std::string_view> records_;
  std::int64_t first_edge_ = 0;
};

}  // namespace

graph_file_summary stream_neighbour_records(graph_format format, line_reader& lines,
                                            const graph_read_options& options,
                                            const record_consumer& consume) {
  const input& content = lines.content();
  if (options.weight) content.fail(0, "a list of neighbours has no weights");
  layout_hints hints{
      .separator = options.separator, .header = options.header.value_or(false), .keys = 2};
  // In SIF, an id may hold spaces if the file has any tab.
  if (format == graph_format::sif && !hints.separator)
    hints.separator = contains(lines.content().peek(1 << 16), '\t') ? '\t' : blanks;
  table_layout table = sniff(lines, hints);
  if (const auto has_comma = [](const sample_row& row) { return contains(row.text, ','); };
      !hints.separator && table.separator == blanks && std::ranges::any_of(table.rows, has_comma)) {
    table.ask(content, table.rows[0].line, "the commas may be between the ids, or part of them",
              "Pass --separator comma or --separator space");
  }
  // Rows have any length, so none is known by its shape.
  table.least_width = table.width = 0;
  const bool has_numbers = table.has_numbers_in(0) && !options.text_ids;
  neighbour_scan scan{{content, table, {SIZE_MAX - 1}},
                      options,
                      consume,
                      {.text_ids = options.text_ids,
                       .has_numbers = has_numbers,
                       .has_words = !has_numbers,
                       .missing = options.missing},
                      format == graph_format::sif ? 2U : 1U};
  scan.table.run(lines, options, [&] { return std::make_unique<neighbour_scanner>(scan); });
  pool(content.share(), scan.totals);
  judge_spellings(scan.table, options);
  graph_file_summary summary;
  summary.edges = scan.totals.edges;
  summary.rules = scan.rules;
  return summary;
}

}  // namespace skerry::detail
