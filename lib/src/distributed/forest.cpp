// Rounds of shortcutting and of hooking onto grandparents, after FastSV (Zhang, Azad and Hu, 2020,
// arXiv 1910.05971). FastSV visits every edge and vertex in every round. Here an edge is used up by
// the hook that it makes, and a vertex rests once its parent is a root, so each round is a fraction
// of the one before.
//
// A parent is never above its child, and the forest and the waiting edges together always have the
// graph's components.
#include "distributed/forest.hpp"

#include <mutex>

namespace skerry::detail {
namespace {

// Calls `produce(first, last, items)` for ranges of `count`, and appends the items in any order.
template <class T, class Produce>
void append(const cpu& host, std::vector<T>& to, std::int64_t count, const Produce& produce) {
  std::mutex appending;
  for_each_range(host, count, items_per_task, [&](std::int64_t first, std::int64_t last) {
    std::vector<T> items;
    items.reserve(last - first);
    produce(first, last, items);
    const std::scoped_lock held(appending);
    to.insert(to.end(), items.begin(), items.end());
  });
}

// Gathers edges, less loops and most repeats.
class edge_filter {
 public:
  explicit edge_filter(std::vector<link>& kept) : kept_(kept) {}

  void add(address a, address b) {
    const link edge = link::between(a, b);
    if (a != b && std::exchange(seen_[edge.high * 3 + edge.low], edge) != edge)
      kept_.push_back(edge);
  }

 private:
  std::vector<link>& kept_;
  recent_items<link> seen_{{0, 0}};
};

}  // namespace

void distributed_forest::reserve(std::int64_t vertices) {
  if (vertices > std::ssize(parents_)) {
    array<address, cpu> larger(all_.host, std::max(vertices, 2 * vertices_));
    copy_bytes(all_.host, parents_.data(), larger.data(), vertices_ * sizeof(address));
    parents_ = std::move(larger);
  }
  // Left to itself it would grow at a different step on each rank, and all would wait each time.
  waiting_.reserve(parents_.size());
}

void distributed_forest::grow(std::int64_t vertices) {
  reserve(vertices);
  const int rank = all_.ranks.rank();
  for_each(all_.host, vertices - vertices_,
           [&](std::int64_t i) { parents_[vertices_ + i] = address_of(rank, vertices_ + i); });
  vertices_ = vertices;
}

void distributed_forest::add(std::span<const link> edges) {
  is_flat_ = false;
  rounds_ = std::max(rounds_, 1);
  hook(edges);
}

void distributed_forest::limit_waiting() {
  if (anywhere(std::ssize(waiting_) > std::max(vertices_, items_per_step(all_)))) settle();
}

std::span<const address> distributed_forest::roots() {
  if (!std::exchange(is_flat_, true)) {
    settle();
    for (start_climbing(); anywhere(!climbing_.empty()); ++rounds_) shortcut();
    climbing_ = std::vector<std::int32_t>();
  }
  return {parents_.data(), parents_.data() + vertices_};
}

void distributed_forest::settle() {
  if (!anywhere(!waiting_.empty())) return;
  is_settling_ = true;
  for (start_climbing(); anywhere(!waiting_.empty()); ++rounds_) {
    shortcut();
    contract();
    hook(std::exchange(waiting_, {}));
  }
  is_settling_ = false;
}

// The high end takes the low one for its parent, if that is lower than the one it has. Unless the
// high end was a root, the two candidates remain to be joined.
void distributed_forest::hook(std::span<const link> edges) {
  const int rank = all_.ranks.rank();
  in_steps(all_, std::ssize(edges), [&](std::int64_t start, std::int64_t length) {
    const requests step(all_, length, [&](std::int64_t i) { return edges[start + i].high; });
    array<address, cpu> offers(all_.host, length);
    append(all_.host, waiting_, length, [&](std::int64_t first, std::int64_t last, auto& left) {
      edge_filter filter(left);
      for (std::int64_t i = first; i < last; ++i) {
        const address low = offers[i] = edges[start + i].low;
        address& best = offers[step.speaker(i)];
        filter.add(std::exchange(best, std::min(best, low)), low);
      }
    });

    const auto offered = step.dealt().send([&](std::int64_t i) { return offers[i]; });
    const std::span asked = step.asked();
    append(all_.host, waiting_, std::ssize(asked),
           [&](std::int64_t first, std::int64_t last, auto& left) {
             edge_filter filter(left);
             step.visit_asked(parents_.data(), first, last, [&](std::int64_t i, address* parent) {
               const address former = relaxed_atomics::fetch_min(parent, offered[i]);
               if (former != address_of(rank, asked[i])) filter.add(former, offered[i]);
             });
           });
    if (is_settling_) climbing_.insert(climbing_.end(), asked.begin(), asked.end());
  });
}

// Moves the ends of each waiting edge to their parents.
void distributed_forest::contract() {
  const auto end_at = [&](std::int64_t i) -> address& {
    return i % 2 == 0 ? waiting_[i / 2].high : waiting_[i / 2].low;
  };
  fetch(all_, parents_.data(), 2 * std::ssize(waiting_), end_at,
        [&](std::int64_t i, address parent) { end_at(i) = parent; });
  std::size_t kept = 0;
  for (const auto [a, b] : waiting_) {
    waiting_[kept] = link::between(a, b);
    kept += a != b ? 1 : 0;
  }
  waiting_.resize(kept);
}

// Moves each climbing vertex up to its grandparent.
void distributed_forest::shortcut() {
  constexpr std::int32_t resting = -1;
  constexpr std::int64_t lookahead = 32;
  const std::int64_t count = std::ssize(climbing_);
  const auto parent_of = [&](std::int64_t i) {
    if (i + lookahead < count) __builtin_prefetch(&parents_[climbing_[i + lookahead]]);
    return parents_[climbing_[i]];
  };
  // A vertex may be listed twice.
  fetch(all_, parents_.data(), count, parent_of, [&](std::int64_t i, address grandparent) {
    address* const parent = &parents_[climbing_[i]];
    const bool moves = grandparent < relaxed_atomics::load(parent);
    relaxed_atomics::store(parent, grandparent);
    climbing_[i] = moves ? climbing_[i] : resting;
  });
  std::erase(climbing_, resting);
}

void distributed_forest::start_climbing() {
  const int rank = all_.ranks.rank();
  climbing_.clear();
  climbing_.reserve(vertices_);
  append(all_.host, climbing_, vertices_, [&](std::int64_t first, std::int64_t last, auto& found) {
    for (auto place = static_cast<std::int32_t>(first); place < last; ++place) {
      if (parents_[place] != address_of(rank, place)) found.push_back(place);
    }
  });
}

}  // namespace skerry::detail
