#include "skerry-data/graph_files.hpp"

#include "common/console.hpp"
#include "common/text.hpp"
#include "skerry-data/edge_fingerprint.hpp"

#include <datasets/graphs.hpp>
#include <datasets/ids.hpp>
#include <skerry/formats/detail/matrix_files.hpp>
#include <skerry/formats/detail/table_writer.hpp>

#include <fmt/core.h>

#include <array>
#include <mutex>

namespace skerry::data {
namespace {

using datasets::graph_blocks;

template <class T>
std::string_view bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

char separator_for(const generate_options& chosen) {
  if (detail::has_extension(chosen.output, ".csv")) return ',';
  return chosen.ids != id_style::dense || detail::has_extension(chosen.output, ".tsv") ? '\t' : ' ';
}

detail::vertex_id id_of(std::uint64_t number) { return natural_id(number); }
detail::vertex_id id_of(const datasets::uuid& text) {
  return {detail::id_side::plain, detail::id_kind::text, 0, bytes_of(text)};
}

class graph_writer {
 public:
  graph_writer(const app::common_options& common, const generate_options& chosen)
      : common_(common),
        chosen_(chosen),
        graph_(chosen.spec, chosen.seed),
        is_market_(detail::has_extension(chosen.output, ".mtx")),
        is_npy_(detail::has_extension(chosen.output, ".npy")),
        separator_(separator_for(chosen)) {}

  [[nodiscard]] vertex_t vertices() const { return graph_.vertices(); }

  // Returns the number of edges.
  std::int64_t write(detail::output_file& file) {
    const cpu host = common_.host();
    const std::int64_t edges = graph_.count_edges(host);
    if (detail::table_format_of(file.path()) != detail::table_format::delimited) {
      write_typed(file);
      return edges;
    }
    if (is_market_)
      file.write(detail::coordinate_header("pattern", {vertices(), vertices()}, edges));
    if (is_npy_) file.write(detail::npy_preamble("i8", edges, 2, /*column_major=*/false));
    detail::write_blocks(host, file, graph_.blocks(),
                         [&](std::int64_t block, detail::text_block& text) {
                           std::array<edge, graph_blocks::max_block_edges> room;
                           for (const edge each : graph_.fill(block, room)) append(each, text);
                           if (!common_.quiet) show_progress(block);
                         });
    return edges;
  }

  // Reads the file as `ccomp` would, and says how it differs from what was written, if it does.
  [[nodiscard]] std::optional<std::string> read_back(const detail::output_file& file) const {
    return written_.difference_from(file.draft_path(), /*text_ids=*/false, common_.threads);
  }

 private:
  void write_typed(detail::output_file& file) {
    const cpu host = common_.host();
    const bool is_text = chosen_.ids == id_style::text;
    detail::table_writer table(
        file.path(), detail::edge_columns(is_text ? detail::text_type : detail::int64_type, false),
        formula_ids::exact);
    table.start(host, file);
    std::vector<edge> room(graph_blocks::max_block_edges);
    detail::table_writer::rows rows(table);
    const auto add = [&](const auto& ids) {
      rows.add(id_of(ids[0]), id_of(ids[1]));
      record(ids);
    };
    for (std::int64_t block = 0; block < graph_.blocks(); ++block, rows.clear()) {
      for (const auto [source, target] : graph_.fill(block, room)) {
        is_text ? add(std::array{datasets::text_id(source, chosen_.seed),
                                 datasets::text_id(target, chosen_.seed)})
                : add(std::array{number_of(source), number_of(target)});
      }
      table.append(rows);
      if (!common_.quiet) show_progress(block);
    }
    table.finish();
  }

  void append(edge each, detail::text_block& text) {
    if (chosen_.ids == id_style::text) {
      const std::array ids{datasets::text_id(each.source, chosen_.seed),
                           datasets::text_id(each.target, chosen_.seed)};
      text.append(bytes_of(ids[0]), separator_, bytes_of(ids[1]), '\n');
      record(ids);
      return;
    }
    const std::array ids{number_of(each.source), number_of(each.target)};
    if (is_npy_) {
      text.append(bytes_of(ids));
    } else {
      text.append(ids[0], separator_, ids[1], '\n');
    }
    record(ids);
  }

  [[nodiscard]] std::uint64_t number_of(vertex_t vertex) const {
    if (chosen_.ids == id_style::sparse) return datasets::sparse_id(vertex, chosen_.seed);
    return vertex + (is_market_ ? 1 : 0);
  }

  void record(const auto& ids) {
    if (common_.verify) written_.add(id_of(ids[0]), id_of(ids[1]));
  }

  void show_progress(std::int64_t block) {
    const std::scoped_lock lock(speaking_);
    app::show_progress(
        fmt::format("writing {}: {}%", chosen_.output, 100 * block / graph_.blocks()));
  }

  const app::common_options& common_;
  const generate_options& chosen_;
  graph_blocks graph_;
  bool is_market_;
  bool is_npy_;
  char separator_;
  edge_fingerprint written_;
  std::mutex speaking_;
};

}  // namespace

void write_graph(const app::common_options& common, const generate_options& chosen,
                 app::report& report) {
  detail::output_file file(chosen.output);
  graph_writer writer(common, chosen);
  const std::int64_t edges = writer.write(file);
  report["vertices"] = writer.vertices();
  report["edges"] = edges;
  report.line("wrote",
              fmt::format("{}: {} among {}", chosen.output, app::counted(edges, "edge", "edges"),
                          app::counted(writer.vertices(), "vertex", "vertices")));
  if (common.verify) report.verified("the file read back", writer.read_back(file));
  report.print(file.is_standard_output());
  file.commit();
}

}  // namespace skerry::data
