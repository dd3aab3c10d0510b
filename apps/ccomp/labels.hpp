// Writes `--labels`: a row for each vertex and a column for each threshold.
#pragma once

#include "ccomp/options.hpp"

#include <skerry/detail/id_labels.hpp>
#include <skerry/formats/detail/table_writer.hpp>

namespace skerry::ccomp {

// It borrows `labels`, which are visited as `id_labels` are.
template <class Labels>
detail::table_writer::row_source label_rows(const Labels& labels) {
  return [&labels](std::int64_t first, std::int64_t last, detail::table_writer::rows& rows) {
    labels.visit(first, last,
                 [&](const auto& vertex, auto components) { rows.add(vertex, components); });
  };
}

inline detail::table_writer label_table(const options& chosen, formula_ids formulas) {
  return {chosen.labels.value_or(""), detail::label_header(chosen.layout), formulas};
}

}  // namespace skerry::ccomp
