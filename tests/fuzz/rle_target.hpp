// The fuzz target for RLE files.
#pragma once

#include <string_view>

namespace skerry::test {

// Decodes `bytes` as they are, and again with their checksums mended so that the parser behind
// those is reached. What is accepted must be what the reference reads. Then encodes and restores
// them.
void rle(std::string_view bytes);

}  // namespace skerry::test
