// Has an expression planned into steps, and runs those through the vectors between them.
#include "chain/algebra/expression.hpp"

#include <algorithm>

namespace skerry::detail {
namespace {

template <scalar T, backend B>
std::uint64_t update_all(std::span<const operand<T, B>> matrices) {
  std::uint64_t version = 0;
  for (const auto& each : matrices) version += each.matrix->update();
  return version;
}

// Brings a step up to date, unless the values of its stages no longer suit it.
template <scalar T, backend B>
bool holds_now(shared_step<T, B>& shared, std::span<const operand<T, B>> matrices) {
  if (!shared.planned || shared.is_stale) return !shared.is_stale;
  const std::uint64_t version = update_all(matrices.first(shared.planned->stages));
  if (version != shared.version) shared.is_stale = !shared.planned->refresh();
  shared.version = version;
  return !shared.is_stale;
}

// The step that any chain has for these stages and options, or else a new one from `choose`.
template <scalar T, backend B, class Choose>
std::shared_ptr<shared_step<T, B>> share_step(std::span<const operand<T, B>> matrices,
                                              chain_options options, const Choose& choose) {
  step_key key{options.engine, options.layout, {}};
  for (const auto& each : matrices) {
    std::get<2>(key).emplace_back(each.matrix->serial(), each.transposed);
  }
  auto& steps = matrices.front().matrix->steps();
  std::erase_if(steps, [](const auto& each) {
    return each.second && std::ranges::any_of(each.second->matrices, &std::weak_ptr<void>::expired);
  });
  auto& kept = steps[key];
  if (kept && holds_now(*kept, matrices)) return kept;
  kept = nullptr;
  update_all(matrices);
  auto chosen = std::make_shared<shared_step<T, B>>(choose());
  if (chosen->planned) chosen->version = update_all(matrices.first(chosen->planned->stages));
  for (const auto& each : matrices) chosen->matrices.emplace_back(each.matrix);
  return kept = std::move(chosen);
}

template <class Number, backend B>
void grow(const B& on, array<Number, B>& room, std::int64_t size) {
  if (std::ssize(room) >= size) return;
  room = {};
  room = {on, static_cast<std::size_t>(size)};
}

}  // namespace

template <scalar T, backend B>
expression<T, B>::expression(formula<T, B> what) : what_(std::move(what)) {
  constexpr int most_depth = 500;
  for (const auto& each : what_.addends) {
    for (const auto& part : each.factors)
      depth_ = std::max(depth_, part.inner ? part.inner->depth_ + 1 : 0);
  }
  if (depth_ > most_depth) {
    throw input_error("sums, scales and powers of chains can be nested " +
                      std::to_string(most_depth) + " deep at most");
  }
}

template <scalar T, backend B>
std::uint64_t expression<T, B>::version() const {
  std::uint64_t sum = 0;
  for (const auto& clock : what_.clocks) sum += clock->updates;
  return sum;
}

template <scalar T, backend B>
std::uint64_t expression<T, B>::plans() const {
  std::uint64_t sum = replans_;
  for (const auto& each : what_.addends) {
    for (const auto& part : each.factors) sum += part.inner ? part.inner->plans() : 0;
  }
  return sum;
}

template <scalar T, backend B>
void expression<T, B>::prepare() {
  if (vectors_version_ == version()) return;
  if (!refresh_steps()) {
    replans_ += for_vectors_.empty() ? 0 : 1;
    // The copies that layouts make are optional, so they give way when memory is short.
    try {
      choose_steps(false);
    } catch (const out_of_memory&) {
      choose_steps(true);
    }
  }
  describe();
  vectors_version_ = version();
}

template <scalar T, backend B>
void expression<T, B>::update() {
  if (vectors_version_) prepare();
  if (blocks_version_) prepare_blocks();
}

template <scalar T, backend B>
bool expression<T, B>::refresh_steps() {
  for (const auto& hops : for_vectors_) {
    for (const hop& each : hops) {
      if (each.inner != nullptr) each.inner->prepare();
      if (each.step && !holds_now(*each.step, each.matrices)) return false;
    }
  }
  return !for_vectors_.empty();
}

// If this throws, there is no plan.
template <scalar T, backend B>
void expression<T, B>::choose_steps(bool only_csr) {
  for_vectors_.clear();
  for (const auto& each : what_.addends) {
    for (const auto& part : each.factors) {
      for (const auto& matrix : part.matrices) {
        if (only_csr) matrix.matrix->steps().clear();
      }
    }
  }
  route chosen;
  for (const auto& each : what_.addends) {
    std::vector<hop>& hops = chosen.emplace_back();
    for (const auto& part : each.factors) {
      if (part.inner) {
        part.inner->prepare();
        hops.push_back(inner_hop(part));
      }
      for (std::span left = part.matrices; !left.empty();) {
        hop next = first_hop(left, only_csr);
        left = left.subspan(next.matrices.size());
        hops.push_back(std::move(next));
      }
    }
  }
  make_room(chosen, 1);
  for_vectors_ = std::move(chosen);
}

template <scalar T, backend B>
auto expression<T, B>::first_hop(std::span<const operand<T, B>> left, bool only_csr) -> hop {
  constexpr std::size_t most_stages = 3;
  chain_options options = left.front().options;
  const bool is_short = only_csr && options.engine == chain_engine::automatic;
  if (is_short) options = {.engine = chain_engine::csr};
  hop result{.rows = left.front().rows(), .matrices = left.first(1)};
  const bool asks_once = options.layout == chain_layout::read_once;
  if (options.engine == chain_engine::automatic &&
      (asks_once || options.layout == chain_layout::automatic)) {
    if (left.size() > 1) {
      const auto stages = left.first(std::min(left.size(), most_stages));
      auto once = share_step(stages, options, [&] { return choose_read_once(what_.on, stages); });
      if (once->planned) {
        const auto taken = left.first(once->planned->stages);
        return {.rows = taken.back().rows(), .step = std::move(once), .matrices = taken};
      }
      result.remark = once->refusal;
    }
    if (asks_once && result.remark.empty()) result.remark = "; it begins no B M B^T to read once";
  }
  result.step = share_step(result.matrices, options, [&] {
    shared_step<T, B> chosen{
        std::make_unique<step<T, B>>(choose_layout(what_.on, left.front().as_applied(), options)),
        {}};
    if (is_short) chosen.planned->reason = "there is no memory for another layout";
    return chosen;
  });
  return result;
}

template <scalar T, backend B>
void expression<T, B>::describe() {
  summaries_.clear();
  for (const auto& hops : for_vectors_) {
    for (const hop& each : hops) {
      if (each.inner != nullptr) {
        for (const stage_plan& stage : each.inner->summaries_) {
          summaries_.emplace_back(stage).bytes *= each.times;
        }
      }
      for (const auto& matrix : each.matrices) {
        const step<T, B>& own = *each.step->planned;
        const bool is_first = &matrix == &each.matrices.front();
        summaries_.push_back(
            {matrix.rows(), matrix.columns(), matrix.given().entries, own.layout(),
             is_first ? own.bytes : 0,
             is_first ? own.reason + each.remark : "it runs as one with the stage before"});
      }
    }
  }
}

template <scalar T, backend B>
void expression<T, B>::prepare_blocks() {
  if (blocks_version_ == version()) return;
  for_blocks_.clear();
  for (const auto& each : what_.addends) {
    std::vector<hop>& hops = for_blocks_.emplace_back();
    for (const auto& part : each.factors) {
      if (part.inner) {
        part.inner->prepare_blocks();
        hops.push_back(inner_hop(part));
      }
      for (const auto& matrix : part.matrices) {
        matrix.matrix->update();
        hops.push_back({.rows = matrix.rows(), .matrices = {&matrix, 1}});
      }
    }
  }
  blocks_version_ = version();
}

// It does if all of x is read before any of y is written.
template <scalar T, backend B>
bool expression<T, B>::works_in_place(const route& taken) const {
  if (taken.size() != 1 || taken.front().empty() || what_.addends.front().scale != T{1})
    return false;
  const hop& first = taken.front().front();
  return taken.front().size() > 1 || first.times > 1 ||
         (first.step && first.step->planned->works_in_place);
}

// A product with one vector must not allocate, so it has room for a copy of x from the start.
template <scalar T, backend B>
void expression<T, B>::make_room(const route& taken, int width) {
  for (const auto& hops : taken) {
    std::int64_t done = 0;
    for (const hop& each : hops) {
      const std::int64_t results = each.times - (&each == &hops.back() ? 1 : 0);
      for (std::int64_t i = 0; i < std::min<std::int64_t>(results, 2); ++i) {
        grow(what_.on, room_for(width).between[(done + i) % 2], std::int64_t{each.rows} * width);
      }
      done += each.times;
    }
  }
  if (width == 1 && !works_in_place(taken))
    grow(what_.on, room_for(width).copy_of_x, what_.columns);
}

template <scalar T, backend B>
void expression<T, B>::follow(const std::vector<hop>& hops, const number<T>* x,
                              const output<number<T>>& y, int width) {
  if (hops.empty()) return store_block(what_.on, x, y, what_.rows, width);
  std::size_t done = 0;
  for (const hop& each : hops) {
    for (std::int64_t i = 1; i <= each.times; ++i, ++done) {
      const bool is_last = &each == &hops.back() && i == each.times;
      const output<number<T>> to =
          is_last ? y : output<number<T>>{.y = room_for(width).between[done % 2].data()};
      if (each.inner != nullptr) {
        each.inner->apply(x, to, width);
      } else if (each.step) {
        each.step->planned->apply(x, to);
      } else {
        const operand<T, B>& only = each.matrices.front();
        only.matrix->for_blocks(only.transposed).apply(x, to, width);
      }
      x = to.y;
    }
  }
}

template <scalar T, backend B>
void expression<T, B>::apply(const number<T>* x, output<number<T>> y, int width) {
  if (width == 1) {
    prepare();
  } else {
    prepare_blocks();
    make_room(for_blocks_, width);
  }
  const route& taken = width == 1 ? for_vectors_ : for_blocks_;
  if (x == y.y && !works_in_place(taken)) {
    const std::int64_t size = std::int64_t{what_.columns} * width;
    grow(what_.on, room_for(width).copy_of_x, size);
    copy_bytes(what_.on, x, room_for(width).copy_of_x.data(), size * sizeof(T));
    x = room_for(width).copy_of_x.data();
  }
  // The diagonal's term is not scaled with the first addend.
  if (y.uses_diagonal && what_.addends.front().scale != T{1}) {
    store_block<number<T>>(what_.on, nullptr, y, what_.rows, width);
    y = y.adding();
  }
  for (std::size_t i = 0; i < taken.size(); ++i, y = y.adding()) {
    const T scale = what_.addends[i].scale;
    follow(taken[i], x, scale == T{1} ? y : y.times(*as_numbers(&scale)), width);
  }
}

#define SKERRY_INSTANTIATE(T, B) template class expression<T, B>;
SKERRY_FOR_EACH_SCALAR_AND_BACKEND

}  // namespace skerry::detail
