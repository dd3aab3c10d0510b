#include "output/compression.hpp"

#include "strings/tokens.hpp"

#include <skerry/error.hpp>

#define ZLIB_CONST
#include <zlib.h>
#if SKERRY_HAS_ZSTD
#include <zstd.h>
#endif

namespace skerry::detail {
namespace {

// Both are several times as fast at this level as gzip is by default, for a tenth more bytes.
constexpr int level = 3;

void append_gzip(std::string_view text, std::string& packed) {
  constexpr int gzip_window = MAX_WBITS + 16;
  z_stream stream{};
  if (deflateInit2(&stream, level, Z_DEFLATED, gzip_window, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) !=
      Z_OK)
    throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> ending(&stream, deflateEnd);
  const std::size_t start = packed.size();
  packed.resize(start + deflateBound(&stream, text.size()));
  stream.next_in = reinterpret_cast<const Bytef*>(text.data());
  stream.avail_in = static_cast<uInt>(text.size());
  stream.next_out = reinterpret_cast<Bytef*>(&packed[start]);
  stream.avail_out = static_cast<uInt>(packed.size() - start);
  if (deflate(&stream, Z_FINISH) != Z_STREAM_END) throw std::bad_alloc();
  packed.resize(start + stream.total_out);
}

#if SKERRY_HAS_ZSTD
void append_zstd(std::string_view text, std::string& packed) {
  const std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> state(ZSTD_createCCtx(),
                                                                      ZSTD_freeCCtx);
  if (!state) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(state.get(), ZSTD_c_compressionLevel, level);
  ZSTD_CCtx_setParameter(state.get(), ZSTD_c_checksumFlag, 1);
  const std::size_t start = packed.size();
  packed.resize(start + ZSTD_compressBound(text.size()));
  const std::size_t size =
      ZSTD_compress2(state.get(), &packed[start], packed.size() - start, text.data(), text.size());
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  packed.resize(start + size);
}
#endif

}  // namespace

compressor compressor_for(std::string_view path) {
  const std::string name = lower_case(path);
  if (!name.ends_with(".zst")) return name.ends_with(".gz") ? append_gzip : nullptr;
#if SKERRY_HAS_ZSTD
  return append_zstd;
#else
  throw usage_error(std::string(path), 0, "Skerry was built without libzstd; end the name in .gz");
#endif
}

}  // namespace skerry::detail
