#include "edges/dimacs.hpp"

#include "edges/declared.hpp"
#include "edges/weights.hpp"
#include "strings/tokens.hpp"
#include "text/numbers.hpp"
#include "text/shared_body.hpp"
#include "text/warnings.hpp"

#include <fmt/core.h>

#include <cmath>
#include <vector>

namespace skerry::detail {
namespace {

// What the chunks placed so far add up to.
struct dimacs_totals {
  edge_totals found;
  file_tally missing_weights;
};

bool starts_comment(char c) { return c == 'c' || is_comment_mark(c); }

class dimacs_parser final : public chunk_parser {
 public:
  dimacs_parser(const id_range& vertices, bool weighted, dimacs_totals& totals,
                const record_consumer& consume)
      : vertices_(vertices), weighted_(weighted), totals_(totals), consume_(consume) {}

  void parse(const chunk& piece) override {
    ids_.clear();
    weights_.clear();
    records_.clear();
    missing_weights_ = {};
    for (const char* at = piece.begin(); at != piece.end(); at = past_line_end(at)) {
      const char* const line = at;
      at = parse_line(skip_blanks(at));
      while (!is_line_end(*at)) ++at;
      if (ids_.size() > 2 * records_.size()) records_.push_back(with_line_end({line, at}));
    }
  }

  void place(const chunk& piece) override {
    first_edge_ = totals_.found.edges;
    totals_.found.edges += std::ssize(ids_) / 2;
    totals_.missing_weights.add(missing_weights_, piece);
  }

  void consume(const chunk& /*piece*/) override {
    if (ids_.empty()) return;
    consume_(
        {.values = ids_, .kinds = {}, .text = {}, .weights = weights_, .first_edge = first_edge_},
        records_);
  }

 private:
  // An edge follows `a`, `e` or, in the PACE challenges, no letter. `n` and `v` describe a vertex.
  const char* parse_line(const char* at) {
    if (is_line_end(*at) || starts_comment(*at)) return at;
    if (!is_digit(*at)) {
      const std::string_view type = word_at(at);
      if (type == "n" || type == "v") return at;
      if (type == "p") throw text_fault{at, "the file has a second problem line"};
      if (type != "a" && type != "e") {
        throw text_fault{at,
                         quote(type) + " does not start a DIMACS line; an edge starts with a or e"};
      }
      at = skip_blanks(at + 1);
    }
    const std::uint64_t from = take_vertex(at, vertices_);
    const std::uint64_t to = take_vertex(at, vertices_);
    if (weighted_) add_weight(word_at(at), at);
    ids_.push_back(from);
    ids_.push_back(to);
    return at;
  }

  void add_weight(std::string_view word, const char* at) {
    if (word.empty()) throw text_fault{at, "the edge has no weight after its two vertices"};
    weights_.push_back(read_number(word, decimal_mark::point, at));
    if (std::isnan(weights_.back())) missing_weights_.note(word);
  }

  id_range vertices_;
  bool weighted_;
  dimacs_totals& totals_;
  const record_consumer& consume_;
  std::vector<std::uint64_t> ids_;
  std::vector<double> weights_;
  std::vector<std::string_view> records_;
  chunk_tally missing_weights_;
  std::int64_t first_edge_ = 0;
};

struct edge_form {
  bool is_arc = false;
  // Whether it has a number after its ends.
  bool has_weight = false;
};

edge_form form_of_first_edge(line_reader& lines) {
  constexpr std::size_t head_bytes = std::size_t{64} << 10;
  for (std::string_view rest = lines.content().peek(head_bytes); !rest.empty();) {
    std::string_view line = take_line(rest);
    const std::string_view first = take_word(line);
    if (!is_digits(first) && !is_one_of(first, {"a", "e"})) continue;
    if (!is_digits(first)) take_word(line);
    take_word(line);
    return {first == "a", !take_word(line).empty()};
  }
  return {};
}

}  // namespace

problem_line read_problem_line(line_reader& lines) {
  const input& content = lines.content();
  std::string_view line;
  while (line.empty() || starts_comment(line.front())) {
    lines.skip_blank_lines();
    const auto next = lines.next();
    if (!next) content.fail(0, "the file has no DIMACS problem line, 'p TYPE VERTICES EDGES'");
    line = trimmed(*next);
  }
  std::string_view rest = line;
  const bool marked = take_word(rest) == "p";
  const std::string_view type = take_word(rest);
  const auto vertices = read_count(take_word(rest));
  const auto edges = read_count(take_word(rest));
  if (!marked || type.ends_with("cnf") || !vertices || !edges) {
    content.fail(
        lines.line(),
        quote(line) + " is not the problem line of a DIMACS graph, 'p TYPE VERTICES EDGES'");
  }
  return {lines.line(), std::string(type), declare_vertices(*vertices, content, lines.line()),
          *edges};
}

graph_file_summary stream_dimacs(line_reader& lines, const graph_read_options& options,
                                 const batch_consumer& consume) {
  const problem_line problem = read_problem_line(lines);
  const edge_form first = form_of_first_edge(lines);
  // A flow's arcs may come only after many lines about its vertices.
  const bool has_arcs =
      first.is_arc || is_one_of(lower_case(problem.type), {"sp", "max", "min", "asn"});
  const auto take = going_both_ways(!has_arcs, consume);
  return stream_dimacs_records(lines, problem, options.with_weight_found(first.has_weight),
                               [&](const id_batch& batch, auto /*records*/) { take(batch); });
}

graph_file_summary stream_dimacs_records(line_reader& lines, const problem_line& problem,
                                         const graph_read_options& options,
                                         const record_consumer& consume) {
  const input& content = lines.content();
  check_allowed(problem.vertices, options.allowed_ids, content, problem.line);
  if (options.weight) check_sole_weight(*options.weight, "a DIMACS file", content);
  if (options.weight && problem.type == "min") {
    content.fail(problem.line,
                 "the arcs of a 'min' problem have bounds and a cost, not one weight");
  }
  dimacs_totals totals;
  parse_share(lines, options, [&] {
    return std::make_unique<dimacs_parser>(problem.vertices, options.weight.has_value(), totals,
                                           consume);
  });
  pool(content.share(), totals.found);
  pool(content.share(), totals.missing_weights);
  graph_file_summary summary;
  summary.edges = totals.found.edges;
  summary.declared.plain = problem.vertices;
  summary.missing_weights = totals.missing_weights.count;
  summary.first_missing_weight = totals.missing_weights.first_line;
  if (summary.edges == problem.edges || options.ignore_counts) return summary;

  const std::string mismatch = fmt::format("the problem line declares {}, but the file has {}",
                                           counted(problem.edges, "edge"), summary.edges);
  // The colouring benchmarks count an edge once or twice, whichever way they list it.
  const bool by_direction = 2 * summary.edges == problem.edges ||
                            (summary.edges % 2 == 0 && summary.edges / 2 == problem.edges);
  if (!by_direction || !is_one_of(problem.type, {"edge", "edges", "col"}))
    content.fail(problem.line, mismatch);
  return summary;
}

}  // namespace skerry::detail
