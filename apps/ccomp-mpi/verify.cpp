#include "ccomp-mpi/verify.hpp"

#include "ccomp-mpi/rows.hpp"
#include "ccomp/file_job.hpp"
#include "ccomp/labels.hpp"
#include "oracles/boost_components.hpp"

#include <datasets/graphs.hpp>

namespace skerry::ccomp {
namespace {

struct expectation {
  partition_sizes sizes;
  // Of `--labels`.
  detail::text_block text;
  bool is_boosts = true;
};

expectation of_generated(const options& chosen, const std::string& spec) {
  const cpu host = chosen.common.host();
  const auto labels =
      oracles::boost_components(datasets::generate_graph(host, spec, chosen.seed).borrow());
  expectation expected{{size_distribution(host, labels)}, {}};
  const auto table = label_table(chosen, formula_ids::exact);
  expected.text.append(table.header());
  detail::table_writer::rows rows(table, expected.text);
  for (std::size_t vertex = 0; vertex < labels.size(); ++vertex) rows.add(vertex, labels[vertex]);
  return expected;
}

// What one process finds, which is held to Boost.Graph in turn.
expectation of_files(options chosen) {
  chosen.reading.on_warning = nullptr;
  const cpu host = chosen.common.host();
  file_job job(chosen, host);
  job.solve(host);
  expectation expected{job.sizes(), {}, job.agrees_with_boost()};
  const detail::id_labels& labels = job.sorted(detail::table_after_sort::freed);
  const auto table = label_table(chosen, formula_ids::exact);
  expected.text.append(table.header());
  detail::table_writer::rows rows(table, expected.text);
  label_rows(labels)(0, labels.rows(), rows);
  return expected;
}

}  // namespace

bool ranks_agree_with_boost(const options& chosen, const detail::team& all,
                            const partition_sizes& sizes,
                            const detail::distributed_labels& labels) {
  expectation expected;
  if (all.ranks.rank() == 0) {
    expected = chosen.generate ? of_generated(chosen, *chosen.generate) : of_files(chosen);
  }
  bool agrees = expected.is_boosts && sizes == expected.sizes;
  std::string_view rest = expected.text.text();
  gather_rows(chosen, formula_ids::exact, all, labels, [&](std::string_view piece) {
    agrees = agrees && rest.starts_with(piece);
    if (agrees) rest.remove_prefix(piece.size());
  });
  return agrees && rest.empty();
}

}  // namespace skerry::ccomp
