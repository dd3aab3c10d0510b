// Hands a file to the reader of its format.
#include <skerry/formats/detail/data_file.hpp>

#include "graphs/head.hpp"
#include "graphs/readers.hpp"
#include "graphs/sniff.hpp"
#include "matrices/market_graph.hpp"
#include "matrices/npy_graph.hpp"
#include "matrices/values.hpp"
#include "text/numbers.hpp"
#include "text/opened_file.hpp"
#include "text/tokens.hpp"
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

graph_file_summary stream_as(graph_format format, line_reader& lines,
                             const graph_read_options& options, const batch_consumer& consume) {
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
  return stream_npy_graph(lines.content(), options, consume);
}

}  // namespace

graph_format find_format(line_reader& lines, const graph_read_options& options) {
  input& content = lines.content();
  if (options.format && content.is_npy() != (options.format == graph_format::npy)) {
    content.fail(0, content.is_npy() ? "this is a .npy file, not text; leave out --format"
                                     : "this is text, not a .npy file; leave out --format");
  }
  while (!content.is_npy() && lines.line() < options.skip && lines.next()) {
  }
  if (!content.is_npy()) lines.skip_blank_lines();
  const graph_format format = options.format ? *options.format : sniff_graph_format(lines);
  if (format != graph_format::edge_list && describes_a_table(options)) {
    warn(options, content, 0,
         "this is not an edge list in text, so --separator, --header, --columns and --ids do not "
         "apply");
  }
  return format;
}

data_file::data_file(const std::string& path, graph_read_options options)
    : data_file(std::make_unique<opened_file>(path), std::move(options)) {}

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
  return format_ == graph_format::edge_list && !options_.format && !describes_a_table(options_) &&
         lists_numbers(file_->content);
}

graph_file_summary data_file::stream_graph(const batch_consumer& consume) && {
  const graph_file_summary summary = with_decompression_check(
      file_->content, [&] { return stream_as(format_, file_->lines, options_, consume); });
  if (summary.edges == 0) warn(options_, file_->content, 0, "the file has no edges");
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

bool can_be_shared(const std::string& path, graph_read_options options) {
  std::error_code missing;
  if (path == "-" || !std::filesystem::is_regular_file(path, missing)) return false;
  options.on_warning = nullptr;
  try {
    opened_file file(path);
    if (!file.content.offset_in_file()) return false;
    const graph_format format = find_format(file.lines, options);
    return format != graph_format::metis && format != graph_format::npy;
  } catch (const input_error&) {
    return false;  // The read itself will report it.
  }
}

}  // namespace skerry::detail
