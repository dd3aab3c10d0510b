// Bytes that arrive in order, from a file or a decoder, with room to look ahead.
#pragma once

#include <cstddef>
#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace skerry::detail {

class byte_source {
 public:
  virtual ~byte_source() = default;
  // Writes at least one byte to the front of `into`, or none at the end, and returns the count.
  virtual std::size_t read_some(std::span<char> into) = 0;
  // An archive of several arrays ends after each. This moves on to the next, and returns its path.
  virtual std::optional<std::string> next_array() { return std::nullopt; }
};

// Once its source has thrown, every read that needs more of it throws the same.
class byte_stream {
 public:
  explicit byte_stream(std::unique_ptr<byte_source> source) : source_(std::move(source)) {}

  // The next `bytes` bytes, fewer only at the end. They last until the next `peek` or `read`.
  std::string_view peek(std::size_t bytes);
  // Passes bytes that `peek` has shown.
  void skip(std::size_t bytes) { start_ += bytes; }
  // Fills `into`, short only at the end, and returns the count.
  std::size_t read(std::span<char> into);
  // Drops up to `bytes` bytes, so that a decoder checks them.
  void discard(std::size_t bytes);
  // See `byte_source`. The rest of this array is dropped.
  std::optional<std::string> next_array();
  // How many bytes have left the source but not this stream.
  [[nodiscard]] std::size_t held() const { return held_.size() - start_; }

 private:
  std::size_t fill(std::span<char> into, std::size_t least);

  std::unique_ptr<byte_source> source_;
  std::string held_;
  std::size_t start_ = 0;
  std::size_t peeked_ = 0;
  bool ended_ = false;
  std::exception_ptr failure_;
};

}  // namespace skerry::detail
