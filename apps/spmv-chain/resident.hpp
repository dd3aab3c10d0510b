// A problem in the memory of a back end, with room for its result.
#pragma once

#include "spmv-chain/problem.hpp"

#include <skerry/detail/timing.hpp>

#include <algorithm>
#include <vector>

namespace skerry::spmv_chain {

template <scalar T, backend B>
struct resident_problem {
  // On the host it borrows the matrices of `given`. X is cut into blocks of `block_width` columns.
  resident_problem(const B& target, const options& chosen, const problem<T>& given,
                   index_t block_width = 1)
      : on(target),
        host(chosen.common.host()),
        repeat(chosen.repeat),
        power(chosen.power),
        rows(given.rows),
        width(block_width),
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
    std::vector<T> block(static_cast<std::size_t>(given.x.rows) * width);
    for (index_t k = 0; k < given.x.columns; ++k) {
      const auto column = column_of(given.x, k);
      for (std::size_t row = 0; row < column.size(); ++row)
        block[row * width + k % width] = column[row];
      if ((k + 1) % width != 0) continue;
      inputs.push_back(to_backend(on, block));
      outputs.emplace_back(on, static_cast<std::size_t>(rows) * width);
    }
    if (power > 1) spare = {on, outputs.front().size()};
  }

  // The time of each product but the warm-up, over all columns. `apply(x, y)` applies the chain
  // once to one block.
  std::vector<double> time(const auto& apply) {
    const auto product = [&] {
      for (std::size_t k = 0; k < inputs.size(); ++k) {
        if (power == 0) copy(on, inputs[k].borrow(), outputs[k].borrow());
        const array<T, B>* x = &inputs[k];
        for (int left = power; left > 0; --left) {
          array<T, B>& y = left % 2 == 1 ? outputs[k] : spare;
          apply(*std::exchange(x, &y), y);
        }
      }
    };
    if (repeat > 1) product();
    return detail::time_runs(on, std::max(repeat - 1, 1), product);
  }

  std::vector<double> time_plan(auto& plan) {
    return time([&](const auto& x, auto& y) { plan.apply(x, y, {.diagonal = diagonal}); });
  }

  [[nodiscard]] dense_matrix<T> fetch_y() const {
    const index_t columns = static_cast<index_t>(outputs.size()) * width;
    dense_matrix<T> y{rows, columns, array<T, cpu>(host, static_cast<std::size_t>(columns) * rows)};
    std::vector<T> block;
    for (index_t k = 0; k < columns; ++k) {
      if (k % width == 0) block = to_host(on, outputs[k / width]);
      const auto column = column_of(y, k);
      for (std::size_t row = 0; row < column.size(); ++row)
        column[row] = block[row * width + k % width];
    }
    return y;
  }

  B on;
  cpu host;
  int repeat;
  int power;
  index_t rows;
  index_t width;
  std::vector<any_csr<T, B>> uploaded;
  std::vector<chain_stage<T, B>> stages;
  array<T, B> diagonal;
  // An array for each block keeps every one aligned.
  std::vector<array<T, B>> inputs;
  std::vector<array<T, B>> outputs;
  // A power goes back and forth between this and its output.
  array<T, B> spare;
};

}  // namespace skerry::spmv_chain
