// The distribution of component sizes.
#include <skerry/components.hpp>

#include "backend/portable.hpp"

#include <map>

namespace skerry {
namespace detail {
namespace {

// Adds 1 to `counts[key_of(i)]` for each i below `count` whose key is not negative. A thread adds
// up repeats of a key by itself, so one key that most items share is not fought over.
template <class Key>
void count_keys(const this_backend& on, std::int64_t count, int* counts, const Key& key_of) {
  for_each_range(on, count, 4 * items_per_thread,
                 [=] SKERRY_PORTABLE(std::int64_t first, std::int64_t last) {
                   int held = 0;
                   int repeats = 0;
                   for (std::int64_t i = first; i < last; ++i) {
                     const int key = key_of(i);
                     if (key < 0) continue;
                     if (key != held && repeats > 0) {
                       relaxed_atomics::fetch_add(counts + held, repeats);
                       repeats = 0;
                     }
                     held = key;
                     ++repeats;
                   }
                   if (repeats > 0) relaxed_atomics::fetch_add(counts + held, repeats);
                 });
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

  auto follower_counts = zeros<int>(on, vertices);
  int* followers = follower_counts.data();
  count_keys(on, vertices, followers,
             [=] SKERRY_PORTABLE(std::int64_t v) { return label[v] == v ? -1 : label[v]; });

  // Small sizes are counted in a table. Few components can be larger, so those are listed.
  constexpr int small_sizes = 4096;
  auto small_counts = zeros<int>(on, small_sizes);
  auto large_count = zeros<int>(on, 1);
  array<int, B> large_sizes(on, vertices / small_sizes);
  int* listed = large_count.data();
  int* list = large_sizes.data();
  count_keys(on, vertices, small_counts.data(), [=] SKERRY_PORTABLE(std::int64_t v) {
    if (label[v] != v) return -1;
    const int size = followers[v] + 1;
    if (size < small_sizes) return size;
    list[relaxed_atomics::fetch_add(listed, 1)] = size;
    return -1;
  });
  large_sizes.truncate(read_item(on, listed));

  std::map<std::int64_t, std::int64_t, std::greater<>> counts;
  for (const int size : to_host(on, large_sizes)) ++counts[size];
  const auto table = to_host(on, small_counts);
  for (int size = 1; size < small_sizes; ++size) {
    if (table[size] > 0) counts[size] = table[size];
  }
  std::vector<size_count> distribution;
  distribution.reserve(counts.size());
  for (const auto& [size, count] : counts) distribution.push_back({size, count});
  return distribution;
}

template std::vector<size_count> size_distribution(const detail::this_backend&,
                                                   view<const vertex_t, detail::this_backend>);

}  // namespace skerry
