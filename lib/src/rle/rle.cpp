// Cuts an encoding into slices, and checks runs before they are decoded.
#include "backend/portable.hpp"
#include "rle/steps.hpp"

#include <algorithm>
#include <string>

namespace skerry::detail {
namespace {

// The number of items that the offsets of `lengths` end at.
template <class Length>
std::size_t checked_total(const this_backend& on, view<const Length, this_backend> lengths,
                          const array<std::int64_t, this_backend>& offsets) {
  const std::int64_t total = read_item(on, offsets.data() + offsets.size() - 1);
  if (total <= max_decoded_items) return total;
  const Length* length = lengths.data();
  const auto empty = first_where(
      on, std::ssize(lengths), [=] SKERRY_PORTABLE(std::int64_t run) { return length[run] == 0; });
  if (empty) throw input_error("run " + std::to_string(*empty) + " has length 0");
  throw input_error("the runs add up to more than 2^48 items");
}

}  // namespace

template <backend B, class Bits, class Length>
std::size_t encode_runs(const B& on, view<const Bits, B> items, view<Bits, B> symbols,
                        view<Length, B> lengths, encoding_limits limits) {
  const auto longest =
      std::min<std::uint64_t>(limits.run_length, std::numeric_limits<Length>::max());
  const std::size_t room = std::min(symbols.size(), lengths.size());
  std::size_t runs = 0;
  std::uint64_t open_length = 0;
  for (std::size_t done = 0; done < items.size();) {
    // No run reaches the longest length inside a slice. The item that would take it there is a
    // slice of its own, and closes it.
    const std::uint64_t spare = longest - 1 - open_length;
    const auto size =
        std::min({items.size() - done, limits.slice_items, std::max<std::uint64_t>(spare, 1)});
    const std::size_t written = std::min(runs, room);
    const run_ends ends = encode_slice(
        on, encoding_slice<Bits, Length>{.items = items.data() + done,
                                         .size = static_cast<int>(size),
                                         .closed = spare == 0 || done + size == items.size(),
                                         .carried = static_cast<Length>(open_length),
                                         .symbols = symbols.data() + written,
                                         .lengths = lengths.data() + written,
                                         .room = static_cast<int>(std::min(room - written, size))});
    open_length = (ends.count == 0 ? open_length : 0) + size - ends.reach;
    runs += ends.count;
    done += size;
  }
  return runs;
}

template <backend B, class Length>
std::size_t decoded_size(const B& on, view<const Length, B> lengths) {
  return checked_total(on, lengths, group_offsets(on, lengths));
}

template <backend B, class Bits, class Length>
void decode_runs(const B& on, view<const Bits, B> symbols, view<const Length, B> lengths,
                 view<Bits, B> items) {
  if (symbols.size() != lengths.size()) {
    throw input_error("the runs have " + std::to_string(symbols.size()) + " symbols and " +
                      std::to_string(lengths.size()) + " lengths");
  }
  const auto offsets = group_offsets(on, lengths);
  if (const std::size_t total = checked_total(on, lengths, offsets); total != items.size()) {
    throw input_error("cannot decode " + std::to_string(total) + " items into room for " +
                      std::to_string(items.size()));
  }
  expand_runs(on, symbols.data(), lengths, offsets.borrow(), items);
}

template std::size_t decoded_size(const this_backend&, view<const std::uint32_t, this_backend>);
template std::size_t decoded_size(const this_backend&, view<const std::uint64_t, this_backend>);

#define SKERRY_INSTANTIATE(Bits, Length)                                                 \
  template std::size_t encode_runs(const this_backend&, view<const Bits, this_backend>,  \
                                   view<Bits, this_backend>, view<Length, this_backend>, \
                                   encoding_limits);                                     \
  template void decode_runs(const this_backend&, view<const Bits, this_backend>,         \
                            view<const Length, this_backend>, view<Bits, this_backend>);
SKERRY_FOR_EACH_RUN_TYPE(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
