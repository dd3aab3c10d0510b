// Numbers and names as people read them.
#pragma once

#include <skerry/formats/detail/counts.hpp>

#include <cstdint>
#include <string>
#include <string_view>

namespace skerry::app {

// `text` with each control character as `\xNN`, so that it can neither break a line nor command a
// terminal.
std::string printable(std::string_view text);

using detail::counted;
using detail::with_commas;

// 17.5 us; 4.70 ms; 1.49 s
std::string duration_text(double milliseconds);

// 512 B; 5.85 GB
std::string bytes_text(std::uint64_t bytes);

}  // namespace skerry::app
