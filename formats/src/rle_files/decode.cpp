// Checks and expands blocks. A size is used only after its checksum and the format's limits have
// passed it, and a block is passed on only after all of it has.
#include "output/in_order.hpp"
#include "rle_files/layout.hpp"
#include "rle_files/run_coder.hpp"
#include "rle_files/stream.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace skerry::detail {
namespace {

struct decoding_block {
  block_buffer encoded_memory;
  block_buffer original_memory;
  run_scratch scratch;

  // In the file.
  std::uint64_t position = 0;
  block_header header;
  std::string_view encoded;
  // Of a repeat block, only the start.
  std::string_view original;
  stretch totals;

  [[nodiscard]] std::string_view payload() const { return encoded.substr(block_header_bytes); }
};

// Runs a step that concerns the part of the file at `position`.
template <class Step>
auto located(const rle_stream& stream, std::uint64_t position, const Step& step) {
  try {
    return step();
  } catch (const rle_fault& fault) {
    throw input_error(stream.name(), 0, fmt::format("at byte {}: {}", position, fault.what()));
  }
}

std::string_view copies_of(std::string_view symbol, std::span<char> room) {
  std::size_t filled = symbol.copy(room.data(), room.size());
  for (; filled < room.size(); filled *= 2) {
    std::memcpy(&room[filled], room.data(), std::min(filled, room.size() - filled));
  }
  return {room.data(), room.size()};
}

class decoder {
 public:
  decoder(const any_backend& on, rle_stream& stream, int width)
      : stream_(stream), coder_(on, width), width_(width) {}

  void run() {
    run_in_order<decoding_block>(stream_.threads(), *this);
    const std::uint64_t size = stream_.bytes_read();
    located(stream_, size - block_header_bytes, [&] {
      if (header_.crc == stream_.total().crc) return;
      throw rle_fault("the checksum of the whole does not match: a block is from another file");
    });
    located(stream_, size, [&] {
      std::array<char, rle_magic.size()> after{};
      const std::string_view excess = stream_.read(after);
      if (excess.empty()) return;
      throw rle_fault(excess == rle_magic ? "a second RLE file follows; decode each by itself"
                                          : "other data follows the end of the RLE file");
    });
    stream_.pass_encoded({header_bytes_.data(), header_bytes_.size()});
  }

  bool take(decoding_block& block) {
    block.position = stream_.bytes_read();
    read_exactly(header_bytes_);
    header_ = located(stream_, block.position, [&] {
      return parse_block_header({header_bytes_.data(), header_bytes_.size()}, width_,
                                header_.offset + header_.size);
    });
    if (header_.kind == block_kind::end) return false;
    const std::span room =
        block.encoded_memory.room_for(block_header_bytes + header_.payload_bytes);
    std::ranges::copy(header_bytes_, room.begin());
    read_exactly(room.subspan(block_header_bytes));
    block.header = header_;
    block.encoded = {room.data(), room.size()};
    return true;
  }

  void work(decoding_block& block) const {
    located(stream_, block.position, [&] {
      if (crc_of(block.payload()) != block.header.crc) {
        throw rle_fault("the block that starts here is damaged: its checksum does not match");
      }
      block.header.kind == block_kind::repeat ? expand_repeat(block) : expand(block);
    });
  }

  void deliver(const decoding_block& block) {
    stream_.pass_encoded(block.encoded);
    std::uint64_t left = block.header.size;
    do {
      const std::string_view piece = block.original.substr(0, left);
      stream_.pass_original(piece);
      left -= piece.size();
    } while (left > 0 && stream_.wants_original());
    stream_.add(block.totals);
  }

  void abandon() { stream_.abandon(); }

 private:
  void read_exactly(std::span<char> into) {
    if (stream_.read(into).size() == into.size()) return;
    located(stream_, stream_.bytes_read(), [] { throw rle_fault("the file is cut off"); });
  }

  void expand_repeat(decoding_block& block) const {
    block.totals = stretch::repeating(block.payload(), block.header.size / width_);
    const std::size_t piece =
        stream_.wants_original() ? std::min<std::uint64_t>(block.header.size, rle_block_bytes) : 0;
    block.original = copies_of(block.payload(), block.original_memory.room_for(piece));
  }

  void expand(decoding_block& block) const {
    std::uint32_t crc = block.header.crc;
    block.original = block.payload();
    if (block.header.kind == block_kind::runs) {
      const std::span room = block.original_memory.room_for(block.header.size);
      coder_.unpack(block.payload(), room, block.scratch);
      block.original = {room.data(), room.size()};
      crc = crc_of(block.original);
    }
    block.totals = stretch::of(block.original, width_, crc, coder_.count_runs(block.original));
  }

  rle_stream& stream_;
  run_coder coder_;
  int width_;
  // The last one taken, which in the end is the end's.
  std::array<char, block_header_bytes> header_bytes_{};
  block_header header_;
};

}  // namespace

rle_file_info decode_rle_stream(const any_backend& on, const std::string& input,
                                const rle_streams& streams) {
  rle_stream stream(on, input, streams);
  std::array<char, file_header_bytes> room{};
  const std::string_view head = stream.read(room);
  const int width = located(stream, 0, [&] { return parse_file_header(head); });
  stream.pass_encoded(head);
  decoder(on, stream, width).run();
  return stream.info(width);
}

}  // namespace skerry::detail
