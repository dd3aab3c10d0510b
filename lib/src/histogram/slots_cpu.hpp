// The slots of many values at once, with the CPU's vector instructions.
#pragma once

#include "histogram/slots.hpp"

namespace skerry::detail {

// Sets `slots[i]` to `finder(values[i])` for each i below `count`.
template <sample T>
void find_slots(const slot_finder<T>& finder, const T* values, int count, int* slots);

}  // namespace skerry::detail
