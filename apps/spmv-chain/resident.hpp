// A problem in the memory of a back end, with room for its result.
#pragma once

#include "spmv-chain/problem.hpp"

#include <skerry/detail/timing.hpp>

#include <algorithm>
#include <vector>

namespace skerry::spmv_chain {

template <scalar T, backend B>
struct resident_problem {
  // On the host it borrows the matrices of `given`.
  resident_problem(const B& target, const options& chosen, const problem<T>& given)
      : on(target),
        host(chosen.common.host()),
        repeat(chosen.repeat),
        rows(given.rows),
        diagonal(to_backend(on, given.diagonal)) {
    if constexpr (std::same_as<B, cpu>) {
      stages = borrow_stages(given.matrices, given.stages);
    } else {
      for (const auto& matrix : given.matrices) {
        std::visit([&](const auto& csr) { uploaded.emplace_back(to_backend(on, csr.borrow())); },
                   matrix);
      }
      stages = borrow_stages(uploaded, given.stages);
    }
    for (index_t k = 0; k < given.x.columns; ++k) {
      inputs.push_back(to_backend(on, column_of(given.x, k)));
      outputs.emplace_back(on, rows);
    }
  }

  // The time of each product but the warm-up, over all columns. `apply(x, y)` computes one column.
  std::vector<double> time(const auto& apply) {
    const auto product = [&] {
      for (std::size_t k = 0; k < inputs.size(); ++k) apply(inputs[k], outputs[k]);
    };
    if (repeat > 1) product();
    return detail::time_runs(on, std::max(repeat - 1, 1), product);
  }

  std::vector<double> time_plan(auto& plan) {
    return time([&](const auto& x, auto& y) { plan.apply(x, y, {.diagonal = diagonal}); });
  }

  [[nodiscard]] dense_matrix<T> fetch_y() const {
    const auto columns = static_cast<index_t>(outputs.size());
    dense_matrix<T> y{rows, columns, array<T, cpu>(host, outputs.size() * rows)};
    for (index_t k = 0; k < columns; ++k) copy(on, outputs[k].borrow(), column_of(y, k));
    return y;
  }

  B on;
  cpu host;
  int repeat;
  index_t rows;
  std::vector<any_csr<T, B>> uploaded;
  std::vector<chain_stage<T, B>> stages;
  array<T, B> diagonal;
  // An array for each column keeps every vector aligned.
  std::vector<array<T, B>> inputs;
  std::vector<array<T, B>> outputs;
};

}  // namespace skerry::spmv_chain
