// Chooses layouts. A product takes as long as its bytes take to move, so the choice goes by bytes,
// which follow from the matrix. Timing would make it, and so the bits, vary from run to run.
#include "chain/read_once/read_once.hpp"
#include "chain/step.hpp"

namespace skerry::detail {
namespace {

// What moves in the time that it takes to start a kernel, or to wake the host's threads.
template <backend B>
constexpr std::int64_t launch_bytes = std::same_as<B, cpu> ? 32 << 10 : 4 << 20;
// A copy must save this part of what CSR moves.
constexpr int least_saving_percent = 5;
constexpr std::size_t most_parts = 4;

template <scalar T, backend B>
class matrix_planner {
 public:
  matrix_planner(const B& on, sparse_rows<T> matrix)
      : on_(on), left_(matrix), all_rows_(matrix.rows) {
    step_.bytes = (std::int64_t{matrix.rows} + matrix.columns) * sizeof(T);
    step_.parts.emplace_back();
  }

  step<T, B> plain(stage_pointer<T> product, const std::string& reason) && {
    step_.parts.back().product = std::move(product);
    add_costs(bytes_left(), reason);
    return std::move(step_);
  }

  // Each part takes the rows that suit it, and what it leaves is planned as a matrix of its own.
  step<T, B> in_parts(chain_layout forced) && {
    if (left_.entries > most_copied_entries) return std::move(*this).csr("it is too large to copy");
    while (step_.parts.size() < most_parts) {
      offer<T, B> best = forced_offer(forced);
      const bool names_rows =
          forced != chain_layout::automatic && forced != chain_layout::read_once;
      if (best.entries == 0 && names_rows && step_.parts.size() == 1) {
        add_costs(0, "the layout that was asked for fits none of its rows");
      }
      if (best.entries == 0) best = best_offer();
      if (best.entries == 0) break;
      step_.parts.back().product = best.build();
      add_costs(best.bytes, share_of(best.rows) + " " + best.reason);
      if (best.rows == left_.rows) return std::move(step_);
      leave_the_rest(best.taken);
    }
    if (step_.parts.size() > 1) return std::move(*this).csr(share_of(left_.rows) + " stay in CSR");
    return std::move(*this).csr(is_small() ? "it is too small for its bytes to matter"
                                           : "no layout would move fewer bytes than CSR");
  }

  step<T, B> csr(const std::string& reason) && {
    return std::move(*this).plain(plan_csr(on_, left_), reason);
  }

 private:
  [[nodiscard]] std::int64_t bytes_left() const {
    return csr_bytes(left_.rows, left_.entries, sizeof(T));
  }
  [[nodiscard]] bool is_small() const { return bytes_left() < 2 * launch_bytes<B>; }

  offer<T, B> forced_offer(chain_layout forced) const {
    constexpr row_coverage all = row_coverage::wherever_it_can;
    if (forced == chain_layout::tiles) return offer_tiles(on_, left_, all);
    if (forced == chain_layout::offset_lists) return offer_offset_lists(on_, left_, all);
    if (forced == chain_layout::power_law) return offer_power_law(on_, left_, all);
    return {};
  }

  offer<T, B> best_offer() const {
    // What the layouts save is indices, of which a matrix with mostly empty rows has few.
    if (is_small() || left_.entries < left_.rows / 2) return {};
    offer<T, B> best;
    std::int64_t most_saved = bytes_left() * least_saving_percent / 100;
    for (const auto make_offer : {offer_offset_lists<T, B>, offer_tiles<T, B>}) {
      offer<T, B> other = make_offer(on_, left_, row_coverage::where_it_pays);
      const std::int64_t saved = csr_bytes(other.rows, other.entries, sizeof(T)) - other.bytes -
                                 (other.rows < left_.rows ? launch_bytes<B> : 0);
      if (saved <= most_saved) continue;
      most_saved = saved;
      best = std::move(other);
    }
    if (best.entries != 0) return best;
    return offer_power_law(on_, left_, row_coverage::where_it_pays);
  }

  void leave_the_rest(const array<std::uint8_t, B>& taken) {
    auto [pattern, rows] = rows_left<B>(on_, left_, taken, step_.parts.back().rows.data());
    derived_matrix<T, B> rest(on_, std::move(pattern), left_.values);
    left_ = rest.borrow();
    step_.parts.push_back({std::move(rest), std::move(rows), nullptr});
  }

