#include <skerry/formats/detail/graph_stream.hpp>

#include "graphs/readers.hpp"
#include "graphs/sniff.hpp"
#include "matrices/matrix_graphs.hpp"
#include "text/warnings.hpp"

namespace skerry::detail {
namespace {

bool describes_a_table(const graph_read_options& options) {
  return options.separator || options.header || options.columns;
}

graph_file_summary stream_content(input& content, const graph_read_options& options,
                                  const batch_consumer& consume) {
  line_reader lines(content);
  if (content.is_npy() && (options.format.value_or(graph_format::npy) != graph_format::npy)) {
    content.fail(0, "this is a .npy file, not text; leave out --format");
  }
  while (!content.is_npy() && lines.line() < options.skip && lines.next()) {
  }
  const graph_format format = options.format ? *options.format : sniff_graph_format(lines);
  if (format != graph_format::edge_list && (describes_a_table(options) || options.text_ids)) {
    warn(options, content, 0,
         "this is not an edge list in text, so --separator, --header, --columns and --ids do not "
         "apply");
  }
  switch (format) {
    case graph_format::edge_list:
      return stream_edge_list(lines, options, consume);
    case graph_format::metis:
      return stream_metis(lines, options, consume);
    case graph_format::dimacs:
      return stream_dimacs(lines, options, consume);
    case graph_format::matrix_market:
      return stream_market_graph(lines, options, consume);
    case graph_format::npy:
      break;
  }
  if (!content.is_npy()) content.fail(0, "this is text, not a .npy file; leave out --format");
  return stream_npy_graph(content, options, consume);
}

}  // namespace

graph_file_summary stream_graph(const std::string& path, const graph_read_options& options,
                                const batch_consumer& consume) {
  return read_input(path, [&](input& content) {
    const graph_file_summary summary = stream_content(content, options, consume);
    if (summary.edges == 0) warn(options, content, 0, "the file has no edges");
    return summary;
  });
}

}  // namespace skerry::detail
