// Writes a table in the format that the file's name asks for.
#pragma once

#include <skerry/formats/detail/id_text.hpp>
#include <skerry/formats/detail/table_names.hpp>

#include <cmath>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace skerry::detail {

class batch_writer;
struct column_part;

struct table_column {
  std::string name;
  // It does not show in CSV and TSV.
  column_type type = int64_type;
  // For the leading columns of a Parquet or Arrow file, the types of the values that are to be
  // `borrow`ed.
  std::vector<std::shared_ptr<const ArrowSchema>> borrowed{};
};

// A value that is no id.
struct cell {
  enum class kind : std::uint8_t {
    null,
    // JSON writes it with no quotes.
    bare,
    text,
    // The same, with quotes in CSV even if it needs none.
    quoted,
  };

  kind is = kind::null;
  std::string_view text{};
};

class table_writer {
 public:
  // A block of rows, which one thread makes. It throws `input_error` for a value that the format
  // cannot safely hold.
  class rows {
   public:
    explicit rows(const table_writer& table);
    rows(const rows&) = delete;
    rows& operator=(const rows&) = delete;
    ~rows();

    void add(const auto&... cells) {
      (put(cells), ...);
      end_row();
    }

    // A row is also made a cell at a time. NaN is null.
    void put(const vertex_id& id) {
      if (typed_) return put_typed(id);
      id.kind == id_kind::text ? put_text(id) : append_id(text_, id);
      text_.append(separator_);
    }
    void put(std::span<const vertex_id> ids) {
      for (const vertex_id& id : ids) put(id);
    }
    template <std::integral Number>
    void put(Number number) {
      const auto value = static_cast<std::uint64_t>(number);
      if (!typed_) return text_.append(number, separator_);
      put_typed({.kind = std::is_signed_v<Number> ? kind_of_signed(value) : id_kind::natural,
                 .value = value,
                 .text = {}});
    }
    void put(double number);
    void put(const cell& value);
    void end_row() { typed_ ? end_typed_row() : void(text_.back() = '\n'); }

    // Gives the values of the borrowed columns, for all rows of the block.
    void borrow(std::vector<column_part> parts);

    // The rows so far, in a format of text.
    [[nodiscard]] std::string_view text() const { return text_.text(); }
    void clear();

   private:
    friend table_writer;
    struct typed_state;

    void put_text(const vertex_id& id);
    void put_typed(const vertex_id& id);
    void put_typed(const cell& value);
    void put_delimited(const cell& value);
    void end_typed_row();

    const table_writer& table_;
    char separator_;
    text_block text_;
    // Null for CSV and TSV.
    std::unique_ptr<typed_state> typed_;
  };

  // Adds the rows for the items from `first` up to `last`. Several threads call it at once.
  using row_source = std::function<void(std::int64_t first, std::int64_t last, rows&)>;

  // For a table that goes to `path`. A name that says nothing gets `plain_separator`.
  table_writer(const std::string& path, std::vector<table_column> columns, formula_ids formulas,
               char plain_separator = ',');
  table_writer(table_writer&&) noexcept;
  table_writer& operator=(table_writer&&) noexcept;
  ~table_writer();

  [[nodiscard]] bool has_types() const { return format_ != table_format::delimited; }
  [[nodiscard]] char separator() const { return separator_; }
  // Whether it is Parquet or Arrow, whose blocks have no `text`.
  [[nodiscard]] bool is_columnar() const { return format_ >= table_format::parquet; }

  // Adds to the metadata of Parquet or Arrow, before anything is written.
  void add_metadata(std::string key, std::string value) {
    metadata_.emplace_back(std::move(key), std::move(value));
  }

  // Writes a whole table, with the rows of `count` items. It does not commit the file.
  void write(const cpu& host, output_file& file, std::int64_t count, const row_source& source);

  // The same in steps: `start`, any number of `append`, and `finish`.
  void start(const cpu& host, output_file& file);
  void append(const cpu& host, std::int64_t count, const row_source& source);
  void append(rows& block);
  void finish();

 private:
  // Runs `step`, and turns what Arrow throws into an `input_error`.
  void blaming_output(const std::function<void()>& step) const;

  std::string name_;
  std::vector<table_column> columns_;
  table_format format_;
  bool holds_edges_;
  formula_ids formulas_;
  char separator_;
  // What comes before each value in JSON.
  std::vector<std::string> keys_;
  std::vector<std::pair<std::string, std::string>> metadata_;
  output_file* file_ = nullptr;
  std::unique_ptr<batch_writer> batches_;
};

// The columns of a table of edges.
std::vector<table_column> edge_columns(const column_type& ids, bool has_weights);

}  // namespace skerry::detail