  void add_costs(std::int64_t bytes, const std::string& reason) {
    step_.bytes += bytes;
    step_.reason += (step_.reason.empty() ? "" : "; ") + reason;
  }

  [[nodiscard]] std::string share_of(std::int64_t rows) const {
    return rows == all_rows_ ? "its rows" : std::to_string(rows) + " of its rows";
  }

  const B& on_;
  sparse_rows<T> left_;
  index_t all_rows_;
  step<T, B> step_;
};

// The first `count` operands as B M B^T, if their shapes and sizes allow that they are.
template <scalar T, backend B>
std::optional<sandwich<T>> as_sandwich(const B& on, std::span<operand<T, B>> operands,
                                       std::size_t count) {
  if (operands.size() < count) return std::nullopt;
  operand<T, B>& first = operands.front();
  operand<T, B>& last = operands[count - 1];
  if (first.rows() != last.columns() || first.columns() != last.rows() ||
      first.given.entries == 0 || first.given.entries > last.given.entries ||
      last.given.entries > most_copied_entries) {
    return std::nullopt;
  }
  sandwich<T> result{last.as_applied(on), std::nullopt, std::nullopt};
  if (first.given != last.given || first.transposed == last.transposed) {
    result.first = first.as_applied(on);
  }
  if (count == 3) result.middle = operands[1].as_applied(on);
  return result;
}

// Says why not in `refusal`, where the shapes suggested it.
template <scalar T, backend B>
std::optional<step<T, B>> read_once_step(const B& on, std::span<operand<T, B>> operands,
                                         bool forced, std::string& refusal) {
  for (const int count : {3, 2}) {
    const auto stages = as_sandwich(on, operands, count);
    if (!stages) continue;
    const read_once_offer<T> offer = offer_read_once(on, *stages);
    const bool pays = offer.bytes + (offer.launches - count) * launch_bytes<B> < offer.bytes_apart;
    if (offer.build && (forced || pays)) {
      step<T, B> result{.stages = static_cast<std::size_t>(count),
                        .works_in_place = true,
                        .bytes = offer.bytes,
                        .reason = offer.reason};
      result.parts.push_back({std::nullopt, {}, offer.build()});
      return result;
    }
    if (!refusal.empty()) continue;
    refusal = "; not read once as B M B^T, for " +
              (offer.build ? "summing its addends would cost more than that saves" : offer.reason);
  }
  return std::nullopt;
}

template <scalar T, backend B>
step<T, B> planned_step(const B& on, std::span<operand<T, B>> operands, chain_layout layout) {
  std::string refusal;
  if (layout == chain_layout::automatic || layout == chain_layout::read_once) {
    auto fused = read_once_step(on, operands, layout == chain_layout::read_once, refusal);
    if (fused) return std::move(*fused);
  }
  if (layout == chain_layout::read_once && refusal.empty())
    refusal = "; it begins no B M B^T to read once";
  auto result = matrix_planner<T, B>(on, operands.front().as_applied(on)).in_parts(layout);
  result.reason += refusal;
  return result;
}

}  // namespace

template <scalar T, backend B>
step<T, B> choose_step(const B& on, std::span<operand<T, B>> operands, chain_options options) {
  const auto planner = [&] { return matrix_planner<T, B>(on, operands.front().as_applied(on)); };
  if (options.engine == chain_engine::csr) return planner().csr("the CSR engine was asked for");
  if (options.engine == chain_engine::cusparse) {
    if constexpr (std::same_as<B, cpu>) {
      throw backend_unavailable("the cuSPARSE engine needs the gpu back end");
    } else {
      return planner().plain(plan_cusparse(on, operands.front().as_applied(on)),
                             "cuSPARSE was asked for");
    }
  }
  return planned_step(on, operands, options.layout);
}

template <scalar T, backend B>
using operand_list = std::span<operand<T, B>>;
#define SKERRY_INSTANTIATE(T, B) \
  template step<T, B> choose_step(const B&, operand_list<T, B>, chain_options);
#define SKERRY_INSTANTIATE_FOR_CPU(T) SKERRY_INSTANTIATE(T, cpu)
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE_FOR_CPU)
#if SKERRY_HAS_CUDA
#define SKERRY_INSTANTIATE_FOR_GPU(T) SKERRY_INSTANTIATE(T, gpu)
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE_FOR_GPU)
#endif

}  // namespace skerry::detail
