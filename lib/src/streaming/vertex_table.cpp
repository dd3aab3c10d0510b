#include "backend/cpu_loops.hpp"
#include "streaming/text_words.hpp"
#include "streaming/vertex_table_state.hpp"

#include <algorithm>
#include <numeric>
#include <shared_mutex>

namespace skerry::detail {
namespace {

constexpr std::size_t first_slots = 1024;
constexpr vertex_t numbers_per_block = 256;
// Few enough to stay in cache and not hold up a rebuild; enough to make the gate cheap.
constexpr std::size_t ids_per_piece = std::size_t{1} << 14;
// Slots are fetched this many ids ahead, and stored texts half as many.
constexpr std::size_t lookahead = 32;

id_slot slot_for(const id_batch& batch, std::size_t i) {
  const id_kind kind = batch.kind(i);
  if (kind != id_kind::text) return id_slot::make(batch.side(i), kind, batch.values[i]);
  const std::string_view text = batch.text_of(i);
  return id_slot::make(batch.side(i), kind, hash_of(text.data(), text.size()));
}

id_batch piece_of(id_batch batch, std::size_t first) {
  const std::size_t count = std::min(ids_per_piece, batch.values.size() - first);
  batch.values = batch.values.subspan(first, count);
  if (!batch.kinds.empty()) batch.kinds = batch.kinds.subspan(first, count);
  if (!batch.weights.empty()) batch.weights = batch.weights.subspan(first / 2, count / 2);
  return batch;
}

// Whether a slot whose key and tag match stands for `text`, as it does for any number.
bool holds(id_slot slot, std::string_view text) {
  if (slot.kind() != id_kind::text) return true;
  std::atomic_thread_fence(std::memory_order_acquire);  // Pairs with the one in `find_or_add`.
  return text_in(slot)->bytes() == text;
}

array<id_slot, cpu> slots_in_use(const cpu& host, const array<id_slot, cpu>& slots) {
  const std::int64_t count = std::ssize(slots);
  std::vector<std::int64_t> starts(count / items_per_task + 2);
  for_each_range(host, count, items_per_task, [&](std::int64_t first, std::int64_t last) {
    starts[first / items_per_task + 1] = std::count_if(slots.begin() + first, slots.begin() + last,
                                                       [](id_slot slot) { return !slot.empty(); });
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  array<id_slot, cpu> ids(host, starts.back());
  for_each_range(host, count, items_per_task, [&](std::int64_t first, std::int64_t last) {
    std::int64_t next = starts[first / items_per_task];
    for (const id_slot slot : slots.borrow().subview(first, last - first)) {
      if (!slot.empty()) ids[next++] = slot;
    }
  });
  return ids;
}

}  // namespace

vertex_table::state::state(const cpu& host, vertex_t limit)
    : host_(host), limit_(limit), slots_(host, first_slots) {
  std::ranges::fill(slots_, empty_slot);
}

void vertex_table::state::map(const id_batch& batch, const edge_visitor& consume) {
  // One that an exception leaves on loan still counts, and keeps its texts.
  workspace& own = borrow_workspace();
  for (std::size_t first = 0; first < batch.values.size(); first += ids_per_piece) {
    const id_batch piece = piece_of(batch, first);
    map_piece(own, piece);
    consume({{numbers(), own.edges}, piece.weights, first / 2});
  }
  return_workspace(own);
}

vertex_table::state::workspace& vertex_table::state::borrow_workspace() {
  const std::scoped_lock held(workspaces_mutex_);
  if (idle_workspaces_.empty()) return workspaces_.emplace_back();
  workspace& own = *idle_workspaces_.back();
  idle_workspaces_.pop_back();
  return own;
}

void vertex_table::state::return_workspace(workspace& own) {
  const std::scoped_lock held(workspaces_mutex_);
  idle_workspaces_.push_back(&own);
}

void vertex_table::state::map_piece(workspace& own, const id_batch& piece) {
  own.edges.resize(piece.edges());
  if (piece.kinds.empty() && piece.side(0) == id_side::plain) {
    map_piece<false>(own, piece, [values = piece.values.data()](std::size_t i) {
      return id_slot::make(id_side::plain, id_kind::natural, values[i]);
    });
    return;
  }
  own.ids.resize(piece.values.size());
  for (std::size_t i = 0; i < own.ids.size(); ++i) own.ids[i] = slot_for(piece, i);
  map_piece<true>(own, piece, [ids = own.ids.data()](std::size_t i) { return ids[i]; });
}

template <bool MayHaveText, class IdAt>
void vertex_table::state::map_piece(workspace& own, const id_batch& piece, const IdAt& id_at) {
  const std::shared_lock inside(gate_);
  const std::size_t count = piece.values.size();
  id_slots table(slots_);
  const auto is_text = [](id_slot id) { return MayHaveText && id.kind() == id_kind::text; };

  const auto vertex_of = [&](std::size_t i) __attribute__((always_inline)) {
    if (i + lookahead < count) {
      table.prefetch(id_at(i + lookahead));
      if (const id_slot soon = id_at(i + lookahead / 2); is_text(soon)) {
        prefetch_text(table.glance(soon));
      }
    }
    const id_slot id = id_at(i);
    const id_slot found = table.glance(id);
    if (!found.empty() && !is_text(id)) return static_cast<vertex_t>(found.payload());

    const std::string_view text = is_text(id) ? piece.text_of(i) : std::string_view();
    if (!found.empty() && holds(found, text)) return vertex_in(found);
    const vertex_t vertex = find_or_add(own, id, text);
    table = id_slots(slots_);  // They may have grown.
    return vertex;
  };
  edge* const edges = own.edges.data();
  for (std::size_t i = 0; i < count / 2; ++i) edges[i] = {vertex_of(2 * i), vertex_of(2 * i + 1)};
}

vertex_t vertex_table::state::find_or_add(workspace& own, id_slot id, std::string_view text) {
  const auto same = [&](id_slot slot) { return holds(slot, text); };
  if (const id_slot found = id_slots(slots_).find(id, same); !found.empty()) {
    return vertex_in(found);
  }

  if (own.next_number == own.end_number) take_numbers(own);
  const bool is_text = id.kind() == id_kind::text;
  const id_slot offered = id.with_payload(
      is_text ? own.texts.draft(host_, own.next_number, text)->as_payload() : own.next_number);
  std::atomic_thread_fence(std::memory_order_release);  // The text, before the slot that shows it.
  const id_slot stored = id_slots(slots_).insert(offered, same);
  if (stored.entry != offered.entry) return vertex_in(stored);
  if (is_text) own.texts.keep_draft();
  return own.next_number++;
}

void vertex_table::state::take_numbers(workspace& own) {
  for (;;) {
    vertex_t first = numbers();
    check_vertex_limit(std::int64_t{first} + 1, limit_);
    const vertex_t end = first + std::min(numbers_per_block, limit_ - first);
    if (end > most_ids_in(slots_.size())) {
      gate_.rebuild([&] { double_slots(); });
    } else if (numbers_.compare_exchange_weak(first, end, std::memory_order_relaxed)) {
      own.next_number = first;
      own.end_number = end;
      return;
    }
  }
}

void vertex_table::state::double_slots() {
  array<id_slot, cpu> larger(host_, 2 * slots_.size());
  gate_.share(std::ssize(larger), [&](std::int64_t first, std::int64_t last) {
    std::fill(larger.begin() + first, larger.begin() + last, empty_slot);
  });
  gate_.share(std::ssize(slots_), [&](std::int64_t first, std::int64_t last) {
    const id_slots table(larger);
    for (const id_slot slot : slots_.borrow().subview(first, last - first)) {
      if (!slot.empty()) table.insert(slot, [](id_slot /*other*/) { return false; });
    }
  });
  slots_ = std::move(larger);
}

vertex_t vertex_table::state::vacant_numbers() const {
  vertex_t vacant = 0;
  for (const workspace& each : workspaces_) vacant += each.end_number - each.next_number;
  return vacant;
}

std::int64_t vertex_table::state::named_in(const declared_range& range) const {
  std::atomic<std::int64_t> named = 0;
  for_each_range(host_, std::ssize(slots_), items_per_task,
                 [&](std::int64_t first, std::int64_t last) {
                   named += std::count_if(slots_.begin() + first, slots_.begin() + last,
                                          [&](id_slot slot) { return range.holds(slot); });
                 });
  return named;
}

std::int64_t vertex_table::state::unnamed_ids() const {
  const std::int64_t unnamed =
      declared_.unnamed([&](const declared_range& range) { return named_in(range); });
  check_vertex_limit(numbers() - vacant_numbers() + unnamed, limit_);
  return unnamed;
}

id_inventory vertex_table::state::inventory(table_after_sort afterwards) {
  id_inventory result{host_, slots_in_use(host_, slots_), declared_};
  if (afterwards == table_after_sort::freed) slots_ = {};
  return result;
}

vertex_table::vertex_table(const cpu& host, vertex_t limit)
    : state_(std::make_unique<state>(host, limit)) {}
vertex_table::vertex_table(vertex_table&&) noexcept = default;
vertex_table& vertex_table::operator=(vertex_table&&) noexcept = default;
vertex_table::~vertex_table() = default;

void vertex_table::map(const id_batch& batch, const edge_visitor& consume) {
  state_->map(batch, consume);
}

void vertex_table::declare(const declared_ids& ids) { state_->declare(ids); }

vertex_t vertex_table::numbers() const { return state_->numbers(); }

std::int64_t vertex_table::named_in(const declared_range& range) const {
  return state_->named_in(range);
}

std::vector<size_count> vertex_table::sizes(std::vector<size_count> among_numbers) const {
  return with_singletons(std::move(among_numbers),
                         state_->unnamed_ids() - state_->vacant_numbers());
}

id_inventory vertex_table::inventory(table_after_sort afterwards) {
  return state_->inventory(afterwards);
}

}  // namespace skerry::detail
