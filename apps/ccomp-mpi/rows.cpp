#include "ccomp-mpi/rows.hpp"

#include "ccomp/labels.hpp"

#include <skerry/distributed/detail/ordered_text.hpp>

namespace skerry::ccomp {

void gather_rows(const options& chosen, formula_ids formulas, const detail::team& all,
                 const detail::distributed_labels& labels,
                 const std::function<void(std::string_view)>& take) {
  const detail::table_writer table = label_table(chosen, formulas);
  if (all.ranks.rank() == 0) take(table.header());
  const auto format = [&](std::int64_t first, std::int64_t last, detail::text_block& text) {
    detail::table_writer::rows rows(table, text);
    label_rows(labels)(first, last, rows);
  };
  detail::gather_text(all, labels.rows(), format, take);
}

}  // namespace skerry::ccomp
