// Writes a table of ids and numbers, in the format that the file's name asks for.
#pragma once

#include <skerry/formats/detail/id_text.hpp>
#include <skerry/formats/write_options.hpp>

#include <cmath>
#include <functional>
#include <string>
#include <vector>

namespace skerry::detail {

class table_writer {
 public:
  // Takes one thread's rows.
  class rows {
   public:
    rows(const table_writer& table, text_block& text) : table_(table), text_(text) {}

    // Each cell is an id, a number or its spelling, or a span of ids. NaN is an empty cell.
    template <class First, class... Rest>
    void add(const First& first, const Rest&... rest) {
      add_cell(first);
      (add_next(rest), ...);
      text_.append('\n');
    }

   private:
    void add_next(const auto& cell) {
      text_.append(table_.separator_);
      add_cell(cell);
    }
    void add_next(std::span<const vertex_id> ids) {
      for (const vertex_id& id : ids) add_next(id);
    }
    void add_cell(const vertex_id& id) {
      id.kind == id_kind::text ? add_text(id) : append_id(text_, id);
    }
    void add_cell(std::integral auto number) { text_.append(number); }
    void add_cell(const std::string& spelled_number) { text_.append(spelled_number); }
    void add_cell(double number) {
      if (!std::isnan(number)) text_.append(number);
    }
    void add_text(const vertex_id& id);

    const table_writer& table_;
    text_block& text_;
  };

  // Adds the rows for the items from `first` up to `last`. Several threads call it at once.
  using row_source = std::function<void(std::int64_t first, std::int64_t last, rows&)>;

  // For a table that goes to `path`. A name that says nothing gets `plain_separator`.
  table_writer(const std::string& path, std::vector<std::string> columns, formula_ids formulas,
               char plain_separator = ',');

  [[nodiscard]] std::string header() const;
  // Writes the header and the rows of `count` items. It does not commit the file.
  void write(const cpu& host, output_file& file, std::int64_t count,
             const row_source& source) const;

 private:
  std::string name_;
  std::vector<std::string> columns_;
  bool holds_edges_;
  formula_ids formulas_;
  char separator_;
};

}  // namespace skerry::detail
