// Plans each rank's share on its back end, applies the chain, and brings y to rank 0.
#pragma once

#include "common/main.hpp"
#include "spmv-chain/product.hpp"
#include "spmv-chain/resident.hpp"

#include <skerry/distributed/chain.hpp>
#include <skerry/distributed/detail/messages.hpp>

namespace skerry::spmv_chain {

// Each time is that of the slowest rank, and only rank 0 has the values of y.
template <scalar T>
struct shared_product : product<T> {
  // For each stage, how many entries of its vector go between ranks.
  std::vector<std::int64_t> exchanged;
};

inline std::vector<double> slowest(const detail::team& all, std::vector<double> times) {
  const auto of_all = detail::gather<double>(all, times);
  for (std::size_t i = 0; i < of_all.size(); ++i) {
    times[i % times.size()] = std::max(times[i % times.size()], of_all[i]);
  }
  return times;
}

template <scalar T, backend B>
dense_matrix<T> gather_y(const B& on, const detail::team& all, index_t rows,
                         const std::vector<array<T, B>>& columns) {
  const index_t held = all.ranks.rank() == 0 ? rows : 0;
  dense_matrix<T> y{held, static_cast<index_t>(columns.size()), {all.host, columns.size() * held}};
  for (index_t k = 0; k < y.columns; ++k) {
    std::ranges::copy(detail::gather<T>(all, to_host(on, columns[k])), column_of(y, k).begin());
  }
  return y;
}

// Collective.
template <scalar T, backend B>
shared_product<T> multiply_shares(const B& on, const options& chosen, const detail::team& all,
                                  problem<T> share) {
  const double started_ms = app::elapsed_ms();
  distributed::chain<T, B> plan(all.ranks, on, borrow_stages(share.matrices, share.stages),
                                share.x.rows, chosen.planning);
  // The plan has copied the matrices, so only the vectors remain to be put on the back end.
  share.matrices.clear();
  share.stages.clear();
  resident_problem<T, B> vectors(on, chosen, share);
  detail::largest(all.ranks, 0);
  return {{plan.stages(), app::elapsed_ms() - started_ms, slowest(all, vectors.time_plan(plan)),
           gather_y(on, all, plan.stages().back().rows, vectors.outputs)},
          plan.exchanged()};
}

}  // namespace skerry::spmv_chain
