// The lines that fill nearly every large Matrix Market file: `row column value`, one blank apart.
#pragma once

#include "matrices/market_header.hpp"
#include "text/chunk.hpp"

#include <concepts>

namespace skerry::detail {

// Room for an entry on each line of a chunk, and how much of it is used.
template <std::floating_point Real>
struct entry_room {
  index_t* rows;
  index_t* columns;
  Real* values;
  std::int64_t& count;
};

// Reads such lines from `at` on, exactly as `read_plain_entry` would, and returns the first line
// that it leaves to that. It may leave any.
template <std::floating_point Real>
const char* read_entry_run(const market_header& header, const chunk& piece, const char* at,
                           entry_room<Real> room);

}  // namespace skerry::detail
