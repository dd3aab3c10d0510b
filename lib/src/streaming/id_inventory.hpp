// What a vertex table hands over to have its ids put in order.
#pragma once

#include "streaming/declared_vertices.hpp"

namespace skerry::detail {

struct id_inventory {
  cpu host;
  // The slots in use, in any order. `vertex_in` gives the number of each.
  array<id_slot, cpu> ids;
  declared_vertices declared;
};

}  // namespace skerry::detail
