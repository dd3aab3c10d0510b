#include <skerry/detail/id_labels.hpp>

#include "backend/cpu_loops.hpp"
#include "streaming/id_inventory.hpp"
#include "streaming/sample_sort.hpp"
#include "streaming/text_store.hpp"
#include "streaming/thresholds.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <numeric>
#include <optional>
#include <span>

namespace skerry::detail {
namespace {

// Puts eight bytes of a text, after the first `skipped`, in place of its hash, so that most
// comparisons among texts that share those never read them.
id_slot sortable(id_slot slot, std::size_t skipped) {
  if (slot.kind() != id_kind::text) return slot;
  const std::string_view text = text_in(slot)->bytes();
  std::uint64_t bits = 0;
  for (std::size_t i = skipped; i < skipped + sizeof(bits); ++i) {
    bits = (bits << 8) | (i < text.size() ? static_cast<unsigned char>(text[i]) : 0U);
  }
  return id_slot::make(slot.side(), id_kind::text, bits).with_payload(slot.payload());
}

constexpr auto same_key = [](id_slot a, id_slot b) {
  return ((a.key ^ b.key) | (a.tag() ^ b.tag())) == 0;
};
// By tag and then by key, with no branch.
constexpr auto key_less = [](id_slot a, id_slot b) {
  return a.tag() < b.tag() + static_cast<int>(a.key < b.key);
};
constexpr auto id_less = [](id_slot a, id_slot b) {
  return same_key(a, b) ? id_in(a) < id_in(b) : key_less(a, b);
};

// How many leading bytes of `model` the texts among `ids` all have.
std::size_t shared_bytes(std::span<const id_slot> ids, std::string_view model) {
  constexpr std::size_t lookahead = 16;
  for (std::size_t i = 0; i < ids.size() && !model.empty(); ++i) {
    if (i + lookahead < ids.size()) prefetch_text(ids[i + lookahead]);
    if (ids[i].kind() != id_kind::text) continue;
    if (const std::string_view text = text_in(ids[i])->bytes(); !text.starts_with(model)) {
      model = {model.begin(), std::ranges::mismatch(model, text).in1};
    }
  }
  return model.size();
}

// Texts whose keys tie get new keys, from where they start to differ.
void sort_bucket(std::span<id_slot> ids) {
  sort_in_cache(ids, key_less);
  auto first = std::ranges::adjacent_find(ids, same_key);
  while (first != ids.end()) {
    const auto last = std::find_if_not(first, ids.end(), std::bind_front(same_key, *first));
    const std::span tied(first, last);
    const std::size_t skipped = shared_bytes(tied, id_in(*first).text);
    for (id_slot& id : tied) id = sortable(id, skipped);
    sort_in_cache(tied, id_less);
    first = std::adjacent_find(last, ids.end(), same_key);
  }
}

std::size_t shared_bytes(const cpu& host, std::span<const id_slot> ids, std::string_view model) {
  std::size_t shared = model.size();
  for_each_range(host, std::ssize(ids), items_per_task, [&](std::int64_t first, std::int64_t last) {
    relaxed_atomics::fetch_min(&shared, shared_bytes(ids.subspan(first, last - first), model));
  });
  return shared;
}

array<id_slot, cpu> sort_ids(const cpu& host, array<id_slot, cpu> ids) {
  if (const auto* text = std::ranges::find(ids, id_kind::text, &id_slot::kind); text != ids.end()) {
    // Bytes that all texts start with, as URLs do, would only make every key the same.
    const std::size_t skipped = shared_bytes(host, ids, id_in(*text).text);
    for_each_id(host, ids, [&](std::int64_t i) { ids[i] = sortable(ids[i], skipped); });
  }
  sample_sort(host, ids, id_less, sort_bucket);
  return ids;
}

// Gives each place the first place in its component. `first_with_label` is room to work in.
void find_first_in_component(const cpu& host, const array<vertex_t, cpu>& numbers,
                             view<const vertex_t, cpu> labels, view<vertex_t, cpu> first_with_label,
                             view<vertex_t, cpu> result) {
  const std::int64_t places = std::ssize(numbers);
  for_each(host, std::ssize(labels), [&](std::int64_t i) { first_with_label[i] = max_dimension; });
  for_each(host, places, [&](std::int64_t i) { result[i] = labels[numbers[i]]; });
  for_each(host, places, [&](std::int64_t i) {
    // The misses of atomic updates do not overlap by themselves.
    constexpr std::int64_t lookahead = 32;
    if (i + lookahead < places) {
      __builtin_prefetch(&first_with_label[result[i + lookahead]]);
    }
    relaxed_atomics::fetch_min(&first_with_label[result[i]], static_cast<vertex_t>(i));
  });
  for_each(host, places, [&](std::int64_t i) { result[i] = first_with_label[result[i]]; });
}

}  // namespace

struct id_labels::state {
  // Consecutive rows: those of a declared range, named by edges or not, or named ids outside all.
  struct stretch {
    std::int64_t first_row;
    std::int64_t rows;
    std::int64_t first_place;
    std::optional<declared_range> declared;
  };

