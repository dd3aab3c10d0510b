#include <skerry/formats/detail/label_file.hpp>

#include "labels/id_rows.hpp"
#include "labels/label_columns.hpp"
#include "text/opened_file.hpp"
#include "text/tokens.hpp"

#include <fmt/core.h>

namespace skerry::detail {
namespace {

bool is_written_alike(const field& first, const field& second) {
  return first.quoted == second.quoted && first.malformed == second.malformed &&
         first.text == second.text;
}

class label_parser final : public id_row_parser {
 public:
  label_parser(id_table& table, const label_columns& columns)
      : id_row_parser(table), columns_(columns) {}

 private:
  const char* read_row(const char* at) override {
    if (!split(at, columns_.width())) return nullptr;
    if (row().width == 0) return row().next;
    if (row().width > columns_.width() || row().fields.size() < columns_.width()) refuse_width();
    add_row();
    count_row();
    return row().next;
  }

  // Components only merge as the threshold falls, so a name that stays needs no second edge, and a
  // vertex that has lost its own name never regains it.
  void add_row() {
    const field* higher_field = &row().fields[columns_.vertex];
    const held_id vertex = read(*higher_field);
    held_id higher = vertex;
    const name_column* lowest_own = nullptr;
    bool is_own = true;
    for (const name_column& each : columns_.names) {
      const field& written = row().fields[each.column];
      const held_id name = is_written_alike(written, *higher_field) ? higher : read(written);
      if (std::is_neq(compare(name, higher))) {
        const std::strong_ordering order = compare(name, vertex);
        if (std::is_eq(order)) refuse_regained_name(each);
        if ((name.side == id_side::plain) != (vertex.side == id_side::plain)) {
          refuse(fmt::format("only some of the ids in {} have a side", quote(row_text())));
        }
        if (std::is_gt(order)) refuse_later_name(written);
        add_edge(vertex, name, each.threshold);
        is_own = false;
      }
      if (is_own) lowest_own = &each;
      higher = name;
      higher_field = &written;
    }
    if (lowest_own != nullptr) add_edge(vertex, vertex, lowest_own->threshold);
    const bool ends_file = piece().unterminated && row().next == piece().end();
    // A name never follows its vertex, so only a negative one can be cut to spell the vertex.
    if (ends_file && (!is_own || vertex.kind == id_kind::negative)) refuse(cut_labels_cause);
  }

  [[noreturn]] void refuse_width() const {
    const bool is_cut =
        piece().unterminated && row().next == piece().end() && row().width < columns_.width();
    refuse(fmt::format("the header has {} fields, but {} has {}{}", columns_.width(),
                       quote(row_text()), row().width,
                       is_cut ? "; the file may be cut short" : ""));
  }

  [[noreturn]] void refuse_later_name(const field& name) const {
    refuse(
        fmt::format("the name {} comes after its vertex {}, but a name is the smallest id; if the "
                    "file is as it was written, give --ids as then, or '% bip' if it was bipartite",
                    quote(name.text), quote(row().fields[columns_.vertex].text)));
  }

  [[noreturn]] void refuse_regained_name(const name_column& at) const {
    refuse(fmt::format(
        "{} names its own component at threshold {} but not at a higher one, which "
        "cannot be; the file has been altered",
        quote(row().fields[columns_.vertex].text), threshold_text(at.threshold.value_or(0))));
  }

  const label_columns& columns_;
};

}  // namespace

struct label_reader::state {
  state(const std::string& path, const label_layout& expected, read_options reading)
      : options(std::move(reading)),
        file(path),
        columns(with_decompression_check(
            file.content, [&] { return read_label_header(file.lines, expected); })) {}

  read_options options;
  opened_file file;
  label_columns columns;
};

label_reader::label_reader(const std::string& path, const label_layout& expected,
                           const read_options& options)
    : state_(std::make_unique<state>(path, expected, options)) {}

label_reader::label_reader(label_reader&&) noexcept = default;
label_reader& label_reader::operator=(label_reader&&) noexcept = default;
label_reader::~label_reader() = default;

std::int64_t label_reader::stream(id_rules rules, const batch_consumer& consume) {
  const label_columns& columns = state_->columns;
  opened_file& file = state_->file;
  id_table table{file.content, consume, columns.separator, rules, columns.guarded};
  with_decompression_check(
      file.content, [&] { parse_rows<label_parser>(file.lines, state_->options, table, columns); });
  table.report_remarks(state_->options);
  return table.rows;
}

}  // namespace skerry::detail
