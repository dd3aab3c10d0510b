#include "edges/graph_format.hpp"

#include "matrices/market_header.hpp"
#include "strings/lines.hpp"
#include "strings/tokens.hpp"
#include "tables/cells.hpp"

#include <fmt/core.h>

#include <filesystem>

namespace skerry::detail {
namespace {

constexpr std::size_t sniffed_bytes = std::size_t{64} << 10;

// These take lines in lower case.

bool is_problem_line(std::string_view line) {
  if (take_word(line) != "p") return false;
  const std::string_view type = take_word(line);
  return type.size() > 1 && is_letter(type[0]) && is_digits(take_word(line)) &&
         is_digits(take_word(line));
}

bool is_metis_header(std::string_view line) {
  int numbers = 0;
  while (is_digits(take_word(line))) ++numbers;
  return line.empty() && numbers >= 2 && numbers <= 4;
}

std::string_view foreign_format(std::string_view line, std::string_view rest) {
  std::string_view words = line;
  const std::string_view first = take_word(words);
  const std::string_view second = take_word(words);
  const std::string_view next_line = trimmed(take_line(rest));
  if (is_one_of(first, {"<?xml", "<graphml", "<graphml>", "<gexf"})) return "XML";
  if (is_one_of(first, {"*vertices", "*network", "*edges", "*arcs"})) return "Pajek";
  if (first == "dl" && (second.empty() || second == "n" || contains(second, '=')))
    return "UCINET's DL format";
  if (first.starts_with("nodedef>")) return "GDF";
  if (first.starts_with("\u250C") || first.starts_with("\u256D")) return "a table drawn with boxes";
  // Its list of vertices ends at a line with only a mark.
  if (is_one_of(first, {"0", "1"}) && !is_numeric(second) &&
      (contains(rest, "\n#\n") || contains(rest, "\n#\r"))) {
    return "the Trivial Graph Format";
  }
  if (is_one_of(first, {"graph", "digraph", "strict", "digraph{", "graph{"}) &&
      (contains(line, '{') || next_line == "{")) {
    return "Graphviz";
  }
  if ((first == "graph" && (second == "[" || next_line == "[")) || first == "graph[" ||
      (first == "creator" && second.starts_with('"') && contains(rest, '['))) {
    return "GML";
  }
  if (is_one_of(line, {"{", "["}) || is_one_of(line.substr(0, 2), {"{\"", "[{", "[["}) ||
      line.starts_with("{ \"")) {
    return "JSON";
  }
  return {};
}

}  // namespace

graph_format sniff_graph_format(line_reader& lines) {
  input& content = lines.content();
  if (content.is_npy()) return graph_format::npy;
  if (content.is_typed()) return graph_format::edge_list;
  const std::string extension = std::filesystem::path(content.content_name()).extension();
  const bool named_dimacs = is_one_of(extension, {".gr", ".col", ".clq", ".dimacs"});
  const std::string head = lower_case(content.peek(sniffed_bytes));

  // A banner that is misplaced or garbled is for the Matrix Market reader to refuse.
  if (contains(head, "%%matrixmarket") || is_matrix_market(content)) {
    return graph_format::matrix_market;
  }

  if (extension == ".sif") return graph_format::sif;
  if (extension == ".adjlist") return graph_format::adjacency_list;

  std::string_view rest = head;
  bool dimacs_comments = false;
  for (std::int64_t number = lines.line() + 1; !rest.empty(); ++number) {
    const std::string_view line = trimmed(take_line(rest));

    if (line.empty() || is_comment_mark(line.front())) continue;
    if (is_problem_line(line)) return graph_format::dimacs;
    if (line.front() == 'c') {
      dimacs_comments = true;
      if (!line.starts_with("creator")) continue;
    } else if (dimacs_comments) {
      std::string_view words = line;
      const bool arc = take_word(words) == "a" && is_digits(take_word(words));
      return arc && named_dimacs ? graph_format::dimacs : graph_format::edge_list;
    }
    if (const auto name = foreign_format(line, rest); !name.empty()) {
      content.fail(number,
                   fmt::format("this looks like {}; export the graph as an edge list", name));
    }
    const bool named_metis = is_one_of(extension, {".graph", ".metis", ".mgraph", ".chaco"});
    return named_metis && is_metis_header(line) ? graph_format::metis : graph_format::edge_list;
  }
  return dimacs_comments && named_dimacs ? graph_format::dimacs : graph_format::edge_list;
}

}  // namespace skerry::detail
