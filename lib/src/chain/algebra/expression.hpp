// What a chain computes: a sum of scaled products, whose factors are matrices or further sums.
#pragma once

#include "chain/algebra/source_matrix.hpp"

#include <mutex>
#include <set>

namespace skerry::detail {

// One for the matrices of each chain that was constructed. Whatever is made from them shares plans
// and their scratch memory, and so takes turns.
struct value_clock {
  std::mutex turn;
  std::uint64_t updates = 0;
};

template <scalar T, backend B>
class expression;

// Some matrices, the first of which applies first; or else a square or summed expression.
template <scalar T, backend B>
struct factor {
  std::vector<operand<T, B>> matrices;
  std::shared_ptr<expression<T, B>> inner = nullptr;
  std::int64_t times = 1;
};

// With no factors it is the identity.
template <scalar T, backend B>
struct addend {
  T scale = 1;
  std::vector<factor<T, B>> factors;
};

template <scalar T, backend B>
struct formula {
  B on;
  index_t rows;
  index_t columns;
  std::vector<addend<T, B>> addends;
  std::set<std::shared_ptr<value_clock>> clocks;
};

// Holds the turn of each clock. They are always taken in one order, so none waits for ever.
class turn_guard {
 public:
  explicit turn_guard(const std::set<std::shared_ptr<value_clock>>& clocks) : clocks_(clocks) {
    for (const auto& clock : clocks_) clock->turn.lock();
  }
  turn_guard(const turn_guard&) = delete;
  turn_guard& operator=(const turn_guard&) = delete;
  ~turn_guard() {
    for (const auto& clock : clocks_) clock->turn.unlock();
  }

 private:
  const std::set<std::shared_ptr<value_clock>>& clocks_;
};

// A formula and its plan. The caller holds its turn.
template <scalar T, backend B>
class expression {
 public:
  // Throws `input_error` if it is nested too deeply for the stack.
  explicit expression(formula<T, B> what);

  [[nodiscard]] const formula<T, B>& what() const { return what_; }

  // Plans the product with one vector, or brings that plan up to date.
  void prepare();
  // Brings up to date all that has been planned.
  void update();
  // Whether the plan has been replaced since the last call.
  bool was_planned_anew() { return std::exchange(reported_plans_, plans()) != plans(); }
  [[nodiscard]] const std::vector<stage_plan>& summaries() const { return summaries_; }

  // x and y have `width` columns, and may be one array.
  void apply(const number<T>* x, output<number<T>> y, int width);

 private:
  // One vector to the next, `times` over: by a step, an inner expression, or one matrix of a block.
  struct hop {
    index_t rows;
    std::shared_ptr<shared_step<T, B>> step = nullptr;
    std::span<const operand<T, B>> matrices = {};
    expression* inner = nullptr;
    std::int64_t times = 1;
    // What is added to the step's reason.
    std::string remark = {};
  };
  // The hops of each addend.
  using route = std::vector<std::vector<hop>>;
  struct scratch {
    // Each hop but the last writes to these in turn.
    std::array<array<number<T>, B>, 2> between;
    array<number<T>, B> copy_of_x;
  };

  static hop inner_hop(const factor<T, B>& part) {
    return {.rows = part.inner->what_.rows, .inner = part.inner.get(), .times = part.times};
  }
  scratch& room_for(int width) { return rooms_[width == 1 ? 0 : 1]; }
  [[nodiscard]] std::uint64_t version() const;
  [[nodiscard]] std::uint64_t plans() const;
  bool refresh_steps();
  void choose_steps(bool only_csr);
  hop first_hop(std::span<const operand<T, B>> left, bool only_csr);
  void describe();
  void prepare_blocks();
  [[nodiscard]] bool works_in_place(const route& taken) const;
  void make_room(const route& taken, int width);
  void follow(const std::vector<hop>& hops, const number<T>* x, const output<number<T>>& y,
              int width);

  formula<T, B> what_;
  int depth_ = 0;
  route for_vectors_;
  route for_blocks_;
  std::optional<std::uint64_t> vectors_version_;
  std::optional<std::uint64_t> blocks_version_;
  std::uint64_t replans_ = 0;
  std::uint64_t reported_plans_ = 0;
  std::vector<stage_plan> summaries_;
  // Blocks have their own, which may grow, as a captured product with one vector keeps addresses.
  std::array<scratch, 2> rooms_;
};

}  // namespace skerry::detail
