#include "bytes/decoders.hpp"

#include <skerry/error.hpp>

#if SKERRY_HAS_ISAL
#include <isa-l/igzip_lib.h>
#else
#include <zlib.h>
#endif

#include <algorithm>
#include <limits>
#include <new>

namespace skerry::detail {
namespace {

constexpr std::size_t packed_block_bytes = std::size_t{256} << 10;
// ISA-L takes a header rightly only in one piece, and this is more than any that programs write.
constexpr std::size_t header_bytes = std::size_t{4} << 10;

// What a step of either library came to. Both check the CRC.
struct inflated {
  bool ends_member = false;
  const char* fault = nullptr;
};

#if SKERRY_HAS_ISAL

// It is about twice as fast as zlib.
struct inflater : inflate_state {
  void start_member() {
    auto* const out = next_out;
    const auto room = avail_out;
    isal_inflate_init(this);
    crc_flag = ISAL_GZIP;
    next_out = out;
    avail_out = room;
  }
  inflated step() {
    const int status = isal_inflate(this);
    if (status == ISAL_INCORRECT_CHECKSUM) return {.fault = "incorrect data check"};
    return {block_state == ISAL_BLOCK_FINISH, status < 0 ? "invalid data" : nullptr};
  }
};

#else

struct inflater : z_stream {
  inflater() : z_stream{} {
    constexpr int gzip_window_bits = MAX_WBITS + 16;
    if (inflateInit2(this, gzip_window_bits) != Z_OK) throw std::bad_alloc();
  }
  inflater(const inflater&) = delete;
  inflater& operator=(const inflater&) = delete;
  ~inflater() { inflateEnd(this); }

  void start_member() { inflateReset(this); }
  inflated step() {
    const int status = inflate(this, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR)
      return {status == Z_STREAM_END};
    return {.fault = msg != nullptr ? msg : zError(status)};
  }
};

#endif

class gzip_source final : public byte_source {
 public:
  gzip_source(byte_stream packed, std::string file)
      : packed_(std::move(packed)), file_(std::move(file)) {}

  std::size_t read_some(std::span<char> into) override {
    const auto room =
        unsigned(std::min<std::size_t>(into.size(), std::numeric_limits<unsigned>::max()));
    state_.next_out = reinterpret_cast<unsigned char*>(into.data());
    state_.avail_out = room;
    while (state_.avail_out == room && (in_member_ || start_member())) inflate_block();
    return room - state_.avail_out;
  }

 private:
  // Members follow one another, as `cat` and bgzip leave them. Zeros after one are padding.
  bool start_member() {
    while (packed_.peek(1).starts_with('\0')) packed_.skip(1);
    const std::string_view next = packed_.peek(header_bytes);
    if (next.empty()) return false;
    if (!next.starts_with("\x1f\x8b")) fail("other bytes follow the end of the gzip stream");
    state_.start_member();
    in_member_ = true;
    return true;
  }

  void inflate_block() {
    const auto block = packed_.peek(packed_.held() > 0 ? packed_.held() : packed_block_bytes);
    // Neither library writes to its input.
    state_.next_in = reinterpret_cast<unsigned char*>(const_cast<char*>(block.data()));
    state_.avail_in = unsigned(block.size());
    const unsigned room = state_.avail_out;
    const auto [ends_member, fault] = state_.step();
    packed_.skip(block.size() - state_.avail_in);
    if (fault != nullptr) fail(std::string("the gzip stream is corrupt: ") + fault);
    if (!ends_member && block.empty() && state_.avail_out == room)
      fail("the gzip stream ends early: the file is cut short");
    in_member_ = !ends_member;
  }

  [[noreturn]] void fail(const std::string& cause) const { throw input_error(file_, 0, cause); }

  byte_stream packed_;
  std::string file_;
  inflater state_{};
  bool in_member_ = false;
};

}  // namespace

std::unique_ptr<byte_source> open_gzip(byte_stream packed, const std::string& file) {
  return std::make_unique<gzip_source>(std::move(packed), file);
}

}  // namespace skerry::detail
