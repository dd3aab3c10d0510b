#include "oracles/rle_reference.hpp"

namespace skerry::oracles {
namespace {

std::uint64_t byte_at(std::string_view bytes, std::size_t at) {
  return static_cast<unsigned char>(bytes.at(at));
}

std::uint64_t number_at(std::string_view bytes, std::size_t at, int size) {
  std::uint64_t number = 0;
  for (int i = 0; i < size; ++i) number |= byte_at(bytes, at + i) << 8 * i;
  return number;
}

}  // namespace

void rle_reference::read(std::string_view part) {
  if (width_ == 0) {
    width_ = number_at(part, 10, 2);
    return;
  }
  enum : std::uint8_t { raw = 1, runs, repeated };
  const std::uint64_t kind = number_at(part, 0, 4);
  const std::string_view payload = part.substr(32, number_at(part, 4, 4));
  if (kind == raw) pending_ = payload;
  if (kind == runs) read_runs(payload);
  if (kind == repeated) repeat(payload, number_at(part, 16, 8) / width_);
  flush();
}

void rle_reference::repeat(std::string_view symbol, std::uint64_t copies) {
  constexpr std::size_t most_pending = 1 << 16;
  for (; copies > 0; --copies) {
    for (const char byte : symbol) pending_.push_back(byte);
    if (pending_.size() >= most_pending) flush();
  }
}

void rle_reference::read_runs(std::string_view payload) {
  std::size_t next_symbol = 4;
  const auto emit = [&](std::uint64_t length) {
    repeat(payload.substr(next_symbol, width_), length);
    next_symbol += width_;
  };
  for (std::size_t at = 4 + number_at(payload, 0, 4) * width_; at < payload.size();) {
    std::uint64_t token = 0;
    std::uint64_t weight = 1;
    for (; byte_at(payload, at) >= 128; weight *= 128) {
      token += (byte_at(payload, at++) - 128) * weight;
    }
    token += byte_at(payload, at++) * weight;
    if (token % 2 == 0) {
      emit(token / 2 + 2);
    } else {
      for (std::uint64_t i = 0; i <= token / 2; ++i) emit(1);
    }
  }
}

void rle_reference::flush() {
  on_original_(pending_);
  pending_.clear();
}

}  // namespace skerry::oracles
