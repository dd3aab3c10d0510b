#include "copy/row_copy.hpp"

#include "columnar/column.hpp"

namespace skerry::detail {
namespace {

// Where the values of one of the writer's columns come from. With neither, they are null.
struct column_origin {
  std::optional<std::size_t> column;
  std::optional<std::string> constant;
};

struct copy_state {
  const table_copy& job;
  const copied_table& table;
  table_writer& writer;
  std::vector<column_origin> origins{};
  // The names of the writer's columns, by which a typed table's are found.
  name_list names{};
  std::size_t borrowed = 0;
  // Whether spaces around a cell are part of it, as they are unless every row has them.
  bool keeps_spaces = false;
  bool has_types = false;
  std::int64_t written = 0;
};

// The block is made as a chunk is parsed, and is written once the chunk's place is settled.
class row_copier final : public id_scanner {
 public:
  row_copier(table_scan& scan, copy_state& state)
      : id_scanner(scan, state.table.rules),
        state_(state),
        table_(state.table),
        block_(state.writer) {}

  void parse(const chunk& piece) override {
    id_scanner::parse(piece);
    try {
      look_up();
      layout().typed ? put_slices() : put_fields();
    } catch (...) {
      // The chunk may have been scanned on a wrong guess about quotes.
      failure_ = std::current_exception();
    }
  }
  void consume(const chunk& /*piece*/) override {}

 private:
  void clear() override {
    id_scanner::clear();
    pairs_.clear();
    sides_.clear();
    pair_of_row_.clear();
    fields_.clear();
    runs_.clear();
    block_.clear();
    kept_ = 0;
    failure_ = nullptr;
  }

  void accept(std::int64_t /*first_line*/) override {
    if (failure_) std::rethrow_exception(failure_);
    state_.writer.append(block_);
    state_.written += kept_;
  }

  void take_row() override {
    if (!layout().typed) {
      if (row().width > layout().width)
        refuse("the row has more fields than the table has columns, so a copy would lose some");
      for (std::size_t column = 0; column < layout().width; ++column)
        fields_.push_back(row()[column]);
    }
    const auto is_there = [&](const id_place& place) { return is_present(row()[place.column]); };
    if (!std::ranges::all_of(table_.ids, is_there)) {
      pair_of_row_.emplace_back();
      return;
    }
    const id_place& place = table_.ids.front();
    const bool is_edge = table_.ids.size() > 1;
    const held_id first =
        is_edge || !place.scopes.empty() ? read(place) : read_sided(row()[place.column], false);
    const held_id second = is_edge ? read(table_.ids.back()) : first;
    if (table_.weight) pairs_.weights.push_back(table_.weight->read(row(), &text().front()));
    // The rows above a fault are still put, so a row counts only once all its cells are read.
    pairs_.push(first);
    pairs_.push(second);
    pair_of_row_.emplace_back(sides_.size());
    sides_.push_back(first.side);
  }

  // A batch has one side, so each run of a side is looked up by itself.
  void look_up() {
    numbers_.resize(sides_.size());
    const id_batch all = pairs_.borrow(id_text());
    for (std::size_t first = 0, last = 0; first < sides_.size(); first = last) {
      while (last < sides_.size() && sides_[last] == sides_[first]) ++last;
      id_batch run = all;
      run.values = all.values.subspan(2 * first, 2 * (last - first));
      if (!all.kinds.empty()) run.kinds = all.kinds.subspan(2 * first, run.values.size());
      if (!all.weights.empty()) run.weights = all.weights.subspan(first, last - first);
      run.common_side = sides_[first];
      run.bipartite = table_.ids.size() > 1 && table_.rules.sided;
      state_.job.look_up(run, std::span(numbers_).subspan(first, last - first));
    }
  }

  // Puts a row, unless it is left out. `put_own` puts the cell of one of the table's own columns.
  bool put_row(std::size_t row, const auto& put_own) {
    const std::optional<std::size_t> pair = pair_of_row_[row];
    const vertex_t number = pair ? numbers_[*pair] : no_vertex;
    if (number == no_vertex && !state_.job.add_cells) return false;
    for (std::size_t i = state_.borrowed; i < state_.origins.size(); ++i) {
      const auto& [column, constant] = state_.origins[i];
      constant ? block_.put({cell::kind::text, *constant}) : put_own(i, column);
    }
    if (state_.job.add_cells) state_.job.add_cells(number, block_);
    block_.end_row();
    ++kept_;
    return true;
  }

