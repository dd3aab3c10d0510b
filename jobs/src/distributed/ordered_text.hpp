// Brings text from every rank to rank 0, in order, so that one file or pipe can take it.
#pragma once

#include <skerry/distributed/detail/messages.hpp>
#include <skerry/formats/detail/text_blocks.hpp>

namespace skerry::detail {

// Appends the items from `first` up to `last`. Several threads call it at once.
using range_formatter = std::function<void(std::int64_t first, std::int64_t last, text_block&)>;

// Collective. Calls `take` on rank 0 with pieces of the text of each rank's `count` items. A rank
// holds one piece at a time.
void gather_text(const team& all, std::int64_t count, const range_formatter& format,
                 const std::function<void(std::string_view)>& take);

}  // namespace skerry::detail
