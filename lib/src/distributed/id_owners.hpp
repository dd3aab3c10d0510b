// Gives each distinct id an address, on the rank that its hash picks.
#pragma once

#include "distributed/remote.hpp"
#include "streaming/id_inventory.hpp"

namespace skerry::detail {

// Collective. Enters the ids of `batch` in their owners' tables, of which `owned` is this rank's,
// and returns the address of each of its `numbers`. Those of vacant numbers are 0.
array<address, cpu> enter_ids(const team& all, vertex_table& owned, id_inventory batch,
                              vertex_t numbers);

// The same for the ids of one step, which may repeat.
array<address, cpu> enter_ids(const team& all, vertex_table& owned, std::span<const vertex_id> ids);

}  // namespace skerry::detail
