// Checks a chain, has it planned into steps, and runs those through the vectors between them.
#include <skerry/chain.hpp>

#include "chain/step.hpp"
#include "matrix/pattern.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <set>

namespace skerry {
namespace detail {
namespace {

template <scalar T, backend B>
std::vector<operand<T, B>> check_stages(const B& on, const std::vector<chain_stage<T, B>>& stages) {
  if (stages.empty()) throw input_error("a chain needs at least one matrix");
  std::vector<operand<T, B>> operands;
  for (const auto& stage : stages) {
    const std::string name = "stage " + std::to_string(operands.size() + 1);
    try {
      std::visit([&](auto matrix) { check_pattern(on, pattern_of(matrix)); }, stage.matrix);
    } catch (const input_error& fault) {
      throw input_error(name + ": " + fault.cause());
    }
    operand<T, B> next{std::visit([](auto matrix) { return rows_of(matrix); }, stage.matrix),
                       stage.transposed};
    if (!operands.empty() && next.columns() != operands.back().rows()) {
      throw input_error(name + " has " + std::to_string(next.columns()) +
                        " columns, but the stage before it has " +
                        std::to_string(operands.back().rows()) + " rows");
    }
    if (next.transposed && next.given.entries > most_copied_entries) {
      throw input_error(name + " has more than the " + std::to_string(most_copied_entries) +
                        " entries that a transposed stage may; give it the result of `transpose`");
    }
    operands.push_back(std::move(next));
  }
  return operands;
}

void check_size(const char* vector, std::size_t size, index_t wanted, const char* dimension) {
  if (size == static_cast<std::size_t>(wanted)) return;
  throw input_error(std::string(vector) + " has " + std::to_string(size) +
                    " items, but the chain has " + std::to_string(wanted) + " " + dimension);
}

template <scalar T, backend B>
void check_vectors(index_t rows, index_t columns, view<const T, B> x, view<const T, B> y,
                   view<const T, B> diagonal) {
  check_size("x", x.size(), columns, "columns");
  check_size("y", y.size(), rows, "rows");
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
struct chain<T, B>::plan {
  using step_pointer = std::shared_ptr<detail::step<T, B>>;

  // The copies that layouts make are optional, so they give way when memory is short. If this
  // throws, there are no steps.
  void choose_steps() {
    try {
      choose_steps_with(options);
    } catch (const out_of_memory&) {
      if (options.engine != chain_engine::automatic) throw;
      choose_steps_with({.engine = chain_engine::csr});
      for (stage_plan& each : summaries) each.reason = "there is no memory for another layout";
    }
  }

  void choose_steps_with(chain_options wanted) {
    steps.clear();
    between = {};
    std::vector<step_pointer> chosen;
    std::vector<stage_plan> described;
    std::array<index_t, 2> sizes{};
    while (described.size() < operands.size()) {
      const auto left = std::span(operands).subspan(described.size());
      if (!chosen.empty()) {
        index_t& size = sizes[(chosen.size() - 1) % 2];
        size = std::max(size, left.front().columns());
      }
      step_pointer step = repeated_step(chosen, left);
      if (!step)
        step = std::make_shared<detail::step<T, B>>(detail::choose_step<T, B>(on, left, wanted));
      for (std::size_t i = 0; i < step->stages; ++i) {
        described.push_back({left[i].rows(), left[i].columns(), left[i].given.entries,
                             step->layout(), i == 0 ? step->bytes : 0,
                             i == 0 ? step->reason : "it runs as one with the stage before"});
      }
      chosen.push_back(std::move(step));
    }
    if (chosen.size() == 1 && !chosen.front()->works_in_place)
      sizes[0] = operands.front().columns();
    between = {array<T, B>(on, sizes[0]), array<T, B>(on, sizes[1])};
    steps = std::move(chosen);
    summaries = std::move(described);
  }

  // An earlier step with the stages that `left` begins with, so that a power of a matrix keeps one
  // copy of it.
  step_pointer repeated_step(const std::vector<step_pointer>& earlier,
                             std::span<const detail::operand<T, B>> left) const {
    auto first = operands.begin();
    for (const step_pointer& step : earlier) {
      const auto last = first + step->stages;
      if (step->stages <= left.size() &&
          std::equal(first, last, left.begin(), std::mem_fn(&detail::operand<T, B>::same_as))) {
        return step;
      }
      first = last;
    }
    return nullptr;
  }

  B on;
  chain_options options;
  std::vector<detail::operand<T, B>> operands;
  std::vector<step_pointer> steps = {};
  std::vector<stage_plan> summaries = {};
  // Every step i but the last writes to `between[i % 2]`. A single step has the first for a copy of
  // an x that is also y.
  std::array<array<T, B>, 2> between = {};
};

template <scalar T, backend B>
chain<T, B>::chain(const B& on, const std::vector<chain_stage<T, B>>& stages, chain_options options)
    : plan_(std::make_unique<plan>(plan{on, options, detail::check_stages(on, stages)})) {
  plan_->choose_steps();
  on.synchronize();
}

template <scalar T, backend B>
chain<T, B>::chain(chain&&) noexcept = default;
template <scalar T, backend B>
chain<T, B>& chain<T, B>::operator=(chain&&) noexcept = default;
template <scalar T, backend B>
chain<T, B>::~chain() = default;

template <scalar T, backend B>
index_t chain<T, B>::rows() const noexcept {
  return plan_->summaries.back().rows;
}

template <scalar T, backend B>
index_t chain<T, B>::columns() const noexcept {
  return plan_->summaries.front().columns;
}

template <scalar T, backend B>
const std::vector<stage_plan>& chain<T, B>::stages() const noexcept {
  return plan_->summaries;
}

template <scalar T, backend B>
void chain<T, B>::apply(view<const T, B> x, view<T, B> y, const chain_terms<T, B>& terms) {
  using detail::as_numbers;
  detail::check_vectors<T, B>(rows(), columns(), x, y, terms.diagonal);
  auto& [on, options, operands, steps, summaries, between] = *plan_;
  if (steps.empty()) throw error("the chain has no plan, as `update_values` failed");
  const T* input = x.data();
  if (x.data() == y.data() && steps.size() == 1 && !steps.front()->works_in_place) {
    detail::copy_bytes(on, input, between[0].data(), x.size() * sizeof(T));
    input = between[0].data();
  }
  for (std::size_t i = 0; i + 1 < steps.size(); ++i) {
    steps[i]->apply(as_numbers(input), {.y = as_numbers(between[i % 2].data())});
    input = between[i % 2].data();
  }
  steps.back()->apply(as_numbers(input), {.y = as_numbers(y.data()),
                                          .uses_alpha = terms.alpha != T{1},
                                          .uses_beta = terms.beta != T{0},
                                          .uses_diagonal = !terms.diagonal.empty(),
                                          .alpha = *as_numbers(&terms.alpha),
                                          .beta = *as_numbers(&terms.beta),
                                          .diagonal = as_numbers(terms.diagonal.data()),
                                          .x = as_numbers(x.data())});
}

template <scalar T, backend B>
bool chain<T, B>::update_values() {
  const B& on = plan_->on;
  for (auto& operand : plan_->operands) {
    if (operand.transpose) operand.transpose->refresh(on);
  }
  std::set<const void*> refreshed;
  const bool kept = !plan_->steps.empty() && std::ranges::all_of(plan_->steps, [&](auto& step) {
    return !refreshed.insert(step.get()).second || step->refresh(on);
  });
  if (!kept) plan_->choose_steps();
  on.synchronize();
  return kept;
}

#define SKERRY_INSTANTIATE_FOR_CPU(T) template class chain<T, cpu>;
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE_FOR_CPU)
#if SKERRY_HAS_CUDA
#define SKERRY_INSTANTIATE_FOR_GPU(T) template class chain<T, gpu>;
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE_FOR_GPU)
#endif

}  // namespace skerry
