// Reads a run of plain lines on the host, with vector instructions where the processor has them.
#pragma once

#include <cstdint>

namespace skerry::detail {

// Calls `read_plain_line` from `at` in a chunk until it declines, as it does at the chunk's end.
// Appends to `ids`, which needs room for two ids a line, and returns where it stopped.
const char* read_plain_run(const char* at, char separator, bool allows_more, std::uint64_t*& ids);

}  // namespace skerry::detail
