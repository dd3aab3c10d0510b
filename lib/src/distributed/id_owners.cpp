#include "distributed/id_owners.hpp"

#include "distributed/id_list.hpp"

namespace skerry::detail {
namespace {

// The hash is SplitMix64's, and must not be the table's: a rank's ids would crowd into one part.
int owner_of(const vertex_id& id, int ranks) {
  std::uint64_t hash = id.kind == id_kind::text ? std::hash<std::string_view>{}(id.text) : id.value;
  hash = (hash ^ (hash >> 30)) * 0xBF58476D1CE4E5B9;
  hash = (hash ^ (hash >> 27)) * 0x94D049BB133111EB;
  return static_cast<int>((hash >> 32) * ranks >> 32);
}

// In the order of their slots, ids would all probe the same end of the owner's table.
array<id_slot, cpu> in_number_order(id_inventory batch, vertex_t numbers) {
  array<id_slot, cpu> ids(batch.host, numbers);
  clear(batch.host, ids.data(), ids.size());
  const array<vertex_t, cpu> number_of = batch.numbers();
  for_each(batch.host, std::ssize(number_of), [&](std::int64_t i) {
    constexpr std::int64_t lookahead = 32;
    if (i + lookahead < std::ssize(number_of)) __builtin_prefetch(&ids[number_of[i + lookahead]]);
    ids[number_of[i]] = batch.ids[i];
  });
  return ids;
}

// The table takes pairs of ids that have one side.
void number_side(vertex_table& owned, const id_list& ids, id_side side, std::int64_t first,
                 std::int64_t last, vertex_t* numbers) {
  std::vector<std::int64_t> places;
  places.reserve(last - first + 1);
  for (std::int64_t i = first; i < last; ++i) {
    if (ids[i].side == side) places.push_back(i);
  }
  if (places.size() % 2 != 0) places.push_back(places.back());
  std::vector<std::uint64_t> values(places.size());
  std::vector<id_kind> kinds(ids.is_usual() ? 0 : places.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = ids.values()[places[i]];
  for (std::size_t i = 0; i < kinds.size(); ++i) kinds[i] = ids[places[i]].kind;

  auto place = places.begin();
  owned.map({.values = values, .kinds = kinds, .text = ids.text(), .common_side = side},
            [&](const numbered_edges& piece) {
              for (const edge pair : piece.graph.edges) {
                numbers[*place++] = pair.source;
                numbers[*place++] = pair.target;
              }
            });
}

array<vertex_t, cpu> number(const cpu& host, vertex_table& owned, const id_list& ids) {
  array<vertex_t, cpu> numbers(host, ids.size());
  for_each_range(host, ids.size(), items_per_task, [&](std::int64_t first, std::int64_t last) {
    number_side(owned, ids, id_side::plain, first, last, numbers.data());
    if (ids.is_usual()) return;
    number_side(owned, ids, id_side::left, first, last, numbers.data());
    number_side(owned, ids, id_side::right, first, last, numbers.data());
  });
  return numbers;
}

// One step. `is_vacant(i)` leaves an item out.
template <class IdAt, class IsVacant>
void enter(const team& all, vertex_table& owned, std::span<address> addresses, const IdAt& id_at,
           const IsVacant& is_vacant) {
  const int ranks = all.ranks.size();
  const dealing dealt(all, std::ssize(addresses), [&](std::int64_t i) {
    const int owner = is_vacant(i) ? dealing::nobody : owner_of(id_at(i), ranks);
    addresses[i] = address_of(std::max(owner, 0), 0);
    return owner;
  });
  dealt.reply(number(all.host, owned, id_list(all, dealt, id_at)),
              [&](std::int64_t i, vertex_t place) { addresses[i] |= address_of(0, place); });
}

}  // namespace

array<address, cpu> enter_ids(const team& all, vertex_table& owned, id_inventory batch,
                              vertex_t numbers) {
  const array<id_slot, cpu> ids = in_number_order(std::move(batch), numbers);
  array<address, cpu> addresses(all.host, numbers);
  in_steps(all, numbers, [&](std::int64_t first, std::int64_t length) {
    enter(
        all, owned, std::span<address>(addresses).subspan(first, length),
        [&](std::int64_t i) { return id_in(ids[first + i]); },
        [&](std::int64_t i) { return ids[first + i].empty(); });
  });
  return addresses;
}

array<address, cpu> enter_ids(const team& all, vertex_table& owned,
                              std::span<const vertex_id> ids) {
  array<address, cpu> addresses(all.host, ids.size());
  enter(
      all, owned, addresses, [&](std::int64_t i) -> const vertex_id& { return ids[i]; },
      [](std::int64_t /*i*/) { return false; });
  return addresses;
}

}  // namespace skerry::detail
