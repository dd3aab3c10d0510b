#include "bytes/byte_stream.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace skerry::detail {
namespace {

constexpr std::size_t block_bytes = std::size_t{16} << 10;
constexpr std::size_t largest_block_bytes = std::size_t{256} << 10;

}  // namespace

std::string_view byte_stream::peek(std::size_t bytes) {
  if (held() < bytes && !ended_) {
    held_.erase(0, std::exchange(start_, 0));
    held_.reserve(bytes + block_bytes);
    // By blocks that grow with the stream, so that a short one touches little memory and a long one
    // takes few system calls.
    std::string block;
    while (held_.size() < bytes && !ended_) {
      block.resize(
          std::max(block_bytes, std::min({bytes - held_.size(), peeked_, largest_block_bytes})));
      const std::size_t count = fill(block, 1);
      held_.append(block, 0, count);
      peeked_ += count;
    }
  }
  return std::string_view(held_).substr(start_, bytes);
}

std::size_t byte_stream::read(std::span<char> into) {
  const std::size_t copied = held_.copy(into.data(), into.size(), start_);
  start_ += copied;
  return copied + fill(into.subspan(copied), into.size() - copied);
}

void byte_stream::discard(std::size_t bytes) {
  std::string block(block_bytes, '\0');
  for (std::size_t done = 0; done < bytes && read(block) > 0;) done += block.size();
}

std::size_t byte_stream::fill(std::span<char> into, std::size_t least) {
  std::size_t filled = 0;
  while (filled < least && !ended_) {
    if (failure_) std::rethrow_exception(failure_);
    try {
      const std::size_t count = source_->read_some(into.subspan(filled));
      ended_ = count == 0;
      filled += count;
    } catch (...) {
      failure_ = std::current_exception();
      throw;
    }
  }
  return filled;
}

std::optional<std::string> byte_stream::next_array() {
  discard(std::numeric_limits<std::size_t>::max());
  auto path = source_->next_array();
  ended_ = !path;
  return path;
}

}  // namespace skerry::detail
