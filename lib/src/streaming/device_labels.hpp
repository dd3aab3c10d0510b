// Ids in their order on the device, and the names of their components.
#pragma once

#include "streaming/id_slots.hpp"

#include <vector>

namespace skerry::detail {

struct device_labels {
  // The payload of a text is its place in `texts`, as `device_texts` takes it.
  array<id_slot, gpu> ids;
  const std::uint64_t* texts = nullptr;
  // For each partition and place, the first place in its component.
  std::vector<array<vertex_t, gpu>> names;
};

// These do not wait.

// The bits of a text are then no longer its hash. `texts` is null if there is none.
void sort_ids(const gpu& device, view<id_slot, gpu> ids, const std::uint64_t* texts);

// Adds a partition, given the label of each number.
void add_names(const gpu& device, view<const vertex_t, gpu> labels, device_labels& sorted);

}  // namespace skerry::detail
