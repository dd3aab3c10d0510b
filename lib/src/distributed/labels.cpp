// A sample sort gives each rank a range of ids. A vertex's row is then its rank and its place
// there, so the first row of each component is a minimum, taken at its root.
#include "distributed/labels.hpp"

#include "distributed/id_list.hpp"
#include "streaming/text_store.hpp"

#include <ranges>

namespace skerry::detail {
namespace {

// Cuts the order of ids into a range for each rank.
class id_ranges {
 public:
  // Slots are in the order of a hash, so any of them are a random sample.
  id_ranges(const team& all, std::span<const id_slot> slots) : samples_(sample(all, slots)) {
    std::vector<vertex_id> sorted(samples_.size());
    for (std::size_t i = 0; i < sorted.size(); ++i) sorted[i] = samples_[i];
    std::ranges::sort(sorted);
    for (int rank = 1; rank < all.ranks.size() && !sorted.empty(); ++rank) {
      starts_.push_back(sorted[rank * sorted.size() / all.ranks.size()]);
    }
  }

  [[nodiscard]] int rank_of(const vertex_id& id) const {
    // With no branch on a comparison, which no predictor could learn.
    std::size_t rank = 0;
    for (std::size_t choices = starts_.size() + 1; choices > 1; choices -= choices / 2) {
      rank += choices / 2 * (starts_[rank + choices / 2 - 1] <= id ? 1 : 0);
    }
    return static_cast<int>(rank);
  }

  [[nodiscard]] declared_vertices part_of(const declared_vertices& declared, int rank) const {
    declared_vertices part;
    for (const declared_range& range : declared.ranges()) {
      const auto before = [&](int wanted) {
        const auto offsets = std::views::iota(std::int64_t{0}, range.ids.count);
        return *std::ranges::lower_bound(offsets, wanted, {}, [&](std::int64_t offset) {
          return rank_of({range.side, id_kind::natural, range.ids.first + offset, {}});
        });
      };
      const std::int64_t first = before(rank);
      part.add({range.side, {range.ids.first + first, before(rank + 1) - first}});
    }
    return part;
  }

 private:
  static id_list sample(const team& all, std::span<const id_slot> slots) {
    // Ranges differ from their fair size by a few per cent. Every rank holds all the samples.
    const std::size_t wanted = std::clamp((1 << 20) / all.ranks.size(), 128, 1024);
    const std::span own = slots.first(std::min(slots.size(), wanted));
    const std::vector out(all.ranks.size(), std::int64_t{std::ssize(own)});
    return {all, traffic::of(all.ranks, out),
            [&](std::int64_t i) { return id_in(own[i % own.size()]); }};
  }

