// What encoding and decoding share: the input, the two outputs, and totals over the original.
#pragma once

#include <skerry/formats/detail/rle_stream.hpp>

#include "bytes/input_file.hpp"

namespace skerry::detail {

// Some neighbouring bytes of the original, which start at a symbol.
struct stretch {
  std::uint64_t size = 0;
  std::uint32_t crc = 0;
  std::uint64_t runs = 0;
  std::uint64_t first_symbol = 0;
  std::uint64_t last_symbol = 0;

  static stretch of(std::string_view bytes, int width, std::uint32_t crc, std::uint64_t runs);
  // So many copies of one symbol, in logarithmic time.
  static stretch repeating(std::string_view symbol, std::uint64_t copies);

  void append(stretch next);
};

class rle_stream {
 public:
  rle_stream(const any_backend& on, const std::string& path, const rle_streams& streams);

  [[nodiscard]] const std::string& name() const { return input_.name(); }
  // How many threads to give a block each.
  [[nodiscard]] int threads() const { return threads_; }

  // Fills `into`, short only at the end of the input, and returns what was read.
  std::string_view read(std::span<char> into);
  [[nodiscard]] std::uint64_t bytes_read() const { return bytes_read_; }
  void abandon() { input_.abandon(); }

  [[nodiscard]] bool wants_original() const { return static_cast<bool>(streams_.on_original); }
  void pass_original(std::string_view bytes) const;
  void pass_encoded(std::string_view part);

  void add(const stretch& next) { total_.append(next); }
  [[nodiscard]] const stretch& total() const { return total_; }
  [[nodiscard]] rle_file_info info(int width) const;

 private:
  input_file input_;
  const rle_streams& streams_;
  int threads_;
  std::uint64_t bytes_read_ = 0;
  bool input_ended_ = false;
  std::uint64_t encoded_bytes_ = 0;
  stretch total_;
};

}  // namespace skerry::detail
