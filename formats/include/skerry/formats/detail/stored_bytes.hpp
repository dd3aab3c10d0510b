// Streams the bytes of a file as it is stored, whatever they are.
#pragma once

#include <skerry/formats/read_options.hpp>

#include <cstdint>
#include <functional>
#include <span>
#include <string>

namespace skerry::detail {

// Reads `path`, or standard input for `-`, and calls `consume` on this thread with each block.
void stream_stored_bytes(const std::string& path, const read_options& options,
                         const std::function<void(std::span<const std::uint8_t>)>& consume);

}  // namespace skerry::detail
