#include "matrices/number_table.hpp"

#include "matrices/values.hpp"
#include "strings/tokens.hpp"
#include "text/pipeline.hpp"

#include <fmt/core.h>

#include <memory>
#include <vector>

namespace skerry::detail {
namespace {

template <std::floating_point Real>
struct number_table {
  std::int64_t columns = 0;
  std::int64_t first_line = 0;
  // Row after row.
  std::vector<Real> values;
  file_tally underflows;

  [[nodiscard]] std::int64_t rows() const { return std::ssize(values) / columns; }
};

template <std::floating_point Real>
class row_parser final : public chunk_parser {
 public:
  explicit row_parser(number_table<Real>& table) : table_(table) {}

  void parse(const chunk& piece) override {
    values_.clear();
    underflows_ = {};
    for (std::string_view rest = piece.text; !rest.empty();) {
      std::string_view line = take_line(rest);
      std::int64_t count = 0;
      for (; !holds_no_data(line); ++count) {
        values_.push_back(read_real<Real>(take_word(line), underflows_));
      }
      if (count != 0 && count != table_.columns) {
        throw text_fault{std::to_address(line.begin()),
                         fmt::format("the line has {}, but line {} has {}; a Matrix Market file "
                                     "needs its %%MatrixMarket banner",
                                     counted(count, "number"), table_.first_line, table_.columns)};
      }
    }
  }

  void place(const chunk& piece) override {
    table_.values.insert(table_.values.end(), values_.begin(), values_.end());
    table_.underflows.add(underflows_, piece);
    if (table_.rows() > max_dimension) {
      throw text_fault{piece.begin(), "there are more rows than the limit of 2^31 - 1"};
    }
  }

  void consume(const chunk& /*piece*/) override {}

 private:
  number_table<Real>& table_;
  std::vector<Real> values_;
  chunk_tally underflows_;
};

// Whether the table is what a coordinate vector would be without its banner.
template <std::floating_point Real>
bool starts_with_size_line(const number_table<Real>& table) {
  const auto& values = table.values;
  if (table.columns != 3 || table.rows() < 2 || values[2] != Real(table.rows() - 1)) return false;
  const auto is_always_one = [&](int column) {
    for (std::size_t i = column; i < values.size(); i += 3) {
      if (values[i] != 1) return false;
    }
    return true;
  };
  return is_always_one(0) != is_always_one(1);
}

}  // namespace

template <scalar T>
dense_matrix<T> read_number_table(line_reader& lines, const read_options& options) {
  using real = real_of<T>;
  const input& content = lines.content();
  std::optional<std::string_view> first;
  while ((first = lines.peek()) && holds_no_data(*first)) {
    lines.next();
    lines.skip_blank_lines();
  }
  if (!first) content.fail(0, "the file holds no numbers");

  number_table<real> table;
  table.first_line = lines.line() + 1;
  for (; !holds_no_data(*first); ++table.columns) take_word(*first);
  parse_chunks(lines, options, [&] { return std::make_unique<row_parser<real>>(table); });
  if (starts_with_size_line(table)) {
    content.fail(table.first_line,
                 "this looks like a size line, but there is no banner; add the first line "
                 "'%%MatrixMarket matrix coordinate real general'");
  }
  warn_of_underflows(options, content, table.underflows);
  return from_rows<T>(cpu(options.threads), table.values.data(), table.rows(), table.columns);
}

#define SKERRY_INSTANTIATE(T) \
  template dense_matrix<T> read_number_table(line_reader&, const read_options&);
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)
#undef SKERRY_INSTANTIATE

}  // namespace skerry::detail
