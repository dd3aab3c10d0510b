#include "edges/metis.hpp"

#include "edges/declared.hpp"
#include "edges/weights.hpp"
#include "strings/tokens.hpp"
#include "text/numbers.hpp"
#include "text/pipeline.hpp"
#include "text/warnings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <utility>
#include <vector>

namespace skerry::detail {
namespace {

struct metis_totals {
  std::int64_t rows = 0;
  std::int64_t neighbours = 0;
  std::atomic<std::int64_t> loops = 0;
  // A hash of each edge is added from its smaller end and subtracted from its larger, so this is 0
  // when the lists agree.
  std::atomic<std::uint64_t> imbalance = 0;
  // The same for each edge with its weight, if weights are read.
  std::atomic<std::uint64_t> weight_imbalance = 0;
};

std::uint64_t mixed(std::uint64_t bits) {
  constexpr std::uint64_t odd_multiplier = 0x9E3779B97F4A7C15U;
  std::uint64_t hash = bits * odd_multiplier;
  hash = (hash ^ hash >> 32) * odd_multiplier;
  return hash ^ hash >> 32;
}

// A line's vertex is known only from the number of lines before it, so it is filled in last.
class metis_parser final : public chunk_parser {
 public:
  metis_parser(const metis_header& header, bool weighted, metis_totals& totals,
               const metis_sink& sink)
      : header_(header), weighted_(weighted), totals_(totals), sink_(sink) {}

  void parse(const chunk& piece) override {
    ids_.clear();
    weights_.clear();
    rows_.clear();
    for (const char* at = piece.begin(); at != piece.end(); at = past_line_end(at)) {
      at = skip_blanks(at);
      at = *at == '%' ? at + find_line_end({at, piece.end()}) : parse_row(at);
    }
  }

  void place(const chunk& /*piece*/) override {
    first_vertex_ = totals_.rows + 1;
    const std::int64_t room = std::max<std::int64_t>(header_.vertices.count - totals_.rows, 0);
    for (std::int64_t row = room; row < std::ssize(rows_); ++row) {
      if (is_line_end(*rows_[row])) continue;
      throw text_fault{rows_[row],
                       fmt::format("the METIS header declares {} vertices, but there are "
                                   "more lines; for an edge list, pass --format",
                                   header_.vertices.count)};
    }
    totals_.rows += std::ssize(rows_);
    first_edge_ = std::exchange(totals_.neighbours, totals_.neighbours + std::ssize(ids_) / 2);
  }

  void consume(const chunk& /*piece*/) override {
    if (sink_.rows && !rows_.empty()) sink_.rows({first_vertex_, rows_, ids_, weights_});
    std::size_t kept = 0;
    std::int64_t loops = 0;
    std::uint64_t imbalance = 0;
    std::uint64_t weight_imbalance = 0;
    for (std::size_t i = 0; i < ids_.size(); i += 2) {
      const std::uint64_t vertex = first_vertex_ + ids_[i];
      const std::uint64_t neighbour = ids_[i + 1];
      const std::uint64_t sign = int{vertex < neighbour} - int{vertex > neighbour};
      const std::uint64_t hash =
          mixed(std::min(vertex, neighbour) << 32 | std::max(vertex, neighbour));
      imbalance += sign * hash;
      if (weighted_)
        weight_imbalance += sign * mixed(hash + std::bit_cast<std::uint64_t>(weights_[i / 2]));
      if (vertex > neighbour) continue;
      if (weighted_) weights_[kept / 2] = weights_[i / 2];
      loops += vertex == neighbour ? 1 : 0;
      ids_[kept++] = vertex;
      ids_[kept++] = neighbour;
    }
    totals_.loops += loops;
    totals_.imbalance += imbalance;
    totals_.weight_imbalance += weight_imbalance;
    if (kept == 0 || !sink_.edges) return;
    sink_.edges({.values = {ids_.data(), kept},
                 .kinds = {},
                 .text = {},
                 .weights = {weights_.data(), weighted_ ? kept / 2 : 0},
                 .first_edge = first_edge_,
                 .both_ways = true});
  }

 private:
  // Returns the line's end.
  const char* parse_row(const char* at) {
    const std::uint64_t row = rows_.size();
    rows_.push_back(at);
    if (is_line_end(*at)) return at;
    for (std::int64_t i = 0; i < header_.leading_numbers; ++i) at = skip_weight(at, "a vertex");
    while (!is_line_end(*at)) {
      const std::uint64_t neighbour = take_vertex(at, header_.vertices);
      const char* const weight = at;
      if (header_.edge_weights) at = skip_weight(at, "an edge");
      if (weighted_) weights_.push_back(read_number(word_at(weight), decimal_mark::point, weight));
      ids_.push_back(row);
      ids_.push_back(neighbour);
    }
    return at;
  }

