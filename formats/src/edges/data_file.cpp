// Hands a file to the reader of its format.
#include <skerry/formats/detail/data_file.hpp>

#include "edges/declared.hpp"
#include "edges/dialect.hpp"
#include "edges/graph_format.hpp"
#include "edges/market_graph.hpp"
#include "edges/npy_graph.hpp"
#include "edges/readers.hpp"
#include "matrices/values.hpp"
#include "strings/tokens.hpp"
#include "text/numbers.hpp"
#include "text/opened_file.hpp"
#include "text/warnings.hpp"

#include <filesystem>

namespace skerry::detail {
namespace {

bool describes_a_table(const graph_read_options& options) {
  return options.separator || options.header || options.columns || options.text_ids;
}

// Whether the head of the file has lines of data, and a single number on each.
bool lists_numbers(input& content) {
  constexpr std::size_t head_bytes = 4096;
  std::string_view rest = content.peek(head_bytes);
  const bool is_whole = rest.size() < head_bytes;
  bool any = false;
  while (!rest.empty()) {
    std::string_view line = take_line(rest);
    if (holds_no_data(line) || (rest.empty() && !is_whole)) continue;
    const std::string_view word = take_word(line);
    if (!trimmed(line).empty() || word.find_first_of(",;|") != std::string_view::npos) return false;
    any = any || read_decimal(word).kind != number_kind::none;
  }
  return any;
}

// Yields the edges of a file in one format, and then says what they came to.
using edge_source = graph_file_summary (*)(line_reader&, const graph_read_options&,
                                           const batch_consumer&);

template <graph_format Format>
graph_file_summary stream_neighbours(line_reader& lines, const graph_read_options& options,
                                     const batch_consumer& consume) {
  return stream_neighbour_records(Format, lines, options,
                                  [&](const id_batch& batch, auto /*records*/) { consume(batch); });
}

// In the order of `graph_format`.
constexpr std::array<edge_source, 7> edge_sources{stream_edge_list,
                                                  stream_market_graph,
                                                  stream_metis,
                                                  stream_dimacs,
                                                  stream_npy_graph,
                                                  stream_neighbours<graph_format::sif>,
                                                  stream_neighbours<graph_format::adjacency_list>};

// An edge list takes `bipartite` itself, and the edges of other formats are given their sides here.
graph_file_summary stream_as(graph_format format, line_reader& lines, graph_read_options options,
                             const batch_consumer& consume) {
  const edge_source read = edge_sources[static_cast<std::size_t>(format)];
  if (format == graph_format::edge_list) return read(lines, options, consume);
  if (options.file_set && !options.file_set->reading)
    options.file_set->reading.emplace().format = format;
  if (!options.bipartite) return read(lines, options, consume);
  const bool sided = *options.bipartite;
  if (sided && format != graph_format::matrix_market && format != graph_format::npy) {
    lines.content().fail(0, "this format has one set of vertices; leave out --bipartite");
  }
  options.offload = {};
  graph_file_summary summary = read(lines, options, [&](id_batch batch) {
    batch.bipartite = sided;
    consume(batch);
  });
  summary.rules.sided = sided;
  summary.declared = with_sides(summary.declared, sided);
  return summary;
}

// Calls `look` with the format and the lines of a regular file. Its faults are left for the read.
void look_into(const std::string& path, graph_read_options options,
               const std::function<void(graph_format, line_reader&)>& look) {
  std::error_code missing;
  if (path == "-" || !std::filesystem::is_regular_file(path, missing)) return;
  options.on_warning = nullptr;
  try {
    opened_file file(path, options);
    look(find_format(file.lines, options), file.lines);
  } catch (const input_error&) {  // NOLINT(bugprone-empty-catch)
  }
}

}  // namespace

graph_format find_format(line_reader& lines, const graph_read_options& options) {
  input& content = lines.content();
  if (options.skip < 0) throw input_error("the number of lines to skip is negative");
  if (options.separator && contains("\"\r\n", *options.separator)) {
    throw input_error("the separator cannot be a quote or a line end");
  }
  if (content.is_typed()) {
    if (options.separator || options.header || options.skip > 0)
      warn(options, content, 0,
           "its columns have names and types, so --separator, --header and --skip do not apply");
    if (options.format.value_or(graph_format::edge_list) != graph_format::edge_list &&
        options.format < graph_format::parquet)
      content.fail(0, "this is a table of edges; leave out --format");
    return graph_format::edge_list;
  }
  if (options.format >= graph_format::parquet)
    content.fail(0, "this is not Parquet, Arrow or JSON lines; leave out --format");
  if (options.format && content.is_npy() != (options.format == graph_format::npy)) {
    content.fail(0, content.is_npy() ? "this is a .npy file, not text; leave out --format"
                                     : "this is text, not a .npy file; leave out --format");
  }
  while (!content.is_npy() && lines.line() < options.skip && lines.next()) {
  }
  if (!content.is_npy()) lines.skip_blank_lines();
  const graph_format format = options.format ? *options.format
                              : find_lent_dialect(lines, options).form != nullptr
                                  ? graph_format::edge_list
                                  : sniff_graph_format(lines);
  const bool is_table = format == graph_format::edge_list || format == graph_format::sif ||
                        format == graph_format::adjacency_list;
  if (!is_table && describes_a_table(options)) {
    warn(options, content, 0,
         "this is not an edge list in text, so --separator, --header, --columns and --ids do not "
         "apply");
  }
  return format;
}

data_file::data_file(const std::string& path, const graph_read_options& options)
    : data_file(std::make_unique<opened_file>(path, options), options) {}

data_file::data_file(std::unique_ptr<opened_file> file, graph_read_options options)
    : options_(std::move(options)),
      file_(std::move(file)),
      format_(with_decompression_check(file_->content,
                                       [&] { return find_format(file_->lines, options_); })) {
  file_->content.set_share(options_.share);
}

data_file::data_file(data_file&&) noexcept = default;
data_file& data_file::operator=(data_file&&) noexcept = default;
data_file::~data_file() = default;

const std::string& data_file::name() const { return file_->content.name(); }

bool data_file::holds_matrix() const {
  if (format_ == graph_format::matrix_market || format_ == graph_format::npy) return true;
  return format_ == graph_format::edge_list && !file_->content.is_typed() && !options_.format &&
         !describes_a_table(options_) && lists_numbers(file_->content);
}

graph_file_summary data_file::stream_graph(const batch_consumer& consume) && {
  const graph_file_summary summary = with_decompression_check(
      file_->content, [&] { return stream_as(format_, file_->lines, options_, consume); });
  // An empty part of a larger graph is ordinary.
  if (summary.edges == 0 && !options_.file_set)
    warn(options_, file_->content, 0, "the file has no edges");
  return summary;
}

matrix_file data_file::as_matrix(const read_options& options) && {
  const bool is_plain = format_ == graph_format::edge_list;
  return {std::move(file_), options, is_plain ? plain_text::accepted : plain_text::refused};
}

graph_file_summary stream_graph(const std::string& path, const graph_read_options& options,
                                const batch_consumer& consume) {
  return data_file(path, options).stream_graph(consume);
}

bool sniff_graph(const std::string& path, const graph_read_options& options) {
  graph_file_set& files = *options.file_set;
  graph_read_options quiet = options;
  quiet.on_warning = nullptr;
  look_into(path, quiet, [&](graph_format format, line_reader& lines) {
    if (format == graph_format::edge_list) infer_dialect(lines, quiet);
    if (!files.reading && format != graph_format::edge_list)
      files.reading.emplace().format = format;
  });
  return !files.is_settled;
}

bool can_be_shared(const std::string& path, const graph_read_options& options) {
  bool can = false;
  look_into(path, options, [&](graph_format format, line_reader& lines) {
    can = lines.content().offset_in_file() && format != graph_format::metis &&
          format != graph_format::npy && lines.content().kind() <= content_kind::parquet;
  });
  return can;
}

}  // namespace skerry::detail
