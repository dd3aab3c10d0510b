#include "skerry-data/info.hpp"

#include "common/text.hpp"
#include "skerry-data/distribution.hpp"

#include <skerry/detail/vertex_table.hpp>
#include <skerry/formats/detail/data_file.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <ranges>
#include <set>

namespace skerry::data {
namespace {

using app::with_commas;

void report_format(app::report& report, const detail::data_file& file) {
  const bool is_plain = file.format() == graph_format::edge_list && file.holds_matrix();
  const auto [word, name] = is_plain ? app::format_name{"numbers", "plain numbers"}
                                     : app::format_names[static_cast<std::size_t>(file.format())];
  report["format"] = word;
  report.line("format", name);
}

// `values` are those of all `total` items but some that are 0.
void verify(app::report& report, const distribution& found, std::ranges::range auto values,
            std::int64_t total) {
  distribution expected;
  for (const std::int64_t value : values) ++expected[value];
  const bool same = found == with_zeros(std::move(expected), total);
  report.verified("a plain count", same ? std::nullopt : std::optional("the distributions differ"));
}

void describe_graph(const app::common_options& common, detail::data_file file,
                    app::report& report) {
  detail::vertex_table table(common.host());
  std::mutex counting;
  std::vector<std::int64_t> degrees;
  std::int64_t loops = 0;
  std::map<std::string, std::int64_t> degrees_by_name;
  const auto summary = std::move(file).stream_graph([&](const detail::id_batch& batch) {
    table.map(batch, [&](const detail::numbered_edges& piece) {
      const std::scoped_lock held(counting);
      if (std::ssize(degrees) < piece.graph.vertices) degrees.resize(piece.graph.vertices);
      if (batch.only_vertices) return;
      for (const auto [source, target] : piece.graph.edges) {
        ++degrees[source];
        ++degrees[target];
        loops += source == target ? 1 : 0;
      }
    });
    if (!common.verify || batch.only_vertices) return;
    const std::scoped_lock held(counting);
    for (std::size_t i = 0; i < batch.values.size(); ++i) {
      const auto [side, kind, value, text] = batch.id(i);
      ++degrees_by_name[fmt::format("{} {} {} {}", int(side), int(kind), value, text)];
    }
  });
  table.declare(summary.declared);
  // Were each number a component, the components would be the vertices.
  const auto alone = table.sizes({{.size = 1, .count = table.numbers()}});
  const std::int64_t vertices = alone.empty() ? 0 : alone.front().count;

  report["vertices"] = vertices;
  report["edges"] = summary.edges;
  report["loops"] = loops;
  report.line("vertices", with_commas(vertices));
  report.line("edges", fmt::format("{} ({})", with_commas(summary.edges),
                                   app::counted(loops, "loop", "loops")));
  const distribution counts =
      with_zeros(detail::distribution_of<std::int64_t>(common.host(), degrees), vertices);
  report_distribution(report, "degrees", "degree", counts);
  if (common.verify) verify(report, counts, degrees_by_name | std::views::values, vertices);
}

// The lengths of the rows once duplicates are summed, less some that are empty.
template <scalar T>
std::vector<std::int64_t> row_lengths(const cpu& host, coo_view<T, cpu> matrix) {
  // A few bytes can declare billions of rows, so with many more than entries the empty ones go.
  std::vector<index_t> ranks;
  if (matrix.rows / 4 > std::ssize(matrix.values)) {
    ranks.assign(matrix.row_indices.begin(), matrix.row_indices.end());
    std::vector<index_t> sorted = ranks;
    std::ranges::sort(sorted);
    for (index_t& row : ranks)
      row = static_cast<index_t>(std::ranges::lower_bound(sorted, row) - sorted.begin());
    matrix.rows = static_cast<index_t>(ranks.size());
    matrix.row_indices = ranks;
  }
  const auto csr = to_csr<std::int64_t>(host, matrix);
  std::vector<std::int64_t> lengths(csr.rows);
  for (index_t row = 0; row < csr.rows; ++row)
    lengths[row] = csr.offsets[row + 1] - csr.offsets[row];
  return lengths;
}

template <scalar T>
void describe_matrix(const app::common_options& common, detail::matrix_file& file,
                     app::report& report) {
  const detail::matrix_kind kind = file.kind();
  const auto matrix = file.read_sparse<T>();
  const cpu host = common.host();
  const distribution counts = with_zeros(
      detail::distribution_of<std::int64_t>(host, row_lengths(host, matrix.borrow())), matrix.rows);
  std::int64_t nonzeros = 0;
  for (const auto& [length, rows] : counts) nonzeros += length * rows;

  const char* storage = kind.is_dense ? "array" : "coordinate";
  report["rows"] = matrix.rows;
  report["cols"] = matrix.columns;
  report["storage"] = storage;
  report["field"] = kind.field;
  report["symmetry"] = kind.symmetry;
  report["nnz"] = nonzeros;
  report.line("shape", fmt::format("{} x {}, {}", with_commas(matrix.rows),
                                   with_commas(matrix.columns), storage));
  report.line("field", kind.field);
  report.line("symmetry", kind.symmetry);
  report.line("nonzeros", with_commas(nonzeros));
  report_distribution(report, "row_lengths", "row length", counts);
  if (!common.verify) return;

  std::map<index_t, std::set<index_t>> rows;
  for (std::size_t i = 0; i < matrix.values.size(); ++i) {
    rows[matrix.row_indices[i]].insert(matrix.column_indices[i]);
  }
  const auto length = [](const auto& row) { return std::ssize(row.second); };
  verify(report, counts, rows | std::views::transform(length), matrix.rows);
}

}  // namespace

void info(const app::common_options& common, const std::string& path,
          const detail::graph_read_options& reading) {
  app::report report(common, common.host());
  detail::data_file file(path, reading);
  report_format(report, file);
  if (!file.holds_matrix()) {
    describe_graph(common, std::move(file), report);
  } else if (auto matrix = std::move(file).as_matrix(reading); matrix.is_complex()) {
    describe_matrix<std::complex<double>>(common, matrix, report);
  } else {
    describe_matrix<double>(common, matrix, report);
  }
  report.print();
}

}  // namespace skerry::data
