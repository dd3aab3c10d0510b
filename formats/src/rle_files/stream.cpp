#include "rle_files/stream.hpp"

#include "rle_files/layout.hpp"

#include <zlib.h>

#include <algorithm>

namespace skerry::detail {
namespace {

// One thread reads and one writes at a time, so more than this would only take memory.
constexpr int most_threads = 16;

std::uint64_t symbol_at(std::string_view bytes, int width, std::size_t index) {
  std::uint64_t symbol = 0;
  std::memcpy(&symbol, &bytes[index * width], width);
  return symbol;
}

}  // namespace

stretch stretch::of(std::string_view bytes, int width, std::uint32_t crc, std::uint64_t runs) {
  if (runs == 0) return {.size = bytes.size(), .crc = crc};
  return {bytes.size(), crc, runs, symbol_at(bytes, width, 0),
          symbol_at(bytes, width, bytes.size() / width - 1)};
}

stretch stretch::repeating(std::string_view symbol, std::uint64_t copies) {
  const stretch one = of(symbol, static_cast<int>(symbol.size()), crc_of(symbol), 1);
  stretch all;
  for (std::uint64_t bit = std::bit_floor(copies); bit > 0; bit /= 2) {
    all.append(all);
    if ((copies & bit) != 0) all.append(one);
  }
  return all;
}

void stretch::append(stretch next) {
  size += next.size;
  crc = static_cast<std::uint32_t>(crc32_combine(crc, next.crc, static_cast<z_off_t>(next.size)));
  if (next.runs == 0) return;
  if (runs == 0) first_symbol = next.first_symbol;
  runs += next.runs - (runs > 0 && last_symbol == next.first_symbol ? 1 : 0);
  last_symbol = next.last_symbol;
}

rle_stream::rle_stream(const any_backend& on, const std::string& path, const rle_streams& streams)
    : input_(path), streams_(streams) {
  const cpu* host = std::get_if<cpu>(&on);
  threads_ =
      std::min((host != nullptr ? *host : cpu(streams.reading.threads)).threads(), most_threads);
}

std::string_view rle_stream::read(std::span<char> into) {
  std::size_t filled = 0;
  while (filled < into.size() && !input_ended_) {
    const std::size_t count = input_.read_some(into.subspan(filled));
    input_ended_ = count == 0;
    filled += count;
  }
  bytes_read_ += filled;
  return {into.data(), filled};
}

void rle_stream::pass_original(std::string_view bytes) const {
  if (streams_.on_original) streams_.on_original(bytes);
  if (const auto& show = streams_.reading.on_progress) {
    show(name(), input_.position(), input_.size());
  }
}

void rle_stream::pass_encoded(std::string_view part) {
  encoded_bytes_ += part.size();
  if (streams_.on_encoded) streams_.on_encoded(part);
}

rle_file_info rle_stream::info(int width) const {
  return {rle_version, width, total_.size, encoded_bytes_, total_.runs, total_.crc};
}

}  // namespace skerry::detail
