// The distribution of component sizes.
#include <skerry/components.hpp>
#include <skerry/detail/distribution.hpp>

#include "backend/portable.hpp"

#include <algorithm>

namespace skerry {
namespace detail {
namespace {

// For each vertex, how many others have it as their label. A thread adds up repeats of a label by
// itself, so a giant component's count is not fought over. A histogram of the labels would be
// slower: its counts are twice as wide, and it could not pass over the singletons.
array<vertex_t, this_backend> count_followers(const this_backend& on,
                                              view<const vertex_t, this_backend> labels) {
  auto counts = zeros<vertex_t>(on, labels.size());
  vertex_t* followers = counts.data();
  const vertex_t* label = labels.data();
  const auto count_range = [=] SKERRY_PORTABLE(std::int64_t first, std::int64_t last) {
    vertex_t held = 0;
    vertex_t repeats = 0;
    for (std::int64_t v = first; v < last; ++v) {
      if (label[v] == v) continue;
      if (label[v] != held && repeats > 0) {
        relaxed_atomics::fetch_add(followers + held, repeats);
        repeats = 0;
      }
      held = label[v];
      ++repeats;
    }
    if (repeats > 0) relaxed_atomics::fetch_add(followers + held, repeats);
  };
  for_each_range(on, std::ssize(labels), 4 * items_per_thread, count_range);
  return counts;
}

}  // namespace
}  // namespace detail

template <backend B>
std::vector<size_count> size_distribution(const B& on,
                                          std::type_identity_t<view<const vertex_t, B>> labels) {
  using namespace detail;
  const std::int64_t vertices = std::ssize(labels);
  const vertex_t* label = labels.data();
  const auto fault = first_where(on, vertices, [=] SKERRY_PORTABLE(std::int64_t v) {
    return label[v] < 0 || label[v] > v || label[label[v]] != label[v];
  });
  if (fault) {
    throw input_error("the label of vertex " + std::to_string(*fault) + ", " +
                      std::to_string(read_item(on, label + *fault)) +
                      ", is not the smallest vertex of a component");
  }

  std::vector<size_count> sizes;
  std::int64_t singletons = vertices;
  for (const auto& [followers, count] :
       distribution_of<vertex_t>(on, count_followers(on, labels))) {
    sizes.push_back({followers + 1, count});
    singletons -= (followers + 1) * count;
  }
  std::ranges::reverse(sizes);
  if (singletons > 0) sizes.push_back({1, singletons});
  return sizes;
}

template std::vector<size_count> size_distribution(const detail::this_backend&,
                                                   view<const vertex_t, detail::this_backend>);

}  // namespace skerry
