// Ids in a table on the host. Each thread maps its own batch and unites it, in one shared forest.
#include <skerry/detail/id_graph.hpp>

#include "backend/cpu_loops.hpp"
#include "components/unite_batch.hpp"
#include "streaming/growth_gate.hpp"
#include "streaming/id_inventory.hpp"

#include <algorithm>
#include <shared_mutex>
#include <vector>

namespace skerry::detail {
namespace {

class shared_forest {
 public:
  explicit shared_forest(const cpu& host) : host_(host) {}

  // Grows to `piece.vertices`, and joins the ends of each edge. Threads may call it at once.
  void add(edge_list_view<cpu> piece) {
    const std::shared_lock inside(gate_);
    while (std::ssize(parents_) < piece.vertices) gate_.rebuild([&] { make_room(piece.vertices); });
    for (vertex_t known = vertices_; known < piece.vertices;) {
      vertices_.compare_exchange_weak(known, piece.vertices);
    }
    flat_ = false;
    unite_batch({parents_.data()}, piece.edges);
  }

  view<const vertex_t, cpu> labels() {
    if (!flat_.exchange(true)) flatten();
    return view<const vertex_t, cpu>(parents_.data(), vertices_);
  }

 private:
  void flatten() {
    const forest<> trees{parents_.data()};
    const vertex_t count = vertices_;
    for_each(host_, count, [=](std::int64_t i) {
      constexpr std::int64_t lookahead = 32;
      if (i + lookahead < count) {
        __builtin_prefetch(trees.parents + trees.parent(static_cast<vertex_t>(i + lookahead)));
      }
      trees.find(static_cast<vertex_t>(i));
    });
  }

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
  // Whether every parent is a root.
  std::atomic<bool> flat_ = true;
  // Those past `vertices_` are roots already, so a new vertex needs no write.
  array<vertex_t, cpu> parents_;
};

class cpu_id_graph final : public id_graph {
 public:
  cpu_id_graph(const cpu& host, id_graph_options options)
      : host_(host),
        on_edges_(std::move(options.on_edges)),
        table_(host, options.limit),
        forest_(host) {}

  void add(const id_batch& batch) override {
    table_.map(batch, [&](edge_list_view<cpu> piece) {
      forest_.add(piece);
      if (on_edges_) on_edges_(piece);
    });
  }

  void declare(const declared_ids& ids) override { table_.declare(ids); }

  std::vector<size_count> sizes() override {
    return table_.sizes(size_distribution(host_, forest_.labels()));
  }

  std::vector<vertex_t> labels_of_numbers() override { return to_host(host_, forest_.labels()); }

  id_labels labels(table_fate fate) override { return {table_.inventory(fate), forest_.labels()}; }

 private:
  cpu host_;
  std::function<void(edge_list_view<cpu>)> on_edges_;
  vertex_table table_;
  shared_forest forest_;
};

}  // namespace

std::unique_ptr<id_graph> make_id_graph(const cpu& host, id_graph_options options) {
  return std::make_unique<cpu_id_graph>(host, std::move(options));
}

}  // namespace skerry::detail
