// Checks what a chain is given, and hands it to the chain's expression.
#include <skerry/chain.hpp>

#include "chain/algebra/expression.hpp"
#include "matrix/pattern.hpp"

#include <algorithm>

namespace skerry {
namespace detail {
namespace {

template <scalar T, backend B>
formula<T, B> check_stages(const B& on, const std::vector<chain_stage<T, B>>& stages,
                           chain_options options) {
  if (stages.empty()) throw input_error("a chain needs at least one matrix");
  const auto clock = std::make_shared<value_clock>();
  std::vector<operand<T, B>> operands;
  for (const auto& stage : stages) {
    const std::string name = "stage " + std::to_string(operands.size() + 1);
    const auto given = std::visit([](auto matrix) { return rows_of(matrix); }, stage.matrix);
    try {
      std::visit([&](auto matrix) { check_pattern(on, pattern_of(matrix)); }, stage.matrix);
    } catch (const input_error& fault) {
      throw input_error(name + ": " + fault.cause());
    }
    const auto same = std::ranges::find(operands, given, &operand<T, B>::given);
    operand<T, B> next{same != operands.end() ? same->matrix
                                              : std::make_shared<source_matrix<T, B>>(
                                                    on, given, [clock] { return clock->updates; }),
                       stage.transposed, options};
    if (!operands.empty() && next.columns() != operands.back().rows()) {
      throw input_error(name + " has " + std::to_string(next.columns()) +
                        " columns, but the stage before it has " +
                        std::to_string(operands.back().rows()) + " rows");
    }
    if (next.transposed) check_transposable(given, name);
    operands.push_back(std::move(next));
  }
  return {on, operands.back().rows(), operands.front().columns(), {{1, {{operands}}}}, {clock}};
}

void check_size(const char* vector, std::size_t size, index_t wanted, const char* dimension,
                int width = 1) {
  if (size == static_cast<std::size_t>(wanted) * width) return;
  throw input_error(std::string(vector) + " has " + std::to_string(size) +
                    " items, but the chain has " + std::to_string(wanted) + " " + dimension +
                    (width == 1 ? "" : " and the block " + std::to_string(width) + " vectors"));
}

template <scalar T, backend B>
void check_vectors(index_t rows, index_t columns, view<const T, B> x, view<const T, B> y,
                   view<const T, B> diagonal, int width) {
  if (width < 0) throw input_error("a block cannot have " + std::to_string(width) + " vectors");
  check_size("x", x.size(), columns, "columns", width);
  check_size("y", y.size(), rows, "rows", width);
  if (overlap(x, y) && x.data() != y.data()) {
    throw input_error("x and y overlap, but do not start together");
  }
  if (diagonal.empty()) return;
  if (rows != columns) {
    throw input_error("a diagonal needs a square chain, but this one has " + std::to_string(rows) +
                      " rows and " + std::to_string(columns) + " columns");
  }
  check_size("the diagonal", diagonal.size(), rows, "rows");
  if (overlap(diagonal, y)) throw input_error("the diagonal and y overlap");
}

}  // namespace
}  // namespace detail

template <scalar T, backend B>
chain<T, B>::chain(const B& on, const std::vector<chain_stage<T, B>>& stages, chain_options options)
    : chain(std::make_shared<detail::expression<T, B>>(detail::check_stages(on, stages, options))) {
  plan_->prepare();
  on.synchronize();
}

template <scalar T, backend B>
index_t chain<T, B>::rows() const noexcept {
  return plan_->what().rows;
}

template <scalar T, backend B>
index_t chain<T, B>::columns() const noexcept {
  return plan_->what().columns;
}

template <scalar T, backend B>
const std::vector<stage_plan>& chain<T, B>::stages() const {
  const detail::turn_guard turn(plan_->what().clocks);
  plan_->prepare();
  return plan_->summaries();
}

template <scalar T, backend B>
void chain<T, B>::apply_block(view<const T, B> x, view<T, B> y, int width,
                              const chain_terms<T, B>& terms) {
  using detail::as_numbers;
  detail::check_vectors<T, B>(rows(), columns(), x, y, terms.diagonal, width);
  if (width == 0) return;
  const detail::turn_guard turn(plan_->what().clocks);
  plan_->apply(as_numbers(x.data()),
               {.y = as_numbers(y.data()),
                .uses_alpha = terms.alpha != T{1},
                .uses_beta = terms.beta != T{0},
                .uses_diagonal = !terms.diagonal.empty(),
                .alpha = *as_numbers(&terms.alpha),
                .beta = *as_numbers(&terms.beta),
                .diagonal = as_numbers(terms.diagonal.data()),
                .x = as_numbers(x.data())},
               width);
}

template <scalar T, backend B>
bool chain<T, B>::update_values() {
  const auto& what = plan_->what();
  const detail::turn_guard turn(what.clocks);
  for (const auto& clock : what.clocks) ++clock->updates;
  plan_->update();
  what.on.synchronize();
  return !plan_->was_planned_anew();
}

#define SKERRY_INSTANTIATE(T, B) template class chain<T, B>;
SKERRY_FOR_EACH_SCALAR_AND_BACKEND

}  // namespace skerry
