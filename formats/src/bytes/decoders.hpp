// The layers that may wrap a file's content. Each reads to its very end, where the checksums are.
// `file` is the name for messages.
#pragma once

#include "bytes/byte_stream.hpp"

#include <memory>
#include <string>

namespace skerry::detail {

std::unique_ptr<byte_source> open_gzip(byte_stream packed, const std::string& file);

#if SKERRY_HAS_ZSTD
std::unique_ptr<byte_source> open_zstd(byte_stream packed, const std::string& file);
#endif

#if SKERRY_HAS_LIBARCHIVE

// xz or bzip2, which `kind` names.
std::unique_ptr<byte_source> open_compressed(byte_stream packed, const std::string& file,
                                             const std::string& kind);

// The member of a tar or zip archive that holds the data. Its path is stored in `member`.
std::unique_ptr<byte_source> open_archive(byte_stream packed, const std::string& file,
                                          const std::string& kind, std::string& member);

#endif

}  // namespace skerry::detail
