#include <skerry/distributed/chain.hpp>

#include "backend/scalar.hpp"
#include "distributed/host_of.hpp"
#include "distributed/stage.hpp"
#include "matrix/pattern.hpp"

#include <algorithm>
#include <deque>

namespace skerry {
namespace detail {
namespace {

// Collective. Sums the plans of all ranks, and takes the layout and the reason of the largest.
stage_plan whole_plan(const communicator& ranks, const stage_plan& near, const stage_plan& far,
                      index_t rows, index_t columns) {
  const stage_plan& larger = far.nonzeros > near.nonzeros ? far : near;
  const auto sizes = one_from_each(ranks, larger.nonzeros);
  const auto largest_rank = static_cast<int>(std::ranges::max_element(sizes) - sizes.begin());
  return {rows,
          columns,
          total(ranks, near.nonzeros + far.nonzeros),
          broadcast(ranks, largest_rank, larger.layout),
          total(ranks, near.bytes + (far.nonzeros > 0 ? far.bytes : 0)),
          broadcast(ranks, largest_rank, larger.reason)};
}

void check_size(const char* name, std::size_t size, index_t wanted, int rank) {
  if (std::cmp_equal(size, wanted)) return;
  throw input_error(std::string(name) + " has " + std::to_string(size) + " items on rank " +
                    std::to_string(rank) + ", which holds " + std::to_string(wanted));
}

}  // namespace
}  // namespace detail

namespace distributed {

template <scalar T, backend B>
struct chain<T, B>::plan {
  plan(const communicator& ranks, const B& target, const std::vector<chain_stage<T, cpu>>& blocks,
       index_t x_size, chain_options options)
      : all{ranks, detail::host_of(ranks, target)}, on(target), columns(x_size) {
    if (blocks.empty()) throw input_error("a chain needs a stage");
    if (detail::largest(ranks, std::ssize(blocks)) != std::ssize(blocks)) {
      throw input_error("the ranks differ on the number of stages");
    }
    detail::check_dimension(columns, "entries of x");
    auto layout = detail::block_layout::of_sizes(ranks, columns);
    for (const chain_stage<T, cpu>& block : blocks) {
      if (block.transposed) throw input_error("a block of rows cannot be applied transposed");
      if (!stages.empty()) between.emplace_back(on, rows);
      std::visit([&](const auto& csr) { layout = add_stage(csr, layout, options); }, block.matrix);
    }
    spread_alike = detail::largest(ranks, rows != columns ? 1 : 0) == 0;
  }

  // Returns how its result is spread.
  template <offset Offset>
  detail::block_layout add_stage(csr_view<T, cpu, Offset> block, const detail::block_layout& input,
                                 chain_options options) {
    if (block.columns != input.total()) {
      throw input_error("stage " + std::to_string(stages.size() + 1) + " has " +
                        std::to_string(block.columns) + " columns, but the ranks have " +
                        std::to_string(input.total()) + " entries of its vector");
    }
    const int rank = all.ranks.rank();
    const auto& stage = stages.emplace_back(
        all, on, detail::split(all.host, block, input.start(rank), input.size(rank)), input,
        options);
    rows = block.rows;
    auto output = detail::block_layout::of_sizes(all.ranks, rows);
    plans.push_back(detail::whole_plan(all.ranks, stage.near_plan(), stage.far_plan(),
                                       output.total(), input.total()));
    exchanged.push_back(detail::total(all.ranks, stage.far_plan().columns));
    return output;
  }

  void check(view<const T, B> x, view<const T, B> y, view<const T, B> diagonal) const {
    const int rank = all.ranks.rank();
    detail::check_size("x", x.size(), columns, rank);
    detail::check_size("y", y.size(), rows, rank);
    if (!diagonal.empty()) {
      if (!spread_alike) throw input_error("a diagonal needs x and y to be spread alike");
      detail::check_size("the diagonal", diagonal.size(), rows, rank);
    }
    if (detail::overlap(x, y) || detail::overlap(diagonal, y)) {
      throw input_error("y overlaps x or the diagonal");
    }
  }

  void apply(view<const T, B> x, view<T, B> y, const chain_terms<T, B>& terms) {
    view<const T, B> input = x;
    std::size_t k = 0;
    try {
      for (; k < between.size(); input = between[k++]) stages[k].apply(input, between[k], 1, 0);
    } catch (...) {
      while (++k < stages.size()) stages[k].pass();
      throw;
    }
    stages.back().apply(input, y, terms.alpha, terms.beta);
    detail::vector_steps<T, B>::add_diagonal(on, terms.alpha, terms.diagonal, x.data(), y.data());
  }

  detail::team all;
  B on;
  // This rank's.
  index_t columns;
  index_t rows = 0;
  bool spread_alike = false;
  std::deque<detail::distributed_stage<T, B>> stages;
  std::vector<array<T, B>> between;
  std::vector<stage_plan> plans;
  std::vector<std::int64_t> exchanged;
};

template <scalar T, backend B>
chain<T, B>::chain(const communicator& ranks, const B& on,
                   const std::vector<chain_stage<T, cpu>>& blocks, index_t own_columns,
                   chain_options options) {
  ranks.together([&] { plan_ = std::make_unique<plan>(ranks, on, blocks, own_columns, options); });
}

template <scalar T, backend B>
chain<T, B>::chain(chain&&) noexcept = default;
template <scalar T, backend B>
chain<T, B>& chain<T, B>::operator=(chain&&) noexcept = default;
template <scalar T, backend B>
chain<T, B>::~chain() = default;

template <scalar T, backend B>
index_t chain<T, B>::own_rows() const noexcept {
  return plan_->rows;
}

template <scalar T, backend B>
index_t chain<T, B>::own_columns() const noexcept {
  return plan_->columns;
}

template <scalar T, backend B>
const std::vector<stage_plan>& chain<T, B>::stages() const noexcept {
  return plan_->plans;
}

template <scalar T, backend B>
const std::vector<std::int64_t>& chain<T, B>::exchanged() const noexcept {
  return plan_->exchanged;
}

template <scalar T, backend B>
void chain<T, B>::apply(view<const T, B> x, view<T, B> y, const chain_terms<T, B>& terms) {
  const auto check = [&] { plan_->check(x, y, terms.diagonal); };
  plan_->all.ranks.together(std::ref(check));  // A copy would be allocated.
  plan_->apply(x, y, terms);
}

#if SKERRY_HAS_CUDA
#define SKERRY_INSTANTIATE(T)   \
  template class chain<T, cpu>; \
  template class chain<T, gpu>;
#else
#define SKERRY_INSTANTIATE(T) template class chain<T, cpu>;
#endif
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)

}  // namespace distributed
}  // namespace skerry
