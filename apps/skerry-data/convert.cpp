#include "skerry-data/convert.hpp"

#include "common/console.hpp"
#include "common/main.hpp"
#include "common/text.hpp"

#include <skerry/formats/detail/table_names.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace skerry::data {
namespace {

using app::usage_error;
using detail::has_extension;

// Compares bits, so that a NaN equals itself.
template <class T>
bool same_items(const array<T, cpu>& a, const array<T, cpu>& b) {
  return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
}

// Values are held as doubles, which from 2^53 on have gaps between whole numbers.
template <scalar T>
void refuse_rounding(const detail::matrix_file& input, const array<T, cpu>& values) {
  constexpr double first_gap = 0x1p53;
  const auto is_past = [](T value) { return std::abs(value) >= first_gap; };
  if (input.kind().field != "integer" || std::ranges::none_of(values, is_past)) return;
  throw input_error(
      input.name(), 0,
      "whole numbers from 2^53 on would be rounded; if they are ids, write an edge list");
}

template <scalar T>
void convert_matrix(const app::common_options& common, detail::matrix_file& input,
                    bool may_be_edges, detail::output_file& output, app::report& report) {
  const auto finish = [&](const auto& matrix, const auto& reads_back) {
    report["rows"] = matrix.rows;
    report["cols"] = matrix.columns;
    report["entries"] = matrix.values.size();
    report.line("wrote",
                fmt::format("{}: {} x {}, {}", output.path(), app::with_commas(matrix.rows),
                            app::with_commas(matrix.columns),
                            app::counted(std::ssize(matrix.values), "entry", "entries")));
    if (!common.verify) return;
    report.verified("the file read back",
                    reads_back() ? std::nullopt
                                 : std::optional(output.path() + " reads back as other numbers"));
  };
  const detail::matrix_kind kind = input.kind();
  if (kind.is_dense || has_extension(output.path(), ".npy")) {
    const auto matrix = input.read_dense<T>();
    refuse_rounding(input, matrix.values);
    if (may_be_edges && kind.field == "integer" && matrix.columns == 2) {
      app::print_warning(input.name() +
                         ": wrote it as an array of numbers; if its rows are edges, pass --map");
    }
    detail::write_dense(common.host(), output, matrix.borrow());
    finish(matrix,
           [&] { return same_items(read_dense<T>(output.draft_path()).values, matrix.values); });
    return;
  }
  const auto matrix = input.read_sparse<T>();
  refuse_rounding(input, matrix.values);
  // The mirror images in a skew-symmetric pattern are -1.
  const bool as_pattern = kind.field == "pattern" && kind.symmetry != "skew-symmetric";
  detail::write_matrix(common.host(), output, matrix.borrow(), as_pattern);
  finish(matrix, [&] {
    const auto again = read_matrix<T>(output.draft_path());
    return same_items(again.row_indices, matrix.row_indices) &&
           same_items(again.column_indices, matrix.column_indices) &&
           same_items(again.values, matrix.values);
  });
}

// A sparse matrix of any real size would fill the disk as an array.
void refuse_to_densify(const detail::matrix_file& input) {
  const auto shape = input.shape();
  if (!shape || input.kind().is_dense || shape->rows == 1 || shape->columns == 1) return;
  throw input_error(
      input.name(), 0,
      "a sparse matrix does not fit .npy; for an array of its edges, convert it to an "
      "edge list first");
}

// `convert day*.csv` may stand for two inputs, whose names differ only in their numbers.
void check_is_meant(const convert_options& chosen) {
  const auto series_of = [](std::string path) {
    std::erase_if(path, [](char each) { return each >= '0' && each <= '9'; });
    return path;
  };
  if (!chosen.force && series_of(chosen.input) == series_of(chosen.output) &&
      detail::is_replaced(chosen.output) && !std::filesystem::is_empty(chosen.output))
    detail::refuse_to_replace("the output", chosen.output);
}

void check_paths(const convert_options& chosen) {
  app::check_output({&chosen.input, 1}, "the output", chosen.output,
                    ".mtx .npy " + std::string(detail::table_extensions));
  check_is_meant(chosen);
  const bool is_table = has_extension(chosen.output, ".csv") ||
                        has_extension(chosen.output, ".tsv") ||
                        detail::table_format_of(chosen.output) != detail::table_format::delimited;
  if (is_table && !chosen.force)
    detail::check_replaceable("the output", chosen.output, "(# )?source,target(,weight)?");
  if (!chosen.map) return;
  app::check_output({&chosen.input, 1}, "--map", *chosen.map, detail::table_extensions);
  if (!has_extension(chosen.output, ".mtx"))
    throw usage_error("--map needs an output that ends in .mtx");
  if (detail::is_same_output(*chosen.map, chosen.output)) {
    throw usage_error("--map and the output are one file; choose another name");
  }
  if (!chosen.force) detail::check_replaceable("--map", *chosen.map, "row,vertex");
}

}  // namespace

void convert(const app::common_options& common, const convert_options& chosen,
             detail::graph_read_options reading) {
  check_paths(chosen);
  detail::output_file output(chosen.output);
  std::optional<detail::output_file> map;
  if (chosen.map) map.emplace(*chosen.map);
  app::report report(common, common.host());

  reading.threads = 1;  // Which delivers edges in the file's order.
  reading.finds_weight = !chosen.drops_weights;
  detail::data_file input(chosen.input, reading);
  const bool to_npy = has_extension(chosen.output, ".npy");
  const bool is_npy = input.format() == graph_format::npy;
  if (!input.holds_matrix() || (is_npy && map) ||
      !(to_npy || has_extension(chosen.output, ".mtx"))) {
    convert_graph(common, chosen.formulas, std::move(input), output, map, report);
  } else {
    if (map) throw usage_error("--map is for graphs; a matrix keeps its row numbers");
    auto matrix = std::move(input).as_matrix(app::reader_options(common));
    if (to_npy) refuse_to_densify(matrix);
    const bool drops_zeros = is_npy && !to_npy && matrix.kind().is_dense;
    matrix.is_complex()
        ? convert_matrix<std::complex<double>>(common, matrix, drops_zeros, output, report)
        : convert_matrix<double>(common, matrix, drops_zeros, output, report);
  }
  report.print(output.is_standard_output() || (map && map->is_standard_output()));
  // Last, so that a run that fails in any way, `--verify` included, replaces nothing.
  map ? detail::output_file::commit_together({{&*map, &output}}) : output.commit();
}

}  // namespace skerry::data
