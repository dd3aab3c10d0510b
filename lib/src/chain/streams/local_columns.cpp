// Cuts an entry stream into blocks, and lists the columns that each uses. An entry then needs only
// 16 bits to name its column, and a block reads each item of x once, in ascending order.
#include "chain/kinds.hpp"
#include "chain/streams/stream_pattern.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {
namespace {

// The slots that a step adds to its block's hash set.
constexpr std::uint32_t set_slots_per_step = entries_per_step * 5 / 4;
constexpr std::uint32_t set_words_per_step = set_slots_per_step / word_bits;
static_assert(set_slots_per_step % word_bits == 0);
// A block that ends with a region has up to twice the entries, and its slots have 16 bits too.
static_assert(2 * entries_per_block / entries_per_step * set_slots_per_step <= UINT16_MAX);

// The position at which each block starts, and then the number of positions.
local_array<std::int64_t> cut_blocks(const this_backend& on, row_sequence rows,
                                     const local_array<index_t>& region_starts) {
  const index_t* regions = region_starts.data();
  const std::int64_t region_count = std::ssize(region_starts);
  const std::int64_t blocks = divide_up(rows.positions, entries_per_block);
  return tabulate<std::int64_t>(on, blocks + 1, [=] SKERRY_PORTABLE(std::int64_t block) {
    const std::int64_t even = std::min(block * entries_per_block, rows.positions);
    if (region_count == 0 || block == 0 || block == blocks) return even;
    const auto start_of = [&](std::int64_t region) { return rows.starts[regions[region]]; };
    const std::int64_t next =
        bisect(0, region_count, [&](std::int64_t region) { return start_of(region) > even; });
    const std::int64_t back = even - start_of(next - 1);
    const std::int64_t ahead = start_of(next) - even;
    if (std::min(back, ahead) >= entries_per_block / 2) return even;
    return back < ahead ? even - back : even + ahead;
  });
}

// Cuts each range of `starts` into as few pieces as leave none longer than `longest(range)`.
struct finer_cuts {
  // The first piece of each range, and then the number of pieces.
  local_array<std::int64_t> firsts;
  local_array<std::int64_t> starts;
};

template <class Longest>
finer_cuts cut_finer(const this_backend& on, const local_array<std::int64_t>& start_array,
                     const Longest& longest) {
  const std::int64_t* starts = start_array.data();
  const std::int64_t ranges = std::ssize(start_array) - 1;
  auto first_array = sums_before(on, ranges, [=] SKERRY_PORTABLE(std::int64_t i) {
    return divide_up(starts[i + 1] - starts[i], longest(i));
  });
  const std::int64_t* firsts = first_array.data();
  auto pieces = tabulate<std::int64_t>(
      on, last_of(on, first_array) + 1, [=] SKERRY_PORTABLE(std::int64_t piece) {
        const std::int64_t i = count_below(firsts, ranges + 1, piece + 1) - 1;
        return i == ranges ? starts[i] : starts[i] + (piece - firsts[i]) * longest(i);
      });
  return {std::move(first_array), std::move(pieces)};
}

// A hash set of columns for each block, one after the other.
struct column_sets {
  local_array<std::uint32_t> block_of_step;
  local_array<std::uint32_t> slots;
  // For each entry, its slot in its block's set.
  local_array<local_code> slot_of_entry;
  // A bit for each slot that is taken, and how many are before each word of those.
  local_array<std::uint32_t> taken;
  local_array<std::int64_t> taken_before;
  local_array<std::uint32_t> first_columns;
};

column_sets collect_columns(const this_backend& on, const stream_pattern& stream,
                            const local_array<std::int64_t>& first_step_array) {
  const std::int64_t* first_steps = first_step_array.data();
  const std::int64_t blocks = std::ssize(first_step_array) - 1;
  column_sets result{tabulate<std::uint32_t>(on, stream.steps,
                                             [=] SKERRY_PORTABLE(std::int64_t step) {
                                               return count_below(first_steps, blocks, step + 1) -
                                                      1;
                                             }),
                     zeros<std::uint32_t>(on, stream.steps * set_slots_per_step),
                     local_array<local_code>(on, stream.codes.size()),
                     local_array<std::uint32_t>(on, stream.steps * set_words_per_step),
                     {},
                     {}};
  const std::uint32_t* block_of_step = result.block_of_step.data();
  std::uint32_t* slots = result.slots.data();
  local_code* slot_of_entry = result.slot_of_entry.data();
  const wide_code* codes = stream.codes.data();
  for_each(on, std::ssize(stream.codes), [=] SKERRY_PORTABLE(std::int64_t i) {
    const wide_code column = codes[i] & ~ends_row<wide_code>;
    if (column == 0) return;
    const std::int64_t* own = first_steps + block_of_step[i / entries_per_step];
    const auto size = static_cast<std::uint32_t>(own[1] - own[0]) * set_slots_per_step;
    slot_of_entry[i] =
        static_cast<local_code>(claim_slot(slots + own[0] * set_slots_per_step, size, column).slot);
  });
  pack_bits(on, std::ssize(result.slots), result.taken.data(),
            [=] SKERRY_PORTABLE(std::int64_t i) { return slots[i] != 0; });
  const std::uint32_t* taken = result.taken.data();
  result.taken_before =
      sums_before(on, std::ssize(result.taken),
                  [=] SKERRY_PORTABLE(std::int64_t i) { return count_bits(taken[i]); });
  const std::int64_t* taken_before = result.taken_before.data();
  result.first_columns =
      tabulate<std::uint32_t>(on, blocks + 1, [=] SKERRY_PORTABLE(std::int64_t i) {
        return taken_before[first_steps[i] * set_words_per_step];
      });
  return result;
}

int longest_list(const this_backend& on, const column_sets& sets) {
  const std::uint32_t* firsts = sets.first_columns.data();
  auto negated = zeros<int>(on, 1);
  int* least = negated.data();
  for_each(on, std::ssize(sets.first_columns) - 1, [=] SKERRY_PORTABLE(std::int64_t i) {
    relaxed_atomics::fetch_min(least, -static_cast<int>(firsts[i + 1] - firsts[i]));
  });
  return -read_item(on, least);
}

struct sorted_lists {
  local_array<index_t> columns;
  // For each slot that is taken, its column's code.
  local_array<local_code> codes;
};

sorted_lists sort_lists(const this_backend& on, const column_sets& sets, index_t columns) {
  const std::uint32_t* block_of_step = sets.block_of_step.data();
  const std::uint32_t* first_columns = sets.first_columns.data();
  const std::uint32_t* taken = sets.taken.data();
  const std::int64_t* taken_before = sets.taken_before.data();
  const std::uint32_t* slots = sets.slots.data();
  const std::int64_t count = last_of(on, sets.taken_before);
  const auto column_bits = static_cast<int>(std::bit_width(static_cast<std::uint32_t>(columns)));
  sorted_keys sorted{
      local_array<std::uint64_t>(on, count),
      tabulate<std::int64_t>(on, count, [] SKERRY_PORTABLE(std::int64_t i) { return i; })};
  std::uint64_t* unsorted = sorted.keys.data();
  for_each(on, std::ssize(sets.taken), [=] SKERRY_PORTABLE(std::int64_t i) {
    const std::uint64_t block = block_of_step[i / set_words_per_step];
    std::uint64_t* next = unsorted + taken_before[i];
    for (std::uint32_t word = taken[i]; word != 0; word &= word - 1) {
      *next++ = block << column_bits | (slots[i * word_bits + lowest_bit(word)] - 1);
    }
  });
  sort_by_key(on, sorted.keys, sorted.origins,
              column_bits + static_cast<int>(std::bit_width(sets.first_columns.size())));

  const std::uint64_t* keys = sorted.keys.data();
  const std::int64_t* origins = sorted.origins.data();
  local_array<local_code> code_array(on, count);
  local_code* codes = code_array.data();
  auto listed = tabulate<index_t>(on, count, [=] SKERRY_PORTABLE(std::int64_t i) {
    codes[origins[i]] = static_cast<local_code>(i + 1 - first_columns[keys[i] >> column_bits]);
    return keys[i] & ((std::uint64_t{1} << column_bits) - 1);
  });
  return {std::move(listed), std::move(code_array)};
}

}  // namespace