  void put_fields() {
    const id_batch ids = pairs_.borrow(id_text());
    for (std::size_t row = 0; row < pair_of_row_.size(); ++row) {
      put_row(row, [&](std::size_t /*place*/, std::optional<std::size_t> column) {
        if (!column) return block_.put(cell{});
        const std::optional<std::size_t> pair = pair_of_row_[row];
        const auto place = std::ranges::find(table_.ids, *column, &id_place::column);
        // In a typed output, ids and weights are the values that they were read as.
        if (state_.has_types && place != table_.ids.end() && !table_.rules.scoped) {
          if (!pair) return block_.put(cell{});
          vertex_id id = ids.id(2 * *pair + (place - table_.ids.begin()));
          id.side = sides_[*pair];
          return block_.put(id);
        }
        if (state_.has_types && pair && table_.weight && table_.weight->column == column &&
            table_.weight->key.empty())
          return block_.put(ids.weights[*pair]);
        put_field(fields_[row * layout().width + *column]);
      });
    }
  }

  void put_field(const field& own) {
    if (own.quoted) return block_.put({cell::kind::quoted, own.unescaped()});
    const char* first = own.text.data();
    const char* last = first + own.text.size();
    while (state_.keeps_spaces && first != nullptr && first != piece().begin() && first[-1] == ' ')
      --first;
    while (state_.keeps_spaces && last != nullptr && *last == ' ') ++last;
    block_.put({first == last ? cell::kind::null : cell::kind::text, {first, last}});
  }

  void put_slices() {
    std::size_t row = 0;
    std::string room;
    for (const table_slice& slice : slices) {
      std::vector<arrow_column> columns(state_.origins.size());
      for (std::size_t i = state_.borrowed; i < columns.size(); ++i)
        columns[i] = slice.column(state_.names, i);
      for (std::int64_t at = 0; at < slice.rows && row < pair_of_row_.size(); ++at) {
        const bool is_kept = put_row(row++, [&](std::size_t place, auto /*column*/) {
          const arrow_column& values = columns[place];
          block_.put(values.is_null(at)
                         ? cell{}
                         : cell{values.is_bare() ? cell::kind::bare : cell::kind::text,
                                values.spell(at, room)});
        });
        const std::int64_t place = slice.batch.array->offset + slice.first + at;
        if (is_kept && (runs_.empty() || runs_.back().last != place))
          runs_.push_back({place, place});
        if (is_kept) ++runs_.back().last;
      }
    }
    if (state_.borrowed > 0) lend(slices.front());
  }

  void lend(const table_slice& slice) {
    const auto& [schema, array] = slice.batch;
    std::vector<column_part> parts;
    for (std::size_t i = 0; i < state_.borrowed; ++i) {
      // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the parts were checked to agree.
      const std::int64_t child = slice.find(state_.names, i).value();
      parts.push_back({{schema, schema->children[child]}, {array, array->children[child]}, runs_});
    }
    block_.borrow(std::move(parts));
  }

  copy_state& state_;
  const copied_table& table_;
  // For the rows that have their ids.
  id_pairs pairs_;
  std::vector<id_side> sides_;
  std::vector<vertex_t> numbers_;
  // For every row.
  std::vector<std::optional<std::size_t>> pair_of_row_;
  std::vector<field> fields_;

  std::vector<row_run> runs_;
  table_writer::rows block_;
  std::int64_t kept_ = 0;
  std::exception_ptr failure_;
};

bool pads_every_row(const table_layout& table) {
  return table.separator == blanks || std::ranges::all_of(table.rows, [&](const sample_row& row) {
           return row.fields.size() < 2 ||
                  (row[1].text.data() - (row[1].quoted ? 1 : 0))[-1] == ' ';
         });
}

}  // namespace

std::int64_t copy_rows(const table_copy& job, const copied_table& table, line_reader& lines,
                       std::span<const table_column> columns, table_writer& writer) {
  copy_state state{job, table, writer};
  state.keeps_spaces = !table.layout.typed && !pads_every_row(table.layout);
  state.has_types = writer.has_types();
  for (const table_column& each : columns) {
    // Of several columns with one name, the first goes to the first, and so on.
    auto own = std::ranges::find(table.names, each.name);
    for (auto earlier = std::ranges::count(state.names, each.name);
         earlier > 0 && own != table.names.end(); --earlier)
      own = std::find(own + 1, table.names.end(), each.name);
    column_origin& origin = state.origins.emplace_back();
    if (own != table.names.end()) origin.column = own - table.names.begin();
    for (const auto& [name, value] : table.partitions) {
      if (name == each.name && value != "__HIVE_DEFAULT_PARTITION__") origin.constant = value;
    }
    state.names.push_back(each.name);
    state.borrowed += each.borrowed.empty() ? 0 : 1;
  }
  table_scan scan{.content = lines.content(),
                  .layout = table.layout,
                  .columns = {},
                  .starts_with_text = table.rules.text_ids,
                  .trusts_rows = !job.columns && job.options.columns,
                  .in_order = true,
                  .copies_rows = true};
  for (const id_place& place : table.ids) {
    scan.columns.push_back(place.column);
    scan.columns.insert(scan.columns.end(), place.scopes.begin(), place.scopes.end());
  }
  if (table.weight) scan.columns.push_back(table.weight->column);
  scan.run(lines, job.options, [&] { return std::make_unique<row_copier>(scan, state); });
  return state.written;
}

}  // namespace skerry::detail