  // The components of some consecutive places, a row of partitions after another. Names and texts
  // lie all over memory, and a visitor is too slow to overlap their misses, so they are found
  // first.
  struct prepared_rows {
    std::int64_t first = 0;
    std::int64_t last = 0;
    std::vector<vertex_t> names;
    std::vector<vertex_id> components;
  };

  cpu host;
  std::size_t number_count = 0;
  // By place.
  array<id_slot, cpu> ids;
  array<vertex_t, cpu> numbers;
  // With one partition, the first place in each place's component.
  array<vertex_t, cpu> names;
  // With several, a place is first in its component down to a level, where it joins that of its
  // name.
  struct link {
    vertex_t name;
    int level;
  };
  array<link, cpu> links;
  // The level of each partition, and the partitions from the highest level to the lowest.
  std::vector<int> partition_levels{1};
  std::vector<std::size_t> falling{0};
  std::vector<stretch> stretches;
  std::int64_t rows = 0;

  explicit state(id_inventory table) : host(table.host) {
    if (!table.is_sorted) table.ids = sort_ids(host, std::move(table.ids));
    numbers = table.numbers();
    ids = std::move(table.ids);
    lay_out(table.declared.ranges());
  }

  void name_components(const threshold_levels& thresholds,
                       const std::function<partition(std::size_t)>& labels_in) {
    const int top = thresholds.top();
    partition_levels.resize(top);
    falling.resize(top);
    for (int i = 0; i < top; ++i) {
      partition_levels[i] = thresholds.of_partition(i);
      falling[top - partition_levels[i]] = i;
    }
    if (top > 1) links = {host, ids.size()};
    array<vertex_t, cpu> room;
    names = {host, ids.size()};
    for (int level = top; level > 0; --level) {
      const partition labels = labels_in(falling[top - level]);
      if (level == top) room = {host, labels.size()};
      find_first_in_component(host, numbers, labels, room, names);
      for_each(host, std::ssize(links), [&](std::int64_t place) {
        if (level == top || links[place].level == 0)
          links[place] = {names[place], names[place] == place ? 0 : level};
      });
    }
    if (top > 1) names = {};
    number_count = room.size();
  }

  [[nodiscard]] vertex_t name_at(vertex_t place, int level) const {
    if (links.empty()) return names.empty() ? place : names[place];
    while (links[place].level >= level) place = links[place].name;
    return place;
  }

  [[nodiscard]] static vertex_id id_at(const declared_range& range, std::int64_t offset) {
    return {range.side, id_kind::natural, range.ids.first + offset, {}};
  }

  void add_stretch(std::int64_t count, std::int64_t place, std::optional<declared_range> declared) {
    stretches.push_back({rows, count, place, declared});
    rows += count;
  }

  void lay_out(const std::vector<declared_range>& declared) {
    std::int64_t place = 0;
    for (const declared_range& range : declared) {
      const auto start = std::ranges::lower_bound(ids, id_at(range, 0), {}, id_in) - ids.begin();
      add_stretch(start - place, place, std::nullopt);
      add_stretch(range.ids.count, start, range);
      place =
          std::ranges::upper_bound(ids, id_at(range, range.ids.count - 1), {}, id_in) - ids.begin();
    }
    add_stretch(std::ssize(ids) - place, place, std::nullopt);
  }

  void prepare(std::int64_t first, std::int64_t last, prepared_rows& ready) const {
    const std::size_t width = falling.size();
    const auto count = static_cast<std::size_t>(last - first);
    ready.first = first;
    ready.last = last;
    ready.names.resize(count * width);
    for (std::size_t step = 0; step < width; ++step) {
      const std::size_t column = falling[step];
      for (std::size_t i = 0; i < count; ++i) {
        const vertex_t higher = step == 0 ? static_cast<vertex_t>(first + i)
                                          : ready.names[i * width + falling[step - 1]];
        // From one level to the next, a name changes once at most.
        const vertex_t name = links.empty()                                     ? name_at(higher, 1)
                              : links[higher].level == partition_levels[column] ? links[higher].name
                                                                                : higher;
        ready.names[i * width + column] = name;
        __builtin_prefetch(&ids[name]);
        if (step + 1 < width) __builtin_prefetch(&links[name]);
      }
    }
  }

