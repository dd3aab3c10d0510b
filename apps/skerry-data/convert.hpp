// skerry-data convert: a graph or a matrix, in the format that the output's name asks for.
#pragma once

#include "common/report.hpp"

#include <skerry/formats/detail/data_file.hpp>

#include <optional>
#include <string>

namespace skerry::data {

struct convert_options {
  std::string input;
  std::string output;
  // Where the ids of a graph go when its vertices are numbered for Matrix Market.
  std::optional<std::string> map;
  bool drops_weights = false;
  formula_ids formulas = formula_ids::refuse;
  bool force = false;
};

void convert(const app::common_options& common, const convert_options& chosen,
             detail::graph_read_options reading);

// The part of `convert` that takes its input as a graph. `input` must deliver its edges in order.
void convert_graph(const app::common_options& common, formula_ids formulas, detail::data_file input,
                   detail::output_file& output, std::optional<detail::output_file>& map,
                   app::report& report);

}  // namespace skerry::data
