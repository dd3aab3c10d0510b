// A second reader of RLE files, by plain loops, which shares no code with the first.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace skerry::oracles {

class rle_reference {
 public:
  explicit rle_reference(std::function<void(std::string_view)> on_original)
      : on_original_(std::move(on_original)) {}

  // Takes the file's header, then each block, then the end, and passes on what they stand for. It
  // looks at no checksum. Throws `std::out_of_range` for a part that is too short.
  void read(std::string_view part);

 private:
  void repeat(std::string_view symbol, std::uint64_t copies);
  void read_runs(std::string_view payload);
  void flush();

  std::function<void(std::string_view)> on_original_;
  std::size_t width_ = 0;
  std::string pending_;
};

}  // namespace skerry::oracles
