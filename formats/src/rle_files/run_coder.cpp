#include "rle_files/run_coder.hpp"

#include "rle_files/layout.hpp"

#include <skerry/rle.hpp>

#include <algorithm>

namespace skerry::detail {
namespace {

// A payload is the number of runs, their symbols, and tokens for their lengths. An even token t is
// one run of t / 2 + 2, and an odd one is t / 2 + 1 runs of 1, so that noise costs only its
// symbols.
using length = std::uint32_t;
constexpr std::size_t count_bytes = sizeof(std::uint32_t);

// A token takes 7 bits a byte, lowest first. The top bit is set in all its bytes but the last.
constexpr int digit_bits = 7;
constexpr std::uint32_t more_digits = 1U << digit_bits;
constexpr int most_digits = 3;
static_assert(2 * rle_block_bytes <= 1U << most_digits * digit_bits);

// Returns the end of the tokens, or null if they would reach `limit`.
char* write_tokens(std::span<const length> lengths, char* to, const char* limit) {
  for (auto run = lengths.begin(); run != lengths.end();) {
    std::uint32_t token = 0;
    if (*run > 1) {
      token = 2 * (*run++ - 2);
    } else {
      const auto longer = std::find_if(run, lengths.end(), [](length each) { return each > 1; });
      token = 2 * static_cast<std::uint32_t>(longer - run) - 1;
      run = longer;
    }
    for (bool last = false; !last; token >>= digit_bits) {
      last = token < more_digits;
      *to++ = static_cast<char>(last ? token : token | more_digits);
      if (to == limit) return nullptr;
    }
  }
  return to;
}

std::uint32_t take_token(std::string_view& tokens) {
  std::uint32_t token = 0;
  for (int digit = 0; digit < most_digits; ++digit) {
    if (tokens.empty()) throw rle_fault("a block has fewer lengths than runs");
    const std::uint32_t byte = static_cast<unsigned char>(tokens.front());
    tokens.remove_prefix(1);
    token |= (byte % more_digits) << digit * digit_bits;
    if (byte < more_digits) return token;
  }
  throw rle_fault("a run's length takes more than 3 bytes");
}

// Fills `lengths`, and returns their sum.
std::uint64_t read_tokens(std::string_view tokens, std::span<length> lengths) {
  constexpr const char* excess = "a block has more lengths than runs";
  std::uint64_t sum = 0;
  while (!lengths.empty()) {
    const std::uint32_t token = take_token(tokens);
    const bool singles = token % 2 == 1;
    const std::uint32_t count = singles ? token / 2 + 1 : 1;
    const length each = singles ? 1 : token / 2 + 2;
    if (count > lengths.size()) throw rle_fault(excess);
    std::fill_n(lengths.begin(), count, each);
    lengths = lengths.subspan(count);
    sum += count * each;
  }
  if (!tokens.empty()) throw rle_fault(excess);
  return sum;
}

template <class Bits>
std::span<const Bits> symbols_in(std::string_view bytes) {
  return {reinterpret_cast<const Bits*>(bytes.data()), bytes.size() / sizeof(Bits)};
}

template <class Bits, backend B>
std::size_t find_runs(const B& on, std::span<const Bits> items, view<Bits, cpu> symbols,
                      view<length, cpu> lengths) {
  if constexpr (std::same_as<B, cpu>) {
    return rle_encode(on, items, symbols, lengths);
  } else {
    runs<Bits, B> found{{on, symbols.size()}, {on, lengths.size()}};
    const std::size_t count =
        rle_encode(on, to_backend(on, items), found.symbols.borrow(), found.lengths.borrow());
    const std::size_t written = std::min(count, symbols.size());
    copy(on, found.symbols.borrow().subview(0, written), symbols.subview(0, written));
    copy(on, found.lengths.borrow().subview(0, written), lengths.subview(0, written));
    return count;
  }
}

template <class Bits, backend B>
void expand(const B& on, runs_view<Bits, cpu> encoded, view<Bits, cpu> items) {
  if constexpr (std::same_as<B, cpu>) {
    rle_decode(on, encoded, items);
  } else {
    copy(on, rle_decode(on, encoded).borrow(), items);
  }
}

}  // namespace

// The threads are busy with a block each, so none starts more.
run_coder::run_coder(const any_backend& on, int width)
    : on_(std::holds_alternative<cpu>(on) ? cpu(1) : on), width_(width) {}

// Calls `action(backend, Bits{})`.
template <class Action>
auto run_coder::dispatch(const Action& action) const {
  std::unique_lock lock(device_in_use_, std::defer_lock);
  if (!std::holds_alternative<cpu>(on_)) lock.lock();
  return std::visit(
      [&](const auto& on) {
        if (width_ == 1) return action(on, std::uint8_t{});
        if (width_ == 2) return action(on, std::uint16_t{});
        if (width_ == 4) return action(on, std::uint32_t{});
        return action(on, std::uint64_t{});
      },
      on_);
}

run_coder::packed run_coder::pack(std::string_view original, char* payload,
                                  run_scratch& scratch) const {
  const std::span lengths = scratch.lengths.room_for<length>(original.size() / width_);
  const std::size_t runs = dispatch([&]<class Bits>(const auto& on, Bits) {
    return find_runs<Bits>(on, symbols_in<Bits>(original),
                           scratch.symbols.room_for<Bits>(lengths.size()), lengths);
  });
  const std::size_t symbol_bytes = runs * width_;
  if (count_bytes + symbol_bytes >= original.size()) return {runs, std::nullopt};
  const char* end = write_tokens(lengths.first(runs), payload + count_bytes + symbol_bytes,
                                 payload + original.size());
  if (end == nullptr) return {runs, std::nullopt};
  put_number(payload, static_cast<std::uint32_t>(runs));
  std::ranges::copy(scratch.symbols.room_for(symbol_bytes), payload + count_bytes);
  return {runs, end - payload};
}

void run_coder::unpack(std::string_view payload, std::span<char> original,
                       run_scratch& scratch) const {
  if (payload.size() < count_bytes) throw rle_fault("a block has no count of its runs");
  const std::size_t runs = get_number<std::uint32_t>(&payload.front());
  payload.remove_prefix(count_bytes);
  if (runs > payload.size() / width_) throw rle_fault("a block has fewer symbols than runs");
  const std::span symbols = scratch.symbols.room_for(runs * width_);
  const std::span lengths = scratch.lengths.room_for<length>(runs);
  payload.copy(symbols.data(), symbols.size());
  if (read_tokens(payload.substr(symbols.size()), lengths) * width_ != original.size()) {
    throw rle_fault("a block's runs do not add up to its size");
  }
  dispatch([&]<class Bits>(const auto& on, Bits) {
    expand<Bits>(on, {symbols_in<Bits>({symbols.data(), symbols.size()}), lengths},
                 std::span(reinterpret_cast<Bits*>(original.data()), original.size() / width_));
  });
}

std::size_t run_coder::count_runs(std::string_view original) const {
  return dispatch([&]<class Bits>(const auto& on, Bits) {
    return find_runs<Bits>(on, symbols_in<Bits>(original), {}, {});
  });
}

}  // namespace skerry::detail
