// Copies the formats whose header counts the edges. Their vertices keep their numbers.
#include "copy/copy_job.hpp"
#include "edges/declared.hpp"
#include "edges/dimacs.hpp"
#include "edges/market_graph.hpp"
#include "edges/metis.hpp"
#include "edges/npy_graph.hpp"
#include "output/scratch_file.hpp"
#include "strings/tokens.hpp"

#include <skerry/formats/detail/matrix_files.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>

namespace skerry::detail {
namespace {

// A body that waits for the header that counts it.
class counted_body {
 public:
  void add(const kept_text& kept) {
    spool_.write(kept.text);
    edges_ += kept.edges;
  }
  text_sequence sequence() {
    return text_sequence([this](const kept_text& kept) { add(kept); });
  }
  [[nodiscard]] std::int64_t edges() const { return edges_; }

  std::int64_t write_under(std::string_view header, output_file& out) const {
    out.write(header);
    spool_.append_to(out);
    return edges_;
  }

 private:
  scratch_file spool_;
  std::int64_t edges_ = 0;
};

file_top top_through(const copy_job& job, std::int64_t last) {
  return job.top_of(*job.files.front(),
                    [&](const numbered_line& each) { return each.line == last; });
}

// The top of a file, with `text` in place of one line.
std::string with_line(const file_top& top, std::int64_t line, std::string_view text) {
  std::string header = top.lead;
  for (const numbered_line& each : top.lines) {
    header += each.line == line ? fmt::format("{}{}", text, top.line_end()) : each.text;
  }
  return header;
}

// The values of an array get their positions, as only some of them are kept.
template <scalar T>
kept_text keep_entries(const copy_job& job, const market_header& header,
                       const entry_batch<T>& entries) {
  std::vector<std::uint64_t> ids;
  const auto keep = job.choose(edges_of(entries, header, job.options.weight.has_value(), ids));
  kept_text kept;
  std::size_t next = 0;
  for_each_data_line(entries.piece, [&](std::string_view text, std::int64_t /*line*/) {
    const std::size_t i = next++;
    if (i >= keep.size() || keep[i] == 0 || (header.is_array && entries.values[i] == T{})) return;
    if (header.is_array) {
      const auto position = std::span(ids).subspan(2 * i, header.is_vector ? 1 : 2);
      fmt::format_to(std::back_inserter(kept.text), "{} ", fmt::join(position, " "));
    }
    kept.text += with_line_end(text);
    ++kept.edges;
  });
  return kept;
}

template <scalar T>
void copy_entries(const copy_job& job, line_reader& lines, const market_header& header,
                  counted_body& body) {
  text_sequence sequence = body.sequence();
  entry_sink<T> sink;
  sink.may_end_early = job.options.ignore_counts;
  sink.take = [&](const entry_batch<T>& entries) {
    sequence.add(entries.first, std::ssize(entries.rows),
                 [&] { return keep_entries(job, header, entries); });
  };
  stream_entries(lines, header, job.options, sink);
}

// Whether a line of a DIMACS file holds an edge.
bool is_arc(const numbered_line& each) {
  const char first = trimmed(each.text).front();
  return first == 'a' || first == 'e' || is_digit(first);
}

// Both ends of an edge ask the filter the same, so they agree.
std::vector<std::uint8_t> choose_neighbours(const copy_job& job, const metis_rows& rows) {
  std::vector<std::uint64_t> ids(rows.pairs.begin(), rows.pairs.end());
  for (std::size_t i = 0; i < ids.size(); i += 2) {
    ids[i] += rows.first_vertex;
    if (ids[i] > ids[i + 1]) std::swap(ids[i], ids[i + 1]);
  }
  return job.choose({.values = ids, .kinds = {}, .text = {}, .weights = rows.weights});
}

// Every row gets the same line end: an emptied row's LF would merge with a CR before it.
kept_text keep_neighbours(const copy_job& job, const metis_header& header, const metis_rows& rows,
                          std::string_view line_end) {
  const std::vector<std::uint8_t> keep = choose_neighbours(job, rows);
  kept_text kept;
  std::size_t pair = 0;
  for (std::size_t row = 0; row < rows.starts.size(); ++row) {
    const char* at = rows.starts[row];
    bool is_first = true;
    const auto pass_words = [&](std::int64_t count, bool wanted) {
      for (; count > 0 && !is_line_end(*at); --count) {
        const std::string_view word = word_at(at);
        if (wanted) kept.text.append(std::exchange(is_first, false) ? "" : " ").append(word);
        at = skip_blanks(at + word.size());
      }
    };
    pass_words(header.leading_numbers, true);
    for (; pair < keep.size() && rows.pairs[2 * pair] == row; ++pair) {
      pass_words(header.edge_weights ? 2 : 1, keep[pair] != 0);
      if (keep[pair] != 0 && rows.first_vertex + row <= rows.pairs[2 * pair + 1]) ++kept.edges;
    }
    kept.text += line_end;
  }
  return kept;
}

kept_text keep_rows(const copy_job& job, const npy_graph& graph, const npy_rows& rows) {
  std::vector<std::uint8_t> keep(rows.count);
  graph.send(rows, [&](const id_batch& batch) {
    job.filter(batch, std::span(keep).subspan(batch.first_edge - rows.first, batch.edges()));
  });
  const std::size_t item = graph.header().item_bytes();
  kept_text kept;
  for (std::size_t row = 0; row < keep.size(); ++row) {
    if (keep[row] == 0) continue;
    for (const auto column : rows.columns)
      kept.text.append(&column[row * rows.stride * item], item);
    ++kept.edges;
  }
  return kept;
}

}  // namespace

std::int64_t copy_matrix_market(const copy_job& job) {
  counted_body body;
  market_header all;
  job.for_each_file([&](line_reader& lines) {
    const market_header header = read_market_header(lines, job.options);
    if (all.size_line == 0) all = header;
    all.rows = std::max(all.rows, header.rows);
    all.columns = std::max(all.columns, header.columns);
    if (header.field == market_field::complex) {
      copy_entries<std::complex<double>>(job, lines, header, body);
    } else {
      copy_entries<double>(job, lines, header, body);
    }
  });
  file_top top = top_through(job, all.size_line);
  for (auto& [text, line] : top.lines) {
    if (line != all.banner_line || !all.is_array) continue;
    constexpr std::string_view dense = "array";
    text.replace(lower_case(text).find(dense), dense.size(), "coordinate");
  }
  const std::string sizes = all.is_vector
                                ? fmt::format("{} {}", all.rows, body.edges())
                                : fmt::format("{} {} {}", all.rows, all.columns, body.edges());
  return body.write_under(with_line(top, all.size_line, sizes), job.out);
}

std::int64_t copy_dimacs(const copy_job& job) {
  counted_body body;
  problem_line all;
  job.for_each_file([&](line_reader& lines) {
    const problem_line problem = read_problem_line(lines);
    if (all.line == 0) all = problem;
    all.vertices.count = std::max(all.vertices.count, problem.vertices.count);
    text_sequence sequence = body.sequence();
    stream_dimacs_records(lines, problem, job.options, [&](const id_batch& batch, auto records) {
      sequence.add(batch.first_edge, std::ssize(records),
                   [&] { return keep_records(job, batch, records); });
    });
  });
  // The lines that describe vertices, such as a flow's source, come before the first edge.
  file_top top = job.top_of(*job.files.front(), is_arc);
  std::erase_if(top.lines, is_arc);
  const std::string problem = fmt::format("p {} {} {}", all.type, all.vertices.count, body.edges());
  return body.write_under(with_line(top, all.line, problem), job.out);
}

std::int64_t copy_metis(const copy_job& job) {
  counted_body body;
  metis_header header;
  file_top top;
  job.for_each_file([&](line_reader& lines) {
    header = read_metis_header(lines);
    top = top_through(job, header.line);
    text_sequence sequence = body.sequence();
    const auto keep = [&](const metis_rows& rows) {
      sequence.add(std::int64_t(rows.first_vertex) - 1, std::ssize(rows.starts),
                   [&] { return keep_neighbours(job, header, rows, top.line_end()); });
    };
    const std::int64_t listed = stream_metis_body(lines, header, job.options, {.rows = keep});
    kept_text unlisted;
    for (auto row = listed; row < header.vertices.count; ++row) unlisted.text += top.line_end();
    body.add(unlisted);
  });
  std::string_view switches = top.lines.back().text;
  switches.remove_suffix(top.line_end().size());
  take_word(switches);
  take_word(switches);
  const std::string counts = fmt::format("{} {}{}", header.vertices.count, body.edges(), switches);
  return body.write_under(with_line(top, header.line, counts), job.out);
}

std::int64_t copy_npy(const copy_job& job) {
  counted_body body;
  npy_header header;
  job.for_each_file([&](line_reader& lines) {
    const npy_graph graph(lines.content(), job.options);
    header = graph.header();
    graph.read([&](const npy_rows& rows) { body.add(keep_rows(job, graph, rows)); });
  });
  return body.write_under(
      npy_preamble(header.type(), body.edges(), header.columns, /*column_major=*/false), job.out);
}

}  // namespace skerry::detail
