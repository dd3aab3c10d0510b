// The parts of a DIMACS graph.
#pragma once

#include "edges/readers.hpp"

#include <cstdint>
#include <string>

namespace skerry::detail {

struct problem_line {
  std::int64_t line = 0;
  std::string type;
  id_range vertices;
  std::int64_t edges = 0;
};

problem_line read_problem_line(line_reader& lines);

// Reads what follows the problem line.
graph_file_summary stream_dimacs_records(line_reader& lines, const problem_line& problem,
                                         const graph_read_options& options,
                                         const record_consumer& consume);

}  // namespace skerry::detail
