#include <skerry/components.hpp>
#include <skerry/detail/edge_sink.hpp>

#include "backend/cpu_loops.hpp"
#include "components/unite_batch.hpp"
#include "streaming/growth_gate.hpp"

#include <algorithm>
#include <mutex>
#include <shared_mutex>
#include <vector>

namespace skerry::detail {
namespace {

class shared_sink final : public edge_sink<cpu> {
 public:
  explicit shared_sink(const cpu& host) : host_(host) {}

  void add(edge_list_view<cpu> piece) override {
    const std::shared_lock inside(gate_);
    while (std::ssize(parents_) < piece.vertices) gate_.rebuild([&] { make_room(piece.vertices); });
    for (vertex_t known = vertices_; known < piece.vertices;) {
      vertices_.compare_exchange_weak(known, piece.vertices);
    }
    unite_batch({parents_.data()}, piece.edges);
  }

  view<const vertex_t, cpu> labels() override {
    const forest<> trees{parents_.data()};
    for_each(host_, vertices_, [&](std::int64_t i) { trees.find(static_cast<vertex_t>(i)); });
    return view<const vertex_t, cpu>(parents_.data(), vertices_);
  }

 private:
  void make_room(vertex_t vertices) {
    const std::int64_t old_size = std::ssize(parents_);
    array<vertex_t, cpu> larger(host_,
                                std::clamp<std::int64_t>(2 * old_size, vertices, max_dimension));
    gate_.share(std::ssize(larger), [&](std::int64_t first, std::int64_t last) {
      for (std::int64_t i = first; i < last; ++i) {
        larger[i] = i < old_size ? parents_[i] : static_cast<vertex_t>(i);
      }
    });
    parents_ = std::move(larger);
  }

  cpu host_;
  growth_gate gate_;
  std::atomic<vertex_t> vertices_ = 0;
  // Those past `vertices_` are roots already, so a new vertex needs no write.
  array<vertex_t, cpu> parents_;
};

// Threads fill one host buffer while the other is being united.
template <backend B>
class batching_sink final : public edge_sink<B> {
 public:
  batching_sink(const B& on, std::size_t batch_edges)
      : on_(on), batch_edges_(batch_edges), forest_(on) {
    filling_.reserve(batch_edges);
    uniting_.reserve(batch_edges);
  }

  void add(edge_list_view<cpu> piece) override {
    std::unique_lock filling(filling_mutex_);
    while (!filling_.empty() && filling_.size() + piece.edges.size() > batch_edges_) {
      hand_over(filling);
      filling.lock();
    }
    filling_.insert(filling_.end(), piece.edges.begin(), piece.edges.end());
    vertices_ = std::max(vertices_, piece.vertices);
  }

  view<const vertex_t, B> labels() override {
    std::unique_lock filling(filling_mutex_);
    hand_over(filling);
    return forest_.labels();
  }

 private:
  // Unlocks `filling` as soon as the other threads have an empty buffer.
  void hand_over(std::unique_lock<std::mutex>& filling) {
    const std::scoped_lock uniting(uniting_mutex_);
    uniting_.swap(filling_);
    filling_.clear();
    const vertex_t vertices = vertices_;
    filling.unlock();

    const array<edge, B> edges = to_backend(on_, uniting_);
    forest_.grow(vertices);
    forest_.add(edges.borrow());
  }

  B on_;
  std::size_t batch_edges_;

  std::mutex filling_mutex_;
  std::vector<edge> filling_;
  vertex_t vertices_ = 0;

  std::mutex uniting_mutex_;
  std::vector<edge> uniting_;
  union_find<B> forest_;
};

}  // namespace

std::unique_ptr<edge_sink<cpu>> make_shared_sink(const cpu& host) {
  return std::make_unique<shared_sink>(host);
}

template <backend B>
std::unique_ptr<edge_sink<B>> make_batching_sink(const B& on, std::size_t batch_edges) {
  return std::make_unique<batching_sink<B>>(on, batch_edges);
}

template std::unique_ptr<edge_sink<cpu>> make_batching_sink(const cpu&, std::size_t);
#if SKERRY_HAS_CUDA
template std::unique_ptr<edge_sink<gpu>> make_batching_sink(const gpu&, std::size_t);
#endif

}  // namespace skerry::detail
