// A table that a program gives as an Arrow stream.
#pragma once

#include "columnar/module.hpp"

namespace skerry::detail {

// The stream is opened once. Its first read keeps the batches that it takes, so it must be short,
// and the second starts with those. A database may end one stream, without a word, when it is asked
// for another, so one that would wait while others are read must be `held` whole from the start.
std::unique_ptr<batch_source> open_stream(const arrow_table& table, bool held);

}  // namespace skerry::detail