  // At most `left` rows are still to be visited, this one included.
  void visit_named(std::int64_t place, std::int64_t left, prepared_rows& ready,
                   const visitor& row) const {
    constexpr std::int64_t burst = 256;
    constexpr std::int64_t step = 16;
    if (place < ready.first || place >= ready.last)
      prepare(place, std::min({place + burst, place + left, std::ssize(ids)}), ready);
    // The texts of a step of rows are fetched while the step before it is visited.
    const std::int64_t done = place - ready.first;
    const std::int64_t last =
        done % step == 0 ? std::min(done + 2 * step, ready.last - ready.first) : 0;
    for (std::int64_t soon = done == 0 ? 0 : done + step; soon < last; ++soon) {
      prefetch_text(ids[ready.first + soon]);
      for (std::size_t i = 0; i < falling.size(); ++i)
        prefetch_text(ids[ready.names[soon * falling.size() + i]]);
    }
    const vertex_t* name = &ready.names[(place - ready.first) * falling.size()];
    for (vertex_id& component : ready.components) component = id_in(ids[*name++]);
    row(id_in(ids[place]), ready.components);
  }

  void visit_declared(const declared_range& range, std::int64_t first, std::int64_t last,
                      prepared_rows& ready, const visitor& row) const {
    auto place = std::ranges::lower_bound(ids, id_at(range, first), {}, id_in) - ids.begin();
    for (std::int64_t offset = first; offset < last; ++offset) {
      const vertex_id id = id_at(range, offset);
      if (place < std::ssize(ids) && id_in(ids[place]) == id) {
        visit_named(place++, last - offset, ready, row);
      } else {
        std::ranges::fill(ready.components, id);
        row(id, ready.components);
      }
    }
  }
};

id_labels::id_labels(id_inventory table) : state_(std::make_unique<state>(std::move(table))) {}

id_labels::id_labels(id_inventory table, const std::vector<double>& thresholds,
                     const std::function<partition(std::size_t)>& labels_in)
    : id_labels(std::move(table)) {
  state_->name_components(threshold_levels(thresholds), labels_in);
}

id_labels::id_labels(vertex_table& table, table_after_sort afterwards)
    : id_labels(table.inventory(afterwards)) {}

id_labels::id_labels(vertex_table& table, table_after_sort afterwards,
                     const std::vector<double>& thresholds,
                     const std::function<partition(std::size_t)>& labels_in)
    : id_labels(table.inventory(afterwards), thresholds, labels_in) {}

id_labels::id_labels(id_labels&&) noexcept = default;
id_labels& id_labels::operator=(id_labels&&) noexcept = default;
id_labels::~id_labels() = default;

std::int64_t id_labels::rows() const { return state_->rows; }

void id_labels::visit(std::int64_t first, std::int64_t last, const visitor& row) const {
  state::prepared_rows ready;
  ready.components.resize(state_->falling.size());
  for (const state::stretch& stretch : state_->stretches) {
    const std::int64_t from = std::max<std::int64_t>(first - stretch.first_row, 0);
    const std::int64_t to = std::min(last - stretch.first_row, stretch.rows);
    if (from >= to) continue;
    if (stretch.declared) {
      state_->visit_declared(*stretch.declared, from, to, ready, row);
    } else {
      for (std::int64_t i = from; i < to; ++i)
        state_->visit_named(stretch.first_place + i, to - i, ready, row);
    }
  }
}

bool id_labels::contains(const vertex_id& id) const {
  const id_slot slot = id_slot::make(id.side, id.kind, id.value);
  return place_of(id) || std::ranges::any_of(state_->stretches, [&](const state::stretch& each) {
           return each.declared && each.declared->holds(slot);
         });
}

vertex_id id_labels::id_at(vertex_t place) const { return id_in(state_->ids[place]); }

std::optional<vertex_t> id_labels::place_of(const vertex_id& id) const {
  const auto found = std::ranges::equal_range(state_->ids, id, {}, id_in);
  if (found.empty()) return std::nullopt;
  return static_cast<vertex_t>(found.begin() - state_->ids.begin());
}

view<const vertex_t, cpu> id_labels::numbers() const { return state_->numbers; }

std::int64_t id_labels::row_of(vertex_t place) const {
  const auto after =
      std::ranges::upper_bound(state_->stretches, place, {}, &state::stretch::first_place);
  const state::stretch& stretch = *std::prev(after);
  if (!stretch.declared) return stretch.first_row + place - stretch.first_place;
  return stretch.first_row +
         static_cast<std::int64_t>(state_->ids[place].bits() - stretch.declared->ids.first);
}

vertex_t id_labels::places() const { return static_cast<vertex_t>(state_->ids.size()); }

vertex_t id_labels::component_of(vertex_t place, std::size_t partition_index) const {
  return state_->name_at(place, state_->partition_levels[partition_index]);
}

std::vector<vertex_t> id_labels::components(std::size_t partition_index) const {
  std::vector<vertex_t> names(places());
  for_each(state_->host, places(), [&](std::int64_t place) {
    names[place] = component_of(static_cast<vertex_t>(place), partition_index);
  });
  return names;
}

array<vertex_t, cpu> id_labels::places_of_numbers() const {
  array<vertex_t, cpu> places(state_->host, state_->number_count);
  for_each(state_->host, std::ssize(state_->numbers), [&](std::int64_t place) {
    places[state_->numbers[place]] = static_cast<vertex_t>(place);
  });
  return places;
}

}  // namespace skerry::detail
