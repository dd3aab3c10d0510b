// Chooses layouts. A product takes as long as its bytes take to move, so the choice goes by bytes,
// which follow from the matrix. Timing would make it, and so the bits, vary from run to run.
#include "chain/algebra/source_matrix.hpp"
#include "chain/read_once/read_once.hpp"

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
      : on_(on), left_(matrix), all_rows_(matrix.rows), step_{on} {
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
    if (forced == chain_layout::row_dictionary) return offer_row_dictionary(on_, left_, all);
    if (forced == chain_layout::automatic || forced == chain_layout::read_once) return {};
    return offer_stream(on_, left_, forced);
  }

  offer<T, B> best_offer() const {
    // What the layouts save is indices, of which a matrix with mostly empty rows has few.
    if (is_small() || left_.entries < left_.rows / 2) return {};
    offer<T, B> best = offer_row_dictionary(on_, left_, row_coverage::where_it_pays);
    if (best.entries != 0) return best;
    std::int64_t most_saved = bytes_left() * least_saving_percent / 100;
    const auto consider = [&](offer<T, B> other) {
      const std::int64_t saved = csr_bytes(other.rows, other.entries, sizeof(T)) - other.cost() -
                                 (other.rows < left_.rows ? launch_bytes<B> : 0);
      if (saved <= most_saved) return;
      most_saved = saved;
      best = std::move(other);
    };
    consider(offer_offset_lists(on_, left_, row_coverage::where_it_pays));
    consider(offer_tiles(on_, left_, row_coverage::where_it_pays));
    offer<T, B> stream =
        offer_stream(on_, left_, chain_layout::automatic, bytes_left() - most_saved);
    // A stream's split rows are joined by a kernel of their own.
    stream.saved_reads -= launch_bytes<B>;
    consider(std::move(stream));
    return best;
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
std::optional<sandwich<T>> as_sandwich(std::span<const operand<T, B>> operands, std::size_t count) {
  if (operands.size() < count) return std::nullopt;
  const operand<T, B>& first = operands.front();
  const operand<T, B>& last = operands[count - 1];
  if (first.rows() != last.columns() || first.columns() != last.rows() ||
      first.given().entries == 0 || first.given().entries > last.given().entries ||
      last.given().entries > most_copied_entries) {
    return std::nullopt;
  }
  sandwich<T> result{last.as_applied(), std::nullopt, std::nullopt};
  if (first.given() != last.given() || first.transposed == last.transposed) {
    result.first = first.as_applied();
  }
  if (count == 3) result.middle = operands[1].as_applied();
  return result;
}

}  // namespace

template <scalar T, backend B>
shared_step<T, B> choose_read_once(const B& on, std::span<const operand<T, B>> operands) {
  const bool forced = operands.front().options.layout == chain_layout::read_once;
  shared_step<T, B> result;
  for (const int count : {3, 2}) {
    const auto stages = as_sandwich(operands, count);
    if (!stages) continue;
    const read_once_offer<T> offer =
        offer_read_once(on, *stages, forced ? std::nullopt : std::optional(launch_bytes<B>));
    if (offer.build) {
      result.planned =
          std::make_unique<step<T, B>>(step<T, B>{.on = on,
                                                  .stages = static_cast<std::size_t>(count),
                                                  .works_in_place = true,
                                                  .bytes = offer.bytes,
                                                  .reason = offer.reason});
      result.planned->parts.push_back({std::nullopt, {}, offer.build()});
      break;
    }
    if (result.refusal.empty()) result.refusal = "; not read once as B M B^T, for " + offer.reason;
  }
  return result;
}

template <scalar T, backend B>
step<T, B> choose_layout(const B& on, sparse_rows<T> matrix, chain_options options) {
  matrix_planner<T, B> planner(on, matrix);
  if (options.engine == chain_engine::csr)
    return std::move(planner).csr("the CSR engine was asked for");
  if (options.engine == chain_engine::cusparse) {
    if constexpr (std::same_as<B, cpu>) {
      throw backend_unavailable("the cuSPARSE engine needs the gpu back end");
    } else {
      return std::move(planner).plain(plan_cusparse(on, matrix), "cuSPARSE was asked for");
    }
  }
  return std::move(planner).in_parts(options.layout);
}

template <scalar T, backend B>
using operand_list = std::span<const operand<T, B>>;
#define SKERRY_INSTANTIATE(T, B)                                             \
  template shared_step<T, B> choose_read_once(const B&, operand_list<T, B>); \
  template step<T, B> choose_layout(const B&, sparse_rows<T>, chain_options);
SKERRY_FOR_EACH_SCALAR_AND_BACKEND

}  // namespace skerry::detail
