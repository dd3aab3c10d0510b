// Ids in a table on the host. Each thread maps its own batch and unites it, in a shared forest.
#include <skerry/detail/id_graph.hpp>

#include "backend/cpu_loops.hpp"
#include "components/unite_batch.hpp"
#include "streaming/growth_gate.hpp"
#include "streaming/id_inventory.hpp"
#include "streaming/merge_tree.hpp"
#include "streaming/thresholds.hpp"

#include <algorithm>
#include <shared_mutex>
#include <vector>

namespace skerry::detail {
namespace {

// A word for each vertex, in an array that grows while threads use it. The words past the last
// vertex are set already, so a new vertex needs no write.
template <class Word, Word (*Alone)(vertex_t)>
class shared_words {
 public:
  explicit shared_words(const cpu& host) : host_(host) {}

  // Grows to `vertices`, and calls `use` with the words. Threads may call it at once.
  void with_room_for(vertex_t vertices, const auto& use) {
    const std::shared_lock inside(gate_);
    while (std::ssize(words_) < vertices) gate_.rebuild([&] { grow(vertices); });
    for (vertex_t known = vertices_; known < vertices;) {
      vertices_.compare_exchange_weak(known, vertices);
    }
    use(words_.data());
  }

  view<Word, cpu> in_use() { return words_.borrow().subview(0, vertices_); }

 private:
  void grow(vertex_t vertices) {
    const std::int64_t old_size = std::ssize(words_);
    array<Word, cpu> larger(host_, std::clamp<std::int64_t>(2 * old_size, vertices, max_dimension));
    gate_.share(std::ssize(larger), [&](std::int64_t first, std::int64_t last) {
      for (std::int64_t i = first; i < last; ++i) {
        larger[i] = i < old_size ? words_[i] : Alone(static_cast<vertex_t>(i));
      }
    });
    words_ = std::move(larger);
  }

  cpu host_;
  growth_gate gate_;
  std::atomic<vertex_t> vertices_ = 0;
  array<Word, cpu> words_;
};

constexpr std::int64_t lookahead = 32;

// The components at one threshold or none.
class shared_forest {
 public:
  shared_forest(const cpu& host, const threshold_levels& levels)
      : host_(host), thresholds_(levels.rising()), parents_(host) {}

  // Threads may call it at once.
  void add(const numbered_edges& piece) {
    std::vector<edge> passing;
    const bool filters = !thresholds_.empty() && !piece.weights.empty();
    for (std::size_t i = 0; filters && i < piece.weights.size(); ++i) {
      if (piece.weights[i] >= thresholds_.front()) passing.push_back(piece.graph.edges[i]);
    }
    parents_.with_room_for(piece.graph.vertices, [&](vertex_t* parents) {
      if (!piece.graph.edges.empty()) is_flat_ = false;
      unite_batch({parents}, filters ? view<const edge, cpu>(passing) : piece.graph.edges);
    });
  }

  view<const vertex_t, cpu> labels(int /*level*/) {
    const view<vertex_t, cpu> parents = parents_.in_use();
    if (is_flat_.exchange(true)) return parents;
    const forest<> trees{parents.data()};
    const std::int64_t count = std::ssize(parents);
    for_each(host_, count, [=](std::int64_t i) {
      if (i + lookahead < count) {
        __builtin_prefetch(trees.parents + trees.parent(static_cast<vertex_t>(i + lookahead)));
      }
      trees.find(static_cast<vertex_t>(i));
    });
    return parents;
  }

 private:
  static vertex_t own_parent(vertex_t vertex) { return vertex; }

  cpu host_;
  const std::vector<double>& thresholds_;
  shared_words<vertex_t, own_parent> parents_;
  // Whether every parent is a root.
  std::atomic<bool> is_flat_ = true;
};

// The components at several thresholds.
class shared_merge_tree {
 public:
  shared_merge_tree(const cpu& host, const threshold_levels& levels)
      : host_(host), levels_(levels), links_(host) {}

