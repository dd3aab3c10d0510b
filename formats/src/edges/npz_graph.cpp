// A SciPy `.npz` matrix as a graph.
#include "backend/cpu_loops.hpp"
#include "edges/declared.hpp"
#include "edges/npy_graph.hpp"
#include "edges/weights.hpp"
#include "matrices/npz.hpp"

#include <atomic>
#include <cmath>

namespace skerry::detail {
namespace {

template <scalar T>
graph_file_summary send_entries(const coo_matrix<T, cpu>& matrix, const input& content,
                                const graph_read_options& options, const batch_consumer& consume) {
  constexpr std::int64_t entries_per_round = 64 * items_per_task;
  graph_file_summary summary;
  summary.edges = std::ssize(matrix.values);
  summary.rules.sided = matrix.rows != matrix.columns;
  summary.declared =
      declare_matrix({0, matrix.rows}, {0, matrix.columns}, options.allowed_ids, content, 0);
  std::atomic<std::int64_t> missing = 0;
  const auto send = [&](std::int64_t first, std::int64_t last) {
    std::vector<std::uint64_t> ids;
    std::vector<double> weights;
    for (std::int64_t i = first; i < last; ++i) {
      ids.push_back(matrix.row_indices[i]);
      ids.push_back(matrix.column_indices[i]);
      if (options.weight) weights.push_back(as_weight(std::real(matrix.values[i])));
    }
    missing += std::ranges::count_if(weights, [](double each) { return std::isnan(each); });
    consume({.values = ids,
             .kinds = {},
             .text = {},
             .bipartite = summary.rules.sided,
             .weights = weights,
             .first_edge = first});
  };
  for (std::int64_t done = 0; done < summary.edges; done += entries_per_round) {
    send_in_batches(
        options, std::min(entries_per_round, summary.edges - done),
        [&](std::int64_t first, std::int64_t last) { send(done + first, done + last); });
    if (content.share().pause) content.share().pause();
  }
  summary.missing_weights = missing;
  return summary;
}

}  // namespace

graph_file_summary stream_npz_graph(input& content, const graph_read_options& given,
                                    const batch_consumer& consume) {
  npz_matrix file(content, given);
  const npy_header& values = file.values();
  const auto options = given.with_weight_found(values.kind != 'b');
  if (options.weight) {
    check_sole_weight(*options.weight, "a sparse matrix", content);
    if (values.is_complex())
      content.fail(0, "the values are complex, but a weight is a real number");
  }
  if (values.is_complex())
    return send_entries(file.read<std::complex<double>>(), content, options, consume);
  if (values.type() == "f4") return send_entries(file.read<float>(), content, options, consume);
  return send_entries(file.read<double>(), content, options, consume);
}

}  // namespace skerry::detail
