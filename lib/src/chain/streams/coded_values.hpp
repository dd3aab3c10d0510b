// The values of an entry stream. Patterns, ratings and counts have few distinct ones, which a
// dictionary holds, so that an entry takes two bytes, one or none.
#pragma once

#include "chain/kinds.hpp"
#include "chain/packed_values.hpp"
#include "chain/sparse_rows.hpp"
#include "chain/streams/entry_stream.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

inline constexpr std::int64_t most_byte_kinds = 256;

template <class Number>
struct value_items {
  const Number* values;

  [[nodiscard]] SKERRY_PORTABLE std::uint64_t hash(std::int64_t i) const {
    return bits_of(values[i]).hashed(1);
  }
  [[nodiscard]] SKERRY_PORTABLE bool equal(std::int64_t i, std::int64_t j) const {
    return bits_of(values[i]) == bits_of(values[j]);
  }
};

// Nothing if there are more than `most` values, or one that is not finite: padding takes a value
// from the dictionary too, and multiplies it by zero. Waits.
template <class Number>
std::optional<item_kinds> find_dictionary(const this_backend& on, const Number* values,
                                          std::int64_t count, std::int64_t most) {
  auto kinds = find_kinds(on, value_items<Number>{values}, count, most);
  if (!kinds) return std::nullopt;
  const std::uint32_t* examples = kinds->examples.data();
  const auto is_odd = [=] SKERRY_PORTABLE(std::int64_t i) {
    return !is_finite(values[examples[i]]);
  };
  if (first_where(on, std::ssize(kinds->examples), is_odd)) return std::nullopt;
  return kinds;
}

// The items that a dictionary of so many values has room for, so that a few new ones fit too.
constexpr std::int64_t table_size_for(std::int64_t kinds) {
  return kinds <= 1 ? kinds : divide_up(kinds, most_byte_kinds) * most_byte_kinds;
}

// A table of no size stands for plain values.
constexpr int bytes_per_value(std::int64_t table_size, int plain_bytes) {
  if (table_size == 0) return plain_bytes;
  return table_size == 1 ? 0 : table_size == most_byte_kinds ? 1 : 2;
}

template <class Number>
class coded_values {
 public:
  coded_values(const this_backend& on, local_array<source_t> sources, const Number* origin,
               std::int64_t entries, const std::optional<item_kinds>& dictionary)
      : sources_(std::move(sources)),
        origin_(origin),
        entries_(entries),
        table_(
            zeros<Number>(on, dictionary ? table_size_for(std::ssize(dictionary->examples)) : 0)),
        plain_(on, table_.empty() ? sources_.size() : 0),
        bytes_(on, std::ssize(table_) == most_byte_kinds ? sources_.size() : 0),
        words_(on, std::ssize(table_) > most_byte_kinds ? sources_.size() : 0) {
    fill(on, dictionary);
  }

  // Returns false if the values no longer fit the table.
  bool refresh(const this_backend& on) {
    std::optional<item_kinds> dictionary;
    if (!table_.empty()) {
      dictionary = find_dictionary(on, origin_, entries_, std::ssize(table_));
      if (!dictionary) return false;
    }
    fill(on, dictionary);
    return true;
  }

  [[nodiscard]] stream_values<Number> borrow() const {
    return {plain_.data(), bytes_.data(), words_.data(), table_.data(),
            static_cast<int>(table_.size())};
  }
  // What a layout's name ends in.
  [[nodiscard]] const char* suffix() const {
    return table_.empty() ? "" : table_.size() == 1 ? "-constant" : "-coded";
  }

  // nvcc wants a function that holds a device lambda to be public.
  void fill(const this_backend& on, const std::optional<item_kinds>& dictionary) {
    const Number* origin = origin_;
    if (!dictionary) return place(on, origin, plain_);
    const std::uint32_t* examples = dictionary->examples.data();
    Number* table = table_.data();
    for_each(on, std::ssize(dictionary->examples),
             [=] SKERRY_PORTABLE(std::int64_t i) { table[i] = origin[examples[i]]; });
    place(on, dictionary->of_item.data(), bytes_);
    place(on, dictionary->of_item.data(), words_);
  }

  template <class From, class Item>
  void place(const this_backend& on, const From* from, local_array<Item>& placed) const {
    const source_t* sources = sources_.data();
    Item* to = placed.data();
    for_each_light(on, std::ssize(placed), [=] SKERRY_PORTABLE(std::int64_t slot) {
      to[stream_place(slot, sizeof(Item))] =
          sources[slot] == no_source ? Item{} : static_cast<Item>(from[sources[slot]]);
    });
  }

 private:
  local_array<source_t> sources_;
  const Number* origin_;
  std::int64_t entries_;
  local_array<Number> table_;
  local_array<Number> plain_;
  local_array<std::uint8_t> bytes_;
  local_array<std::uint16_t> words_;
};

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