  static const char* skip_weight(const char* at, std::string_view owner) {
    const std::string_view word = word_at(at);
    if (word.empty()) {
      throw text_fault{
          at, fmt::format("the header's fmt calls for {} weight, but the line ends", owner)};
    }
    if (!is_digits(word) && read_decimal(word).kind == number_kind::none) {
      throw text_fault{at, fmt::format("the weight {} is not a number", quote(word))};
    }
    return skip_blanks(at + word.size());
  }

  const metis_header& header_;
  bool weighted_;
  metis_totals& totals_;
  const metis_sink& sink_;
  // Pairs of a row in this chunk and a neighbour.
  std::vector<std::uint64_t> ids_;
  std::vector<double> weights_;
  std::vector<const char*> rows_;
  std::uint64_t first_vertex_ = 0;
  std::int64_t first_edge_ = 0;
};

void check_totals(const metis_header& header, const metis_totals& totals, const input& content) {
  // Writers differ on whether a loop is listed once or twice.
  const auto lists_all = [&](std::int64_t ends) {
    return ends % 2 == 0 && ends / 2 == header.edges;
  };
  if (!lists_all(totals.neighbours) && !lists_all(totals.neighbours + totals.loops)) {
    content.fail(
        header.line,
        totals.rows < header.vertices.count
            ? fmt::format("the METIS header declares {} vertices, but the file ends after {}",
                          header.vertices.count, totals.rows)
            : fmt::format("the METIS header declares {}, each to be listed from both ends, "
                          "but the lines list {}",
                          counted(header.edges, "edge"), counted(totals.neighbours, "neighbour")));
  }
  if (totals.imbalance != 0) {
    content.fail(
        0, "an edge is listed from one end only; is an isolated vertex's empty line missing?");
  }
  if (totals.weight_imbalance != 0) content.fail(0, "an edge has a different weight at each end");
}

}  // namespace

std::int64_t stream_metis_body(line_reader& lines, const metis_header& header,
                               const graph_read_options& options, const metis_sink& sink) {
  const input& content = lines.content();
  check_allowed(header.vertices, options.allowed_ids, content, header.line);
  const bool weighted = options.weight.has_value();
  if (weighted) check_sole_weight(*options.weight, "a METIS file", content);
  if (weighted && !header.edge_weights) {
    content.fail(header.line, "the edges have no weights: the header's fmt does not end in 1");
  }
  metis_totals totals;
  parse_chunks(lines, options,
               [&] { return std::make_unique<metis_parser>(header, weighted, totals, sink); });
  check_totals(header, totals, content);
  return totals.rows;
}

// `n m [fmt [ncon]]`, where fmt's digits switch on vertex sizes, vertex weights and edge weights.
metis_header read_metis_header(line_reader& lines) {
  const input& content = lines.content();
  std::string_view line;
  while (line.empty() || line.starts_with('%')) {
    lines.skip_blank_lines();
    const auto next = lines.next();
    if (!next) content.fail(0, "the file has no METIS header");
    line = trimmed(*next);
  }
  std::string_view rest = line;
  const auto take_count = [&](std::optional<std::int64_t> otherwise) {
    const std::string_view word = take_word(rest);
    const auto count = word.empty() ? otherwise : read_count(word);
    if (count) return *count;
    content.fail(lines.line(), quote(line) + " is not a METIS header: vertices edges [fmt [ncon]]");
  };
  const id_range vertices = declare_vertices(take_count({}), content, lines.line());
  const std::int64_t edges = take_count({});
  const std::int64_t format = take_count(0);
  const std::int64_t weights = std::clamp<std::int64_t>(take_count(1), 1, max_line_bytes);
  if (!rest.empty() || format > 111 || format / 10 % 10 > 1 || format % 10 > 1) {
    content.fail(lines.line(), quote(line) +
                                   " is not a METIS header: fmt is up to three binary "
                                   "digits, and only ncon may follow it");
  }
  return {.line = lines.line(),
          .vertices = vertices,
          .edges = edges,
          .leading_numbers = format / 100 + format / 10 % 10 * weights,
          .edge_weights = format % 10 == 1};
}

graph_file_summary stream_metis(line_reader& lines, const graph_read_options& options,
                                const batch_consumer& consume) {
  const input& content = lines.content();
  const metis_header header = read_metis_header(lines);
  const std::int64_t rows = stream_metis_body(
      lines, header, options.with_weight_found(header.edge_weights), {.edges = consume});
  if (const std::int64_t missing = header.vertices.count - rows; missing > 0) {
    warn(options, content, header.line,
         fmt::format("the file ends {} early; those vertices are isolated",
                     counted(missing, "line")));
  }
  graph_file_summary summary;
  summary.edges = header.edges;
  summary.declared.plain = header.vertices;
  return summary;
}

}  // namespace skerry::detail
