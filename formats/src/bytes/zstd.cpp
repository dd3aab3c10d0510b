#include "bytes/decoders.hpp"

#include <skerry/error.hpp>

#include <zstd.h>
#include <zstd_errors.h>

#include <new>

namespace skerry::detail {
namespace {

class zstd_source final : public byte_source {
 public:
  zstd_source(byte_stream packed, std::string file)
      : packed_(std::move(packed)), file_(std::move(file)) {
    if (!state_) throw std::bad_alloc();
    // The default limit refuses what `zstd --long=31` writes.
    ZSTD_DCtx_setParameter(state_.get(), ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }

  std::size_t read_some(std::span<char> into) override {
    ZSTD_outBuffer out{into.data(), into.size(), 0};
    while (out.pos == 0) {
      const auto block = packed_.peek(packed_.held() > 0 ? packed_.held() : ZSTD_DStreamInSize());
      if (block.empty() && !in_frame_) break;
      ZSTD_inBuffer in{block.data(), block.size(), 0};
      const std::size_t status = ZSTD_decompressStream(state_.get(), &out, &in);
      packed_.skip(in.pos);
      if (ZSTD_isError(status) != 0) refuse(status);
      in_frame_ = status != 0;
      if (block.empty() && in_frame_ && out.pos == 0) {
        throw input_error(file_, 0, "the zstd stream ends early: the file is cut short");
      }
    }
    return out.pos;
  }

 private:
  [[noreturn]] void refuse(std::size_t status) const {
    const ZSTD_ErrorCode code = ZSTD_getErrorCode(status);
    if (code == ZSTD_error_memory_allocation) throw std::bad_alloc();
    throw input_error(
        file_, 0,
        code == ZSTD_error_dictionary_wrong
            ? "the zstd stream needs a dictionary; unpack it first, with zstd -D"
            : std::string("the zstd stream is corrupt: ") + ZSTD_getErrorName(status));
  }

  byte_stream packed_;
  std::string file_;
  std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> state_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  bool in_frame_ = false;
};

}  // namespace

std::unique_ptr<byte_source> open_zstd(byte_stream packed, const std::string& file) {
  return std::make_unique<zstd_source>(std::move(packed), file);
}

}  // namespace skerry::detail