  id_list samples_;
  // Of every rank but the first.
  std::vector<vertex_id> starts_;
};

// The vertices of this rank's range, numbered as they arrive.
struct arrivals {
  id_inventory table;
  text_store texts{};
  // For each partition.
  std::vector<array<address, cpu>> roots{};
};

id_slot slot_of(const vertex_id& id, vertex_t number, const cpu& host, text_store& texts) {
  const id_slot slot = id_slot::make(id.side, id.kind, id.value);
  if (id.kind != id_kind::text) return slot.with_payload(number);
  const stored_text* text = texts.draft(host, number, id.text);
  texts.keep_draft();
  return slot.with_payload(text->as_payload());
}

arrivals deal_ranges(const team& all, id_inventory owned,
                     std::span<const std::span<const address>> roots) {
  const id_ranges ranges(all, owned.ids);
  const array<vertex_t, cpu> numbers = owned.numbers();
  array<int, cpu> ranks(all.host, owned.ids.size());
  for_each_id(all.host, owned.ids,
              [&](std::int64_t i) { ranks[i] = ranges.rank_of(id_in(owned.ids[i])); });
  std::vector<std::int64_t> out(all.ranks.size());
  for (const int rank : ranks) ++out[rank];
  const std::int64_t count = traffic::of(all.ranks, std::move(out)).received();
  check_vertex_limit(count, max_dimension);

  arrivals own{{all.host, array<id_slot, cpu>(all.host, count),
                ranges.part_of(owned.declared, all.ranks.rank())}};
  while (own.roots.size() < roots.size()) own.roots.emplace_back(all.host, count);
  vertex_t next = 0;
  in_steps(all, std::ssize(ranks), [&](std::int64_t first, std::int64_t length) {
    const dealing dealt(all, length, [&](std::int64_t i) { return ranks[first + i]; });
    for (std::size_t partition = 0; partition < roots.size(); ++partition) {
      std::ranges::copy(
          dealt.send([&](std::int64_t i) { return roots[partition][numbers[first + i]]; }),
          own.roots[partition].data() + next);
    }
    const id_list ids(all, dealt, [&](std::int64_t i) { return id_in(owned.ids[first + i]); });
    for (std::int64_t i = 0; i < ids.size(); ++i, ++next) {
      own.table.ids[next] = slot_of(ids[i], next, all.host, own.texts);
    }
  });
  return own;
}

// For each place, the address of the first row in its component. `roots` are those of the numbers
// of `sorted`, and this rank has `own_roots` at most.
array<address, cpu> first_rows(const team& all, const id_labels& sorted, array<address, cpu> roots,
                               std::int64_t own_roots) {
  const std::int64_t places = std::ssize(roots);
  const std::span<const vertex_t> numbers = sorted.numbers();
  array<address, cpu> found(all.host, places);
  for_each(all.host, places, [&](std::int64_t place) { found[place] = roots[numbers[place]]; });
  roots = {};

  // With its halves swapped, an address is ordered by rank first.
  const auto swapped = [](address row) { return std::rotl(row, 32); };
  const auto root_at = [&](std::int64_t place) { return found[place]; };
  const int rank = all.ranks.rank();
  array<address, cpu> least(all.host, own_roots);
  for_each(all.host, own_roots, [&](std::int64_t i) { least[i] = ~address{0}; });
  combine_at(
      all, least.data(), places, root_at,
      [&](std::int64_t place) { return swapped(address_of(rank, place)); },
      [](address* item, address row) { relaxed_atomics::fetch_min(item, row); });
  fetch(all, least.data(), places, root_at,
        [&](std::int64_t place, address row) { found[place] = swapped(row); });
  return found;
}

// The name of each place's component, in one partition.
class component_names {
 public:
  component_names(const team& all, const id_labels& sorted, const array<address, cpu>& rows)
      : step_length_(items_per_step(all)), indices_(all.host, rows.size()) {
    in_steps(all, std::ssize(rows), [&](std::int64_t first, std::int64_t length) {
      const requests step(all, length, [&](std::int64_t i) { return rows[first + i]; });
      std::vector<vertex_id> answers(step.asked().size());
      for_each(all.host, std::ssize(answers),
               [&](std::int64_t i) { answers[i] = sorted.id_at(step.asked()[i]); });
      names_.emplace_back(all, step.dealt().counts().reversed(),
                          [&](std::int64_t i) { return answers[i]; });
      std::int32_t* const indices = indices_.data() + first;
      const std::span order = step.dealt().order();
      for_each(all.host, std::ssize(order),
               [&](std::int64_t i) { indices[order[i]] = static_cast<std::int32_t>(i); });
      for_each(all.host, length, [&](std::int64_t i) { indices[i] = indices[step.speaker(i)]; });
    });
  }

  [[nodiscard]] vertex_id at(std::int64_t place) const {
    return names_[place / step_length_][indices_[place]];
  }

 private:
  std::int64_t step_length_;
  // For each step.
  std::vector<id_list> names_;
  array<std::int32_t, cpu> indices_;
};

}  // namespace

struct distributed_labels::state {
  text_store texts;
  // Its own components mean nothing.
  id_labels sorted;
  std::vector<component_names> names{};
};

distributed_labels label(const team& all, id_inventory owned,
                         std::span<const std::span<const address>> roots) {
  arrivals own = deal_ranges(all, std::move(owned), roots);
  auto rows = std::make_unique<distributed_labels::state>(
      distributed_labels::state{std::move(own.texts), id_labels(std::move(own.table))});
  for (array<address, cpu>& each : own.roots) {
    rows->names.emplace_back(
        all, rows->sorted,
        first_rows(all, rows->sorted, std::move(each), std::ssize(roots.front())));
  }
  return distributed_labels(std::move(rows));
}

distributed_labels::distributed_labels(std::unique_ptr<state> rows) : state_(std::move(rows)) {}
distributed_labels::distributed_labels(distributed_labels&&) noexcept = default;
distributed_labels& distributed_labels::operator=(distributed_labels&&) noexcept = default;
distributed_labels::~distributed_labels() = default;

std::int64_t distributed_labels::rows() const { return state_->sorted.rows(); }

void distributed_labels::visit(std::int64_t first, std::int64_t last,
                               const id_labels::visitor& row) const {
  const id_labels& sorted = state_->sorted;
  const auto places = static_cast<vertex_t>(sorted.numbers().size());
  vertex_t place = *std::ranges::lower_bound(std::views::iota(0, places), first, {},
                                             [&](vertex_t each) { return sorted.row_of(each); });
  std::vector<vertex_id> components(state_->names.size());
  sorted.visit(first, last, [&](const vertex_id& vertex, auto /*alone*/) {
    // A declared id that no edge named has a row but no place.
    const bool has_place = places == rows() || (place < places && sorted.id_at(place) == vertex);
    for (std::size_t i = 0; i < components.size(); ++i) {
      components[i] = has_place ? state_->names[i].at(place) : vertex;
    }
    place += has_place ? 1 : 0;
    row(vertex, components);
  });
}

}  // namespace skerry::detail