  // Threads may call it at once.
  void add(const numbered_edges& piece) {
    links_.with_room_for(piece.graph.vertices, [&](tree_link* links) {
      const view<const edge, cpu> edges = piece.graph.edges;
      const merge_tree<> tree{links};
      // The branches of a walk cannot be predicted, and most ends of a dense graph meet within a
      // few steps. So a run of edges takes those steps together, and sheds those that meet.
      struct walk {
        edge ends;
        int level;
        int index;
      };
      constexpr int steps = 3;
      std::array<walk, 256> apart{};
      for (std::size_t first = 0; first < edges.size(); first += apart.size()) {
        std::size_t count = 0;
        for (std::size_t i = first; i < std::min(edges.size(), first + apart.size()); ++i) {
          __builtin_prefetch(links + edges[i].source);
          __builtin_prefetch(links + edges[i].target);
          apart[count] = {
              edges[i], piece.weights.empty() ? levels_.top() : levels_.of_weight(piece.weights[i]),
              static_cast<int>(i - first)};
          count += apart[count].level > 0 ? 1 : 0;
        }
        for (int step = 0; step < steps; ++step) {
          for (walk each : std::span(apart).first(std::exchange(count, 0))) {
            each.ends = {tree.parent(each.ends.source, each.level),
                         tree.parent(each.ends.target, each.level)};
            apart[count] = each;
            count += each.ends.source != each.ends.target ? 1 : 0;
          }
        }
        // From the ends themselves, so that their paths are shortened.
        for (const walk& each : std::span(apart).first(count))
          tree.join(edges[first + each.index].source, edges[first + each.index].target, each.level);
      }
    });
  }

  // The view lasts until the next call.
  view<const vertex_t, cpu> labels(int level) {
    const view<tree_link, cpu> links = links_.in_use();
    if (labels_.size() != links.size()) labels_ = {host_, links.size()};
    for_each(host_, std::ssize(links), [&, tree = merge_tree<>{links.data()}](std::int64_t i) {
      // Most walks are of a step or two, whose misses are overlapped.
      if (i + 2 * lookahead < std::ssize(links)) {
        __builtin_prefetch(&links[tree.parent(static_cast<vertex_t>(i + 2 * lookahead), level)]);
        __builtin_prefetch(
            &links[tree.parent(tree.parent(static_cast<vertex_t>(i + lookahead), level), level)]);
      }
      labels_[i] = tree.find(static_cast<vertex_t>(i), level);
    });
    return labels_;
  }

 private:
  static tree_link no_link(vertex_t /*vertex*/) { return 0; }

  cpu host_;
  const threshold_levels& levels_;
  shared_words<tree_link, no_link> links_;
  array<vertex_t, cpu> labels_;
};

template <class Components>
class cpu_id_graph final : public streaming_graph {
 public:
  cpu_id_graph(const cpu& host, const id_graph_options& options)
      : host_(host),
        levels_(options.thresholds),
        table_(host, options.limit),
        components_(host, levels_) {}

  void add(const id_batch& batch, const edge_visitor& show) override {
    table_.map(batch, [&](const numbered_edges& piece) {
      components_.add(piece);
      if (show) show(piece);
    });
  }

  void number(const id_batch& batch, const edge_visitor& show) override {
    table_.map(batch, [&](const numbered_edges& piece) {
      components_.add({{piece.graph.vertices, {}}, {}});
      show(piece);
    });
  }

  void declare(const declared_ids& ids) override { table_.declare(ids); }

  std::vector<size_count> sizes(std::size_t partition) override {
    return table_.sizes(size_distribution(host_, labels_in(partition)));
  }

  std::vector<vertex_t> labels_of_numbers(std::size_t partition) override {
    return to_host(host_, labels_in(partition));
  }

  id_labels labels(table_after_sort afterwards) override {
    return {table_.inventory(afterwards), levels_.given(),
            [&](std::size_t partition) { return labels_in(partition); }};
  }

  vertex_t numbers() override { return table_.numbers(); }
  id_inventory inventory(table_after_sort afterwards) override {
    return table_.inventory(afterwards);
  }

 private:
  view<const vertex_t, cpu> labels_in(std::size_t partition) {
    return components_.labels(levels_.of_partition(partition));
  }

  cpu host_;
  threshold_levels levels_;
  vertex_table table_;
  Components components_;
};

}  // namespace

std::unique_ptr<streaming_graph> make_id_graph(const cpu& host, const id_graph_options& options) {
  if (options.thresholds.size() > 1) {
    return std::make_unique<cpu_id_graph<shared_merge_tree>>(host, options);
  }
  return std::make_unique<cpu_id_graph<shared_forest>>(host, options);
}

}  // namespace skerry::detail
