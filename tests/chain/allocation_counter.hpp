// Counts the program's calls of `operator new`.
#pragma once

#include <cstdint>

namespace skerry::test {

std::int64_t allocations_so_far();

}  // namespace skerry::test
