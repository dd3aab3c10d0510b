#include "bytes/decoders.hpp"

#include <skerry/error.hpp>

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <limits>
#include <new>

namespace skerry::detail {
namespace {

constexpr std::size_t packed_block_bytes = std::size_t{64} << 10;
constexpr int gzip_window_bits = MAX_WBITS + 16;

class gzip_source final : public byte_source {
 public:
  gzip_source(byte_stream packed, std::string file)
      : packed_(std::move(packed)), file_(std::move(file)) {
    if (inflateInit2(&state_, gzip_window_bits) != Z_OK) throw std::bad_alloc();
  }
  gzip_source(const gzip_source&) = delete;
  gzip_source& operator=(const gzip_source&) = delete;
  ~gzip_source() override { inflateEnd(&state_); }

  std::size_t read_some(std::span<char> into) override {
    const auto room = uInt(std::min<std::size_t>(into.size(), std::numeric_limits<uInt>::max()));
    state_.next_out = reinterpret_cast<Bytef*>(into.data());
    state_.avail_out = room;
    while (state_.avail_out == room && (in_member_ || start_member())) inflate_block();
    return room - state_.avail_out;
  }

 private:
  // Members follow one another, as `cat` and bgzip leave them. Zeros after one are padding.
  bool start_member() {
    while (packed_.peek(1).starts_with('\0')) packed_.skip(1);
    const std::string_view next = packed_.peek(2);
    if (next.empty()) return false;
    if (next != "\x1f\x8b") fail("other bytes follow the end of the gzip stream");
    inflateReset(&state_);
    in_member_ = true;
    return true;
  }

  void inflate_block() {
    const auto block = packed_.peek(packed_.held() > 0 ? packed_.held() : packed_block_bytes);
    state_.next_in = reinterpret_cast<const Bytef*>(block.data());
    state_.avail_in = uInt(block.size());
    const int status = inflate(&state_, Z_NO_FLUSH);
    packed_.skip(block.size() - state_.avail_in);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status == Z_BUF_ERROR) fail("the gzip stream ends early: the file is cut short");
    if (status != Z_OK && status != Z_STREAM_END) {
      fail(std::string("the gzip stream is corrupt: ") +
           (state_.msg ? state_.msg : zError(status)));
    }
    in_member_ = status == Z_OK;
  }

  [[noreturn]] void fail(const std::string& cause) const { throw input_error(file_, 0, cause); }

  byte_stream packed_;
  std::string file_;
  z_stream state_{};
  bool in_member_ = false;
};

}  // namespace

std::unique_ptr<byte_source> open_gzip(byte_stream packed, const std::string& file) {
  return std::make_unique<gzip_source>(std::move(packed), file);
}

}  // namespace skerry::detail