local_stream stream_in_blocks(const this_backend& on, row_sequence rows,
                              const local_array<index_t>& region_starts, int value_bytes) {
  auto [first_step_array, step_starts] =
      cut_finer(on, cut_blocks(on, rows, region_starts),
                [] SKERRY_PORTABLE(std::int64_t /*block*/) { return entries_per_step; });
  stream_pattern stream = fill_stream(on, rows, step_starts, nullptr);

  column_sets sets = collect_columns(on, stream, first_step_array);
  int longest = longest_list(on, sets);
  const int most = most_local_columns(value_bytes);
  if (longest > most) {
    // A block with too many columns is cut into blocks with no more entries than that.
    const std::uint32_t* firsts = sets.first_columns.data();
    first_step_array = cut_finer(on, first_step_array, [=] SKERRY_PORTABLE(std::int64_t i) {
                         const bool fits = static_cast<int>(firsts[i + 1] - firsts[i]) <= most;
                         return fits ? INT32_MAX : most / entries_per_step;
                       }).starts;
    sets = {};
    sets = collect_columns(on, stream, first_step_array);
    longest = longest_list(on, sets);
  }
  sorted_lists sorted = sort_lists(on, sets, rows.matrix.columns);

  const std::int64_t* first_steps = first_step_array.data();
  local_stream result{
      {tabulate<std::uint32_t>(on, std::ssize(first_step_array),
                               [=] SKERRY_PORTABLE(std::int64_t i) { return first_steps[i]; }),
       std::move(sets.first_columns), std::move(sorted.columns), longest},
      local_array<local_code>(on, stream.codes.size()),
      std::move(stream.sources),
      {}};
  const std::uint32_t* block_of_step = sets.block_of_step.data();
  const mark_ranks taken{sets.taken.data(), sets.taken_before.data()};
  const local_code* code_of_slot = sorted.codes.data();
  const local_code* slot_of_entry = sets.slot_of_entry.data();
  const wide_code* wide = stream.codes.data();
  local_code* codes = result.codes.data();
  for_each_light(on, std::ssize(result.codes), [=] SKERRY_PORTABLE(std::int64_t i) {
    std::uint32_t code = wide[i] >= ends_row<wide_code> ? ends_row<local_code> : 0;
    if ((wide[i] & ~ends_row<wide_code>) != 0) {
      const std::int64_t first_step = first_steps[block_of_step[i / entries_per_step]];
      code |= code_of_slot[taken.of(first_step * set_slots_per_step + slot_of_entry[i])];
    }
    codes[stream_place(i, sizeof(local_code))] = static_cast<local_code>(code);
  });

  const block_lists lists = result.blocks.borrow();
  const index_t* first_rows = stream.first_rows.data();
  const std::int64_t shares = lists.blocks * shares_per_block;
  result.first_rows = tabulate<index_t>(on, shares + 1, [=] SKERRY_PORTABLE(std::int64_t i) {
    const auto in_block = static_cast<int>(i % shares_per_block);
    return i == shares ? rows.matrix.rows
                       : first_rows[lists.first_step(i / shares_per_block, in_block)];
  });
  return result;
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
