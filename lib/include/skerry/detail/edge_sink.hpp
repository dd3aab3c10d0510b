// A union-find that several host threads feed at once.
#pragma once

#include <skerry/graph.hpp>

#include <cstddef>
#include <memory>

namespace skerry::detail {

template <backend B>
class edge_sink {
 public:
  edge_sink() = default;
  edge_sink(const edge_sink&) = delete;
  edge_sink& operator=(const edge_sink&) = delete;
  virtual ~edge_sink() = default;

  // Grows to `piece.vertices`, among which its edges must lie, and joins their ends. Any number of
  // threads may call this at once.
  virtual void add(edge_list_view<cpu> piece) = 0;
  // The labels, once every `add` has returned. The view is valid until the next.
  virtual view<const vertex_t, B> labels() = 0;
};

// Each thread unites its own edges, in one forest.
std::unique_ptr<edge_sink<cpu>> make_shared_sink(const cpu& host);

// Edges are gathered on the host and handed to `union_find<B>`, `batch_edges` at a time.
template <backend B>
std::unique_ptr<edge_sink<B>> make_batching_sink(const B& on, std::size_t batch_edges);

// The kind that suits the back end.
template <backend B>
std::unique_ptr<edge_sink<B>> make_edge_sink(const B& on) {
  if constexpr (std::same_as<B, cpu>) {
    return make_shared_sink(on);
  } else {
    // Enough to hide a launch and a wait, in two host buffers of 16 MB.
    return make_batching_sink(on, std::size_t{1} << 21);
  }
}

}  // namespace skerry::detail
