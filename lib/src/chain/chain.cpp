// Plans a chain: checks it, picks each stage's layout, and sets aside the vectors between stages.
#include <skerry/chain.hpp>

#include "backend/scalar.hpp"
#include "chain/stage.hpp"
#include "matrix/pattern.hpp"

#include <array>
#include <functional>

namespace skerry {
namespace detail {
namespace {

template <scalar T, offset Offset>
stage_pointer<T> choose_layout(const cpu& on, csr_view<T, cpu, Offset> matrix,
                               chain_engine engine) {
  if (engine == chain_engine::cusparse) {
    throw backend_unavailable("the cuSPARSE engine needs the gpu back end");
  }
  return plan_balanced(on, matrix);
}

#if SKERRY_HAS_CUDA
template <scalar T, offset Offset>
stage_pointer<T> choose_layout(const gpu& on, csr_view<T, gpu, Offset> matrix,
                               chain_engine engine) {
  if (engine == chain_engine::cusparse)
    return plan_cusparse(on, matrix, cusparse_algorithm::fastest);
  if (auto lanes = plan_lanes(on, matrix)) return lanes;
  return plan_balanced(on, matrix);
}
#endif

void check_size(const char* vector, std::size_t size, index_t wanted, const char* dimension) {
  if (size == static_cast<std::size_t>(wanted)) return;
  throw input_error(std::string(vector) + " has " + std::to_string(size) +
                    " items, but the chain has " + std::to_string(wanted) + " " + dimension);
}

template <class T, backend B>
bool overlap(view<const T, B> a, view<const T, B> b) {
  const std::less<const T*> before;
  return !a.empty() && !b.empty() && before(a.data(), b.data() + b.size()) &&
         before(b.data(), a.data() + a.size());
}

}  // namespace
}  // namespace detail

template <scalar T, backend B>
struct chain<T, B>::plan {
  template <offset Offset>
  void append(const B& on, csr_view<T, B, Offset> matrix, chain_engine engine) {
    const std::string name = "stage " + std::to_string(stages.size() + 1);
    try {
      detail::check_pattern(on, detail::pattern_of(matrix));
    } catch (const input_error& fault) {
      throw input_error(name + ": " + fault.cause());
    }
    if (!stages.empty() && matrix.columns != summaries.back().rows) {
      throw input_error(name + " has " + std::to_string(matrix.columns) +
                        " columns, but the stage before it has " +
                        std::to_string(summaries.back().rows) + " rows");
    }
    stages.push_back(detail::choose_layout(on, matrix, engine));
    summaries.push_back(
        {matrix.rows, matrix.columns, std::ssize(matrix.values), stages.back()->layout()});
  }

  std::vector<detail::stage_pointer<T>> stages;
  std::vector<stage_plan> summaries;
  // Every stage i but the last writes to `between[i % 2]`.
  std::array<array<T, B>, 2> between;
};

template <scalar T, backend B>
chain<T, B>::chain(const B& on, const std::vector<chain_stage<T, B>>& stages, chain_options options)
    : plan_(std::make_unique<plan>()) {
  if (stages.empty()) throw input_error("a chain needs at least one matrix");
  for (const auto& stage : stages) {
    std::visit([&](auto matrix) { plan_->append(on, matrix, options.engine); }, stage.matrix);
  }
  std::array<index_t, 2> sizes{};
  for (std::size_t i = 0; i + 1 < stages.size(); ++i) {
    sizes[i % 2] = std::max(sizes[i % 2], plan_->summaries[i].rows);
  }
  plan_->between = {array<T, B>(on, sizes[0]), array<T, B>(on, sizes[1])};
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
void chain<T, B>::apply(view<const T, B> x, view<T, B> y) {
  detail::check_size("x", x.size(), columns(), "columns");
  detail::check_size("y", y.size(), rows(), "rows");
  if (detail::overlap<T, B>(x, y)) throw input_error("x and y overlap");
  const T* input = x.data();
  for (std::size_t i = 0; i < plan_->stages.size(); ++i) {
    T* output = i + 1 == plan_->stages.size() ? y.data() : plan_->between[i % 2].data();
    plan_->stages[i]->apply(input, output);
    input = output;
  }
}

#define SKERRY_INSTANTIATE_FOR_CPU(T) template class chain<T, cpu>;
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE_FOR_CPU)
#if SKERRY_HAS_CUDA
#define SKERRY_INSTANTIATE_FOR_GPU(T) template class chain<T, gpu>;
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE_FOR_GPU)
#endif

}  // namespace skerry
