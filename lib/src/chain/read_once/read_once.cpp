// The `read-once` layout: contact problems, normal equations and Laplacians multiply by B^T and
// then by B, and between the two a group of B's columns needs nothing from any other.
#include "chain/read_once/read_once.hpp"

#include "chain/read_once/addend_sample.hpp"
#include "chain/read_once/scales.hpp"
#ifdef __CUDACC__
#include "chain/read_once/multiply_gpu.cuh"
#else
#include "chain/read_once/multiply_cpu.hpp"
#endif

namespace skerry::detail {
namespace {

// The columns of B that the rows of each group's tiles stand for.
struct group_table {
  const index_t* groups;
  const index_t* firsts;
  int height;

  // -1 in a narrow group's padding.
  [[nodiscard]] constexpr index_t column(std::int64_t item) const {
    const index_t group = groups[item / height];
    const auto row = static_cast<index_t>(item % height);
    return row < firsts[group + 1] - firsts[group] ? firsts[group] + row : -1;
  }
};

// A fixed body's scale is padding.
local_array<source_t> scale_sources(const this_backend& on, group_table table, std::int64_t items,
                                    row_pattern first) {
  return tabulate<source_t>(on, items, [=] SKERRY_PORTABLE(std::int64_t item) {
    const index_t column = table.column(item);
    return column < 0 || first.length(column) == 0 ? no_source : static_cast<source_t>(column);
  });
}

// For each item, its row of M: all of a block's width, or only the diagonal.
local_array<source_t> middle_sources(const this_backend& on, group_table table, std::int64_t items,
                                     row_pattern middle, int width) {
  return tabulate<source_t>(on, items * width, [=] SKERRY_PORTABLE(std::int64_t i) {
    const std::int64_t item = i / width;
    const index_t row = table.column(item);
    const index_t column = table.column(item - item % width + i % width);
    return static_cast<source_t>(row < 0 || column < 0 ? no_source
                                                       : find_entry(middle, row, column));
  });
}

bool is_diagonal(const this_backend& on, row_pattern matrix) {
  return !first_where(on, matrix.rows, [=] SKERRY_PORTABLE(std::int64_t row) {
    const std::int64_t length = matrix.length(row);
    return length > 1 || (length == 1 && matrix.indices[matrix.start(row)] != row);
  });
}

template <scalar T>
struct sandwich_plan {
  sandwich<T> stages;
  local_array<number<T>> found_scales;
  column_groups columns;
  addend_pattern addends;
  // Whether M stands in for the scales, being diagonal where none were found.
  bool middle_is_scales;
};

template <scalar T>
class read_once_stage final : public stage<T> {
 public:
  read_once_stage(const this_backend& on, sandwich_plan<T> plan)
      : on_(on),
        stages_(plan.stages),
        found_scales_(std::move(plan.found_scales)),
        tiles_(on, std::move(plan.addends.tiles), stages_.b.values),
        meeting_(
            zeros<number<T>>(on, std::size_t{meeting_places_per_row<number<T>>} * stages_.b.rows)),
        slots_(std::move(plan.addends.slots)),
        gathered_rows_(std::move(plan.addends.gathered_rows)),
        gathering_(std::move(plan.addends.gathering)),
        slot_values_(on, gathering_.indices.size()),
        one_(filled(on, 1, real_number<number<T>>(1))),
        gather_(plan_csr(on, sparse_rows<T>{gathering_.borrow(), slot_values_.data()})) {
    const int height = tiles_.shape().height;
    const group_table table{plan.addends.groups.data(), plan.columns.firsts.data(), height};
    const std::int64_t items = std::ssize(plan.addends.groups) * height;
    if (const auto& first = stages_.first) {
      scales_ = packed_values<number<T>, this_backend>(on, scale_sources(on, table, items, *first),
                                                       found_scales_.data());
    }
    if (const auto& middle = stages_.middle) {
      const int width = plan.middle_is_scales ? 1 : height;
      (plan.middle_is_scales ? scales_ : blocks_) = packed_values<number<T>, this_backend>(
          on, middle_sources(on, table, items, *middle, width), middle->values);
    }
  }

  void apply(const number<T>* x, const output<number<T>>& y) override {
    const sandwich_parts<number<T>> parts{scales_.data(),  blocks_.data(), stages_.b.rows,
                                          meeting_.data(), slots_.data(),  slot_values_.data()};
    multiply_sandwich(on_, tiles_, parts, x, y, [&](const output<number<T>>& sums) {
      gather_->apply(one_.data(), sums.for_rows(gathered_rows_.data()));
    });
  }

  bool refresh() override {
    const auto& first = stages_.first;
    if (first && !find_scales(on_, *first, stages_.b, found_scales_.data())) return false;
    tiles_.refresh(on_);
    scales_.refresh(on_);
    blocks_.refresh(on_);
    return true;
  }

  [[nodiscard]] std::string layout() const override { return "read-once-" + tiles_.shape().name(); }

 private:
  this_backend on_;
  sandwich<T> stages_;
  local_array<number<T>> found_scales_;
  tile_store<number<T>> tiles_;
  packed_values<number<T>, this_backend> scales_;
  packed_values<number<T>, this_backend> blocks_;
  local_array<number<T>> meeting_;

