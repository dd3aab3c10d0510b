// Writes a graph's edges in their order: as a table or `.npy` in its own ids, or as Matrix Market
// with the vertices numbered in id order.
#include "common/console.hpp"
#include "common/text.hpp"
#include "skerry-data/convert.hpp"
#include "skerry-data/edge_fingerprint.hpp"

#include <skerry/formats/detail/file_graphs.hpp>
#include <skerry/formats/detail/id_types.hpp>
#include <skerry/formats/detail/table_writer.hpp>

#include <fmt/core.h>

namespace skerry::data {
namespace {

using detail::id_batch;
using detail::output_file;
using detail::vertex_id;

class graph_converter {
 public:
  graph_converter(const app::common_options& common, formula_ids formulas, detail::data_file input,
                  output_file& output)
      : common_(common),
        formulas_(formulas),
        name_(input.name()),
        input_(std::move(input)),
        output_(output) {}

  // The header keeps a first edge of text ids from being taken for one.
  void write_text() {
    wrote_text_ = true;
    std::optional<detail::table_writer> table;
    std::optional<detail::table_writer::rows> rows;
    const auto start = [&] {
      auto columns = detail::edge_columns({}, has_weights_);
      if (!detail::has_extension(output_.path(), ".csv")) columns[0].name = "# source";
      table.emplace(output_.path(), columns, formulas_, '\t').start(cpu(1), output_);
      rows.emplace(*table);
    };
    for_each_edge([&](const vertex_id& source, const vertex_id& target, const double* weight) {
      constexpr std::size_t buffer_bytes = std::size_t{1} << 20;
      // The first batch tells whether there are weights.
      if (!table) start();
      weight != nullptr ? rows->add(source, target, *weight) : rows->add(source, target);
      if (rows->text().size() < buffer_bytes) return;
      table->append(*rows);
      rows->clear();
    });
    if (!table || !rows) return start();
    table->append(*rows);
  }

  // The type of the ids comes first in such a file, and only all of them can tell it.
  void write_typed() {
    const cpu host = common_.host();
    detail::edge_collector collector(host);
    summary_ = std::move(input_).stream_graph([&](const id_batch& batch) { collector.add(batch); });
    const detail::ordered_graph all = collector.finish({});
    warn_of_declared_vertices();
    wrote_text_ = true;
    has_weights_ = !all.weights.empty();
    const column_type type =
        type_for_ids(host, all.ids.rows(), ids_of(all.ids), summary_.rules.type);
    detail::table_writer(output_.path(), detail::edge_columns(type, has_weights_), formulas_)
        .write(host, output_, std::ssize(all.graph.edges),
               [&](std::int64_t i, std::int64_t last, auto& rows) {
                 for (; i < last; ++i) {
                   const std::array ends{all.ids.id_at(all.graph.edges[i].source),
                                         all.ids.id_at(all.graph.edges[i].target)};
                   has_weights_ ? rows.add(std::span(ends), all.weights[i])
                                : rows.add(std::span(ends));
                   if (common_.verify)
                     written_.add(ends[0], ends[1], has_weights_ ? &all.weights[i] : nullptr);
                 }
               });
    formulas_ = formula_ids::exact;
  }

  void write_npy() {
    std::vector<std::uint64_t> ids;
    bool has_negative = false;
    bool has_huge = false;
    for_each_edge([&](const vertex_id& source, const vertex_id& target, const double* weight) {
      if (weight != nullptr) {
        throw input_error(
            name_, 0,
            "an array of ids cannot hold its weights; write .csv or .mtx, or pass --no-weights");
      }
      for (const vertex_id& id : {source, target}) {
        has_negative = has_negative || id.kind == detail::id_kind::negative;
        has_huge = has_huge || (id.kind == detail::id_kind::natural && id.value > INT64_MAX);
        if (id.kind == detail::id_kind::text || id.side != detail::id_side::plain ||
            (has_negative && has_huge)) {
          throw input_error(
              name_, 0,
              "its ids do not fit one array of 64-bit numbers; write .csv, or .mtx with --map");
        }
        ids.push_back(id.value);
      }
    });
    output_.write(detail::npy_preamble(has_huge ? "u8" : "i8", std::ssize(ids) / 2, 2,
                                       /*column_major=*/false));
    output_.write({reinterpret_cast<const char*>(ids.data()), ids.size() * sizeof(ids[0])});
  }

