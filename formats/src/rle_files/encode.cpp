// Cuts the input into blocks, stores each in its shortest kind, and joins those of one long run.
#include "output/in_order.hpp"
#include "rle_files/layout.hpp"
#include "rle_files/run_coder.hpp"
#include "rle_files/stream.hpp"

namespace skerry::detail {
namespace {

struct encoding_block {
  // Each has room for a header before its bytes, so that a block is written in one piece.
  block_buffer original_memory;
  block_buffer payload_memory;
  run_scratch scratch;

  std::span<char> original;
  std::span<char> payload;
  block_kind kind = block_kind::raw;
  std::uint32_t payload_crc = 0;
  stretch totals;
};

std::span<char> after_header(block_buffer& memory, std::size_t size) {
  return memory.room_for(block_header_bytes + size).subspan(block_header_bytes);
}

std::string_view text(std::span<const char> bytes) { return {bytes.data(), bytes.size()}; }

class encoder {
 public:
  encoder(const any_backend& on, rle_stream& stream, int width, std::size_t block_bytes)
      : stream_(stream), coder_(on, width), width_(width), block_bytes_(block_bytes) {}

  void run() {
    stream_.pass_encoded(file_header(width_));
    run_in_order<encoding_block>(stream_.threads(), *this);
    write_repeat();
    write(block_kind::end, 0, after_header(small_block_, 0), stream_.total().crc);
  }

  bool take(encoding_block& block) {
    const std::span room = after_header(block.original_memory, block_bytes_);
    if (leftover_.empty()) {
      const std::string_view bytes = stream_.read(room);
      // Bytes past the last whole symbol make a block of their own.
      const std::size_t whole = bytes.size() - bytes.size() % width_;
      leftover_ = bytes.substr(whole);
      block.original = room.first(whole);
      if (whole > 0) return true;
    }
    block.original = room.first(leftover_.copy(room.data(), room.size()));
    leftover_.clear();
    return !block.original.empty();
  }

  void work(encoding_block& block) const {
    const std::string_view original = text(block.original);
    const std::span room = after_header(block.payload_memory, original.size());
    const auto [runs, payload_bytes] = std::ssize(original) < width_
                                           ? run_coder::packed{}
                                           : coder_.pack(original, room.data(), block.scratch);
    if (runs == 1) {
      block.kind = block_kind::repeat;
      block.totals = stretch::repeating(original.substr(0, width_), original.size() / width_);
      return;
    }
    block.totals = stretch::of(original, width_, crc_of(original), runs);
    block.kind = payload_bytes ? block_kind::runs : block_kind::raw;
    block.payload = payload_bytes ? room.first(*payload_bytes) : block.original;
    block.payload_crc = payload_bytes ? crc_of(text(block.payload)) : block.totals.crc;
  }

  void deliver(const encoding_block& block) {
    const bool repeats = block.kind == block_kind::repeat;
    if (!repeats || block.totals.first_symbol != repeat_.first_symbol) write_repeat();
    if (repeats) {
      repeat_.append(block.totals);
    } else {
      write(block.kind, block.original.size(), block.payload, block.payload_crc);
    }
    stream_.pass_original(text(block.original));
    stream_.add(block.totals);
  }

  void abandon() { stream_.abandon(); }

 private:
  // `payload` comes from `after_header`.
  void write(block_kind kind, std::uint64_t size, std::span<char> payload, std::uint32_t crc) {
    char* const first = payload.data() - block_header_bytes;
    write_block_header({kind, static_cast<std::uint32_t>(payload.size()), offset_, size, crc},
                       first);
    stream_.pass_encoded({first, block_header_bytes + payload.size()});
    offset_ += size;
  }

  void write_repeat() {
    if (repeat_.size == 0) return;
    const std::span symbol = after_header(small_block_, width_);
    std::memcpy(symbol.data(), &repeat_.first_symbol, symbol.size());
    write(block_kind::repeat, repeat_.size, symbol, crc_of(text(symbol)));
    repeat_ = {};
  }

  rle_stream& stream_;
  run_coder coder_;
  int width_;
  std::size_t block_bytes_;
  std::string leftover_;

  // The blocks written so far stand for the original up to here.
  std::uint64_t offset_ = 0;
  // Blocks of one symbol, held back until it is known that the next does not continue them.
  stretch repeat_;
  block_buffer small_block_;
};

}  // namespace

rle_file_info encode_rle_stream(const any_backend& on, const std::string& input, int width,
                                const rle_streams& streams, std::size_t block_bytes) {
  if (!is_symbol_width(width)) {
    throw input_error("the symbol width must be 1, 2, 4 or 8, not " + std::to_string(width));
  }
  rle_stream stream(on, input, streams);
  encoder(on, stream, width, block_bytes).run();
  return stream.info(width);
}

}  // namespace skerry::detail
