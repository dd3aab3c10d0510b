// Counts as people read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace skerry::detail {

// 1,234,567
std::string with_commas(std::int64_t number);

// 1 edge; 2,000 edges
std::string counted(std::int64_t number, std::string_view one, std::string_view many);

}  // namespace skerry::detail