  void write_matrix_market(std::optional<output_file>& map) {
    const cpu host = common_.host();
    detail::edge_collector collector(host);
    summary_ = std::move(input_).stream_graph([&](const id_batch& batch) { collector.add(batch); });
    const auto [ids, graph, weights] = collector.finish(summary_.declared);
    has_weights_ = !weights.empty();
    std::vector<index_t> sources(graph.edges.size());
    std::vector<index_t> targets(graph.edges.size());
    for (std::size_t i = 0; i < sources.size(); ++i) {
      sources[i] = graph.edges[i].source;
      targets[i] = graph.edges[i].target;
      if (common_.verify)
        written_.add(natural_id(sources[i] + 1), natural_id(targets[i] + 1),
                     has_weights_ ? &weights[i] : nullptr);
    }
    const index_t size = graph.vertices;
    detail::write_matrix(host, output_,
                         coo_view<double, cpu>{size, size, sources, targets, weights},
                         /*as_pattern=*/!has_weights_);
    if (map) {
      write_map(*map, ids);
    } else if (!are_row_numbers(ids)) {
      app::print_warning(name_ +
                         ": the vertices were numbered from 1, in id order; --map keeps their ids");
    }
  }

  void report_to(app::report& report) const {
    report["edges"] = summary_.edges;
    report.line("wrote", fmt::format("{}: {}, with {} no other columns", output_.path(),
                                     app::counted(summary_.edges, "edge", "edges"),
                                     has_weights_ ? "their weights and" : "no weights and"));
    report["weights"] = has_weights_;
    if (common_.verify)
      report.verified(
          "the file read back",
          written_.difference_from(output_.draft_path(), wrote_text_, common_.threads, formulas_));
  }

 private:
  template <class Visitor>
  void for_each_edge(const Visitor& visit) {
    summary_ = std::move(input_).stream_graph([&](const id_batch& batch) {
      for (std::size_t i = 0; !batch.only_vertices && i < batch.values.size(); i += 2) {
        has_weights_ = !batch.weights.empty();
        const double* const weight = has_weights_ ? &batch.weights[i / 2] : nullptr;
        visit(batch.id(i), batch.id(i + 1), weight);
        if (common_.verify) written_.add(batch.id(i), batch.id(i + 1), weight);
      }
    });
    warn_of_declared_vertices();
  }

  void warn_of_declared_vertices() const {
    const auto& [plain, left, right] = summary_.declared;
    if (const std::int64_t declared = plain.count + left.count + right.count; declared > 0) {
      app::print_warning(
          fmt::format("{}: any of its {} that has no edge is left out; .mtx keeps all", name_,
                      app::counted(declared, "vertex", "vertices")));
    }
  }

  // Ids are distinct and in order, so the first and the last tell.
  static bool are_row_numbers(const detail::id_labels& ids) {
    return ids.rows() == 0 || (id_in_row(ids, 0) == natural_id(1) &&
                               id_in_row(ids, ids.rows() - 1) == natural_id(ids.rows()));
  }

  void write_map(output_file& map, const detail::id_labels& ids) const {
    const column_type type =
        type_for_ids(common_.host(), ids.rows(), ids_of(ids), summary_.rules.type);
    detail::table_writer(map.path(), {{"row"}, {"vertex", type}}, formulas_)
        .write(common_.host(), map, ids.rows(),
               [&](std::int64_t row, std::int64_t last, auto& rows) {
                 ids.visit(row, last,
                           [&](const vertex_id& id, auto /*components*/) { rows.add(++row, id); });
               });
  }

  const app::common_options& common_;
  formula_ids formulas_;
  std::string name_;
  detail::data_file input_;
  output_file& output_;
  detail::graph_file_summary summary_;
  edge_fingerprint written_;
  // Such a file is read back by its spelling, whatever its ids were taken for.
  bool wrote_text_ = false;
  bool has_weights_ = false;
};

}  // namespace

void convert_graph(const app::common_options& common, formula_ids formulas, detail::data_file input,
                   output_file& output, std::optional<output_file>& map, app::report& report) {
  graph_converter converter(common, formulas, std::move(input), output);
  if (detail::has_extension(output.path(), ".mtx")) {
    converter.write_matrix_market(map);
  } else if (detail::has_extension(output.path(), ".npy")) {
    converter.write_npy();
  } else if (detail::table_format_of(output.path()) != detail::table_format::delimited) {
    converter.write_typed();
  } else {
    converter.write_text();
  }
  converter.report_to(report);
}

}  // namespace skerry::data
