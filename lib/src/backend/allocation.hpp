// What the back ends' allocators share.
#pragma once

#include <skerry/error.hpp>

#include <cstddef>
#include <limits>
#include <string>

namespace skerry::detail {

// `count * item_bytes`, with room left to round it up.
inline std::size_t allocation_bytes(std::size_t count, std::size_t item_bytes) {
  if (count > std::numeric_limits<std::ptrdiff_t>::max() / item_bytes) {
    throw out_of_memory("out of memory: " + std::to_string(count) + " items fit no address space");
  }
  return count * item_bytes;
}

[[noreturn]] inline void refuse_allocation(const std::string& memory, std::size_t bytes) {
  const std::size_t mebibytes = (bytes + (std::size_t{1} << 20) - 1) >> 20;
  throw out_of_memory("out of " + memory + ": " + std::to_string(mebibytes) +
                      " MiB more could not be allocated");
}

}  // namespace skerry::detail