  // The slots are the values of a matrix with one column, so any CSR kernel sums them, times one.
  local_array<std::uint32_t> slots_;
  local_array<index_t> gathered_rows_;
  owned_pattern<this_backend> gathering_;
  local_array<number<T>> slot_values_;
  local_array<number<T>> one_;
  stage_pointer<T> gather_;
};

// What the stages would move apart, but for B itself.
template <scalar T>
std::int64_t other_bytes_apart(const sandwich<T>& stages) {
  constexpr std::int64_t value_bytes = sizeof(T);
  const auto& [b, first, middle] = stages;
  return (2 * value_bytes + sizeof(index_t)) * b.columns + csr_bytes(b.rows, 0, value_bytes) +
         (middle ? csr_bytes(b.columns, middle->entries, value_bytes) + 2 * value_bytes * b.columns
                 : 0);
}

struct read_once_costs {
  std::int64_t bytes;
  int launches;
  // About the least that the stages would move apart.
  std::int64_t bytes_apart;
};

template <scalar T>
read_once_costs count_costs(const sandwich_plan<T>& plan) {
  constexpr std::int64_t value_bytes = sizeof(T);
  const auto& [b, first, middle] = plan.stages;
  const addend_pattern& addends = plan.addends;
  const tile_tasks& dealt = addends.tiles.dealt;
  const tile_shape shape = addends.tiles.shape;
  const std::int64_t tile_bytes = shape.bytes(value_bytes);
  const std::int64_t items = std::ssize(addends.groups) * shape.height;
  const std::int64_t factors = (first ? 1 : 0) + (!middle                 ? 0
                                                  : plan.middle_is_scales ? 1
                                                                          : shape.height);
  const std::int64_t gathered = std::ssize(addends.gathered_rows);
  const std::int64_t slots = std::ssize(addends.gathering.indices);
  const std::int64_t vectors = 2 * value_bytes * b.rows;

  return {(dealt.tiles + std::ssize(dealt.pieces) * tiles_per_task) * tile_bytes +
              items * factors * value_bytes + vectors + 2 * value_bytes * (b.rows - gathered) +
              2 * csr_bytes(gathered, slots, value_bytes),
          1 + (dealt.pieces.empty() ? 0 : 2) + (gathered == 0 ? 0 : 1),
          2 * std::min(dealt.tiles * tile_bytes, csr_bytes(0, b.entries, value_bytes)) + vectors +
              other_bytes_apart(plan.stages)};
}

}  // namespace

template <scalar T, backend B>
read_once_offer<T> offer_read_once(const B& on, const sandwich<T>& stages,
                                   std::optional<std::int64_t> launch_bytes) {
  constexpr const char* too_costly = "summing its addends would cost more than that saves";
  const auto refusal = [](const char* reason) { return read_once_offer<T>{nullptr, reason}; };
  const auto& [b, first, middle] = stages;
  if (b.rows >= static_cast<index_t>(row_bits)) return refusal("B has too many rows");
  const int count = middle ? 3 : 2;
  const addend_sample sample(on, b);
  if (launch_bytes &&
      sample.least_excess(sizeof(T)) >= other_bytes_apart(stages) + (count - 1) * *launch_bytes) {
    return refusal(too_costly);
  }
  const auto rows = entry_rows<B>(on, b);
  if (!is_canonical<B>(on, b, rows)) return refusal("the rows of B are not sorted without repeats");

  local_array<number<T>> scales(on, first ? b.columns : 0);
  if (first && !find_scales(on, *first, b, scales.data())) {
    return refusal(
        "the first matrix is not a moderate diagonal times B^T to within 4 ulps in each entry");
  }
  if (middle && !is_canonical<B>(on, *middle, entry_rows<B>(on, *middle))) {
    return refusal("the rows of M are not sorted without repeats");
  }
  auto columns = group_columns(on, b, rows, middle ? &*middle : nullptr, sizeof(T));
  if (!columns) return refusal("M is not block-diagonal with blocks of up to 6 rows");

  addend_pattern addends = route_addends(on, b, rows, *columns, sizeof(T), most_meeting<number<T>>);
  const auto plan = std::make_shared<sandwich_plan<T>>(
      sandwich_plan<T>{stages, std::move(scales), std::move(*columns), std::move(addends),
                       middle && !first && is_diagonal(on, *middle)});
  const read_once_costs costs = count_costs(*plan);
  const std::int64_t scattering = sample.scattering_bytes(plan->columns.shape.height);
  if (launch_bytes &&
      costs.bytes + scattering + (costs.launches - count) * *launch_bytes >= costs.bytes_apart) {
    return refusal(too_costly);
  }
  return {[=] { return std::make_unique<read_once_stage<T>>(on, std::move(*plan)); },
          first ? "the first matrix is a diagonal times the transpose of the last"
                : "the first matrix is the transpose of the last",
          costs.bytes};
}

#define SKERRY_INSTANTIATE(T)                                                          \
  template read_once_offer<T> offer_read_once(const this_backend&, const sandwich<T>&, \
                                              std::optional<std::int64_t>);
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
