#include "streaming/device_vertex_table.hpp"

#include "backend/allocation.hpp"
#include "backend/gpu_warps.cuh"
#include "backend/portable.hpp"
#include "components/passes.hpp"
#include "streaming/device_texts.cuh"
#include "streaming/merge_tree.hpp"

namespace skerry::detail {
namespace {

// Every id of a piece may be new, so this bounds the room that is made in advance.
constexpr std::size_t ids_per_piece = std::size_t{1} << 21;
// Room is made for this many pieces at once, so that few have to wait for the count.
constexpr int pieces_ahead = 4;
// Below this, memory matters less than the pause for a rebuild, so the table grows fourfold.
constexpr std::size_t small_table_slots = std::size_t{1} << 24;
constexpr std::size_t least_slots = 64;

// A payload with this bit is that of the thread whose index follows, and is not yet settled.
constexpr std::uint64_t offered = std::uint64_t{1} << 55;

__device__ device_text text_in(const device_id_batch& batch, std::int64_t i) {
  const std::uint64_t value = batch.values.data()[i];
  return {batch.text.data() + (value >> text_length_bits), value & ((1U << text_length_bits) - 1)};
}

template <bool MayHaveText>
__device__ id_slot id_in(const device_id_batch& batch, std::int64_t i) {
  std::uint64_t bits = batch.values.data()[i];
  const id_kind by_sign = batch.is_signed ? kind_of_signed(bits) : id_kind::natural;
  const id_kind kind = batch.kinds.empty() ? by_sign : batch.kinds.data()[i];
  if (MayHaveText && kind == id_kind::text) {
    const device_text text = text_in(batch, i);
    bits = hash_of(text.bytes, text.size);
  }
  return id_slot::make(side_of(i, batch.bipartite, batch.common_side), kind, bits);
}

// Whether a slot whose key and tag match stands for id i, as it does for any number.
__device__ bool holds(id_slot slot, device_texts texts, const device_id_batch& batch,
                      std::int64_t i) {
  if (slot.kind() != id_kind::text) return true;
  const bool is_offer = (slot.payload() & offered) != 0;
  return text_in(batch, i) ==
         (is_offer ? text_in(batch, std::int64_t(slot.payload() - offered)) : texts.text_of(slot));
}

// Gives each id a slot and notes its place. Threads offer a payload that is theirs alone and is no
// number. The one whose offer is taken puts the next number in its stead, so none is wasted, and
// nobody waits for it: numbers are read by a later kernel. The offer of a text stays until then, as
// it tells the others which bytes to compare with.
template <bool MayHaveText>
__global__ void claim_slots(device_id_batch batch, id_slot* slots, id_slots<> table,
                            device_texts texts, std::uint32_t* next_number, std::uint32_t* places) {
  const std::int64_t i = thread_in_grid();
  if (i >= static_cast<std::int64_t>(batch.values.size())) return;
  const id_slot offer = id_in<MayHaveText>(batch, i).with_payload(offered + i);
  const auto [place, found] = table.claim(
      offer, [&](id_slot other) { return !MayHaveText || holds(other, texts, batch, i); });
  if (found.entry == offer.entry && (!MayHaveText || offer.kind() != id_kind::text)) {
    relaxed_atomics::store(&slots[place].entry,
                           offer.with_payload(atomicAdd(next_number, 1U)).entry);
  }
  places[i] = static_cast<std::uint32_t>(place);
}

// Numbers and stores the texts whose offers were taken.
__global__ void store_texts(device_id_batch batch, id_slot* slots, const std::uint32_t* places,
                            std::uint32_t* next_number, std::uint64_t* words, counter* next_word) {
  const std::int64_t i = thread_in_grid();
  const bool is_text =
      i < static_cast<std::int64_t>(batch.values.size()) && batch.kinds.data()[i] == id_kind::text;
  const id_slot slot = is_text ? slots[places[i]] : id_slot{};
  const bool is_new = is_text && slot.payload() == offered + i;
  const device_text text = is_new ? text_in(batch, i) : device_text{};
  const int count = is_new ? 1 + static_cast<int>((text.size + 7) / 8) : 0;
  const int through = sum_through_lane(count);
  counter first = 0;
  if (lane_in_warp() == warp_size - 1 && through > 0)
    first = atomicAdd(next_word, static_cast<counter>(through));
  first = from_last_lane(first) + through - count;
  if (!is_new) return;
  *reinterpret_cast<stored_text*>(words + first) = {
      static_cast<vertex_t>(atomicAdd(next_number, 1U)), static_cast<std::uint32_t>(text.size)};
  for (std::size_t at = 0; at < text.size; at += 8)
    words[first + 1 + at / 8] = word_at(text.bytes + at, text.size - at);
  slots[places[i]].entry = slot.with_payload(first).entry;
}

// `max_dimension` for an id that was never added.
__device__ vertex_t find_number(id_slots<> table, device_texts texts, const device_id_batch& batch,
                                std::int64_t i) {
  const id_slot found = table.find(id_in<true>(batch, i),
                                   [&](id_slot other) { return holds(other, texts, batch, i); });
  return found.empty() ? vertex_t{max_dimension} : static_cast<vertex_t>(texts.number_of(found));
}

// Where the edges of a piece go: to the merge tree if there is one, and otherwise to the forest.
struct edge_target {
  vertex_t* parents;
  tree_link* links;
  std::uint64_t vertices;
  int top_level;
  // If there are no weights, every edge has the top level.
  const double* weights;
  const double* thresholds;

  [[nodiscard]] __device__ int level_of(std::int64_t i) const {
    return weights == nullptr ? top_level : level_of_weight(weights[i], thresholds, top_level);
  }
};

// A number outside the target is past the limit on vertices, which the host is about to find.
__global__ void unite_claimed(const id_slot* slots, device_texts texts, const std::uint32_t* places,
                              std::int64_t edges, edge_target target, edge* shown) {
  const std::int64_t i = thread_in_grid();
  if (i >= edges) return;
  const int level = target.level_of(i);
  if (level == 0 && shown == nullptr) return;
  const std::uint64_t first = texts.number_of(slots[places[2 * i]]);
  const std::uint64_t second = texts.number_of(slots[places[2 * i + 1]]);
  if (first >= target.vertices || second >= target.vertices) return;
  const edge link{static_cast<vertex_t>(first), static_cast<vertex_t>(second)};
  if (shown != nullptr) shown[i] = link;
  if (level == 0) return;
  if (target.links != nullptr)
    return merge_tree<>{target.links}.join(link.source, link.target, level);
  const forest<> trees{target.parents};
  if (trees.parent(link.source) != trees.parent(link.target)) trees.unite(link.source, link.target);
}

void label_level(const gpu& device, merge_tree<> tree, int level, view<vertex_t, gpu> labels) {
  for_each(device, std::ssize(labels), [=] __device__(std::int64_t i) {
    labels.data()[i] = tree.find(static_cast<vertex_t>(i), level);
  });
}

void rehash(const gpu& device, view<const id_slot, gpu> from, id_slots<> to) {
  const id_slot* slots = from.data();
  for_each(device, std::ssize(from), [=] __device__(std::int64_t i) {
    if (const id_slot slot = slots[i]; !slot.empty())
      to.insert(slot, [](id_slot /*other*/) { return false; });
  });
}

void transplant(const gpu& device, view<const vertex_t, gpu> from, view<vertex_t, gpu> to) {
  const std::int64_t old_size = std::ssize(from);
  for_each_light(device, std::ssize(to), [=] __device__(std::int64_t i) {
    to.data()[i] = i < old_size ? from.data()[i] : static_cast<vertex_t>(i);
  });
}

id_slots<> table_over(array<id_slot, gpu>& slots) {
  return id_slots<>({slots.data(), slots.size()});
}

}  // namespace

device_vertex_table::device_vertex_table(gpu device, const id_graph_options& options)
    : device_(std::move(device)),
      options_(options),
      levels_(options.thresholds),
      next_number_(zeros<std::uint32_t>(device_, 1)),
      next_word_(zeros<counter>(device_, 1)) {
  if (!options.thresholds.empty()) thresholds_ = to_backend(device_, levels_.rising());
}

void device_vertex_table::add(const device_id_batch& batch, view<edge, gpu> shown) {
  is_flat_ = false;
  for (std::size_t first = 0; first < batch.values.size(); first += ids_per_piece) {
    const device_id_batch piece =
        batch.part(first, std::min(ids_per_piece, batch.values.size() - first));
    const std::int64_t ids = std::ssize(piece.values);
    make_room(ids);
    if (std::ssize(places_) < ids) places_ = {device_, std::bit_ceil(piece.values.size())};
    const bool has_text = !batch.text.empty();
    // The same bytes may be an id on either side.
    if (has_text) make_text_room(std::ssize(batch.text) / (batch.bipartite ? 4 : 8) + 2 * ids);
    const geometry each_id{divide_up(ids, default_block_size)};
    launch(device_, has_text ? claim_slots<true> : claim_slots<false>, each_id, piece,
           slots_.data(), table_over(slots_), device_texts{texts_.data()}, next_number_.data(),
           places_.data());
    if (has_text)
      launch(device_, store_texts, each_id, piece, slots_.data(), places_.data(),
             next_number_.data(), texts_.data(), next_word_.data());
    const bool weighs = !thresholds_.empty() && !piece.weights.empty();
    const edge_target target{
        parents_.data(), links_.empty() ? nullptr : links_.data(), parents_.size(),
        levels_.top(),   weighs ? piece.weights.data() : nullptr,  thresholds_.data()};
    launch(device_, unite_claimed, {divide_up(ids / 2, default_block_size)}, slots_.data(),
           device_texts{texts_.data()}, places_.data(), ids / 2, target,
           shown.empty() ? nullptr : shown.data() + first / 2);
  }
}

void device_vertex_table::look_up(const device_id_batch& batch, view<edge, gpu> shown) {
  if (slots_.empty()) grow(least_slots);
  const id_slots<> table = table_over(slots_);
  const device_texts texts{texts_.data()};
  for_each(device_, std::ssize(shown), [=] __device__(std::int64_t i) {
    shown.data()[i] = {find_number(table, texts, batch, 2 * i),
                       find_number(table, texts, batch, 2 * i + 1)};
  });
}

void device_vertex_table::flag_members(const device_id_batch& batch, vertex_t label,
                                       view<std::uint8_t, gpu> flags) {
  if (slots_.empty()) grow(least_slots);
  if (!is_flat_) std::ignore = labels(0);
  const id_slots<> table = table_over(slots_);
  const device_texts texts{texts_.data()};
  const bool weighs = !thresholds_.empty() && !batch.weights.empty();
  const edge_target target{
      parents_.data(),   nullptr, parents_.size(), 1, weighs ? batch.weights.data() : nullptr,
      thresholds_.data()};
  for_each(device_, std::ssize(flags), [=] __device__(std::int64_t i) {
    const vertex_t number = find_number(table, texts, batch, 2 * i);
    flags.data()[i] =
        number != max_dimension && target.parents[number] == label && target.level_of(i) > 0 ? 1
                                                                                             : 0;
  });
}

void device_vertex_table::make_text_room(std::int64_t more_words) {
  if (most_words_ + more_words > std::ssize(texts_)) {
    const view<const std::uint64_t, gpu> used = texts();
    if (const std::size_t wanted = used.size() + pieces_ahead * more_words;
        wanted > texts_.size()) {
      const std::size_t words = std::max(wanted, 2 * texts_.size());
      check_budget(words * sizeof(std::uint64_t));
      array<std::uint64_t, gpu> larger(device_, words);
      copy_bytes(device_, used.data(), larger.data(), used.size() * sizeof(std::uint64_t));
      texts_ = std::move(larger);
    }
  }
  most_words_ += more_words;
}

view<const std::uint64_t, gpu> device_vertex_table::texts() {
  most_words_ =
      texts_.empty() ? 0 : static_cast<std::int64_t>(read_item(device_, next_word_.data()));
  return texts_.borrow().subview(0, most_words_);
}

// The old arrays are held while the new ones fill.
void device_vertex_table::check_budget(std::size_t more_bytes) const {
  const std::size_t bytes = more_bytes + slots_.size() * sizeof(id_slot) +
                            parents_.size() * sizeof(vertex_t) +
                            (links_.size() + texts_.size()) * sizeof(std::uint64_t);
  if (bytes > options_.most_device_bytes) refuse_allocation("GPU memory", bytes);
}

void device_vertex_table::make_room(std::int64_t more_vertices) {
  if (most_vertices_ + more_vertices > most_ids_in(slots_.size())) {
    const std::int64_t wanted = vertices() + pieces_ahead * more_vertices;
    std::size_t slots = std::max(slots_.size(), least_slots);
    while (most_ids_in(slots) < wanted) slots *= 2;
    if (slots == 2 * slots_.size() && slots <= small_table_slots) slots *= 2;
    if (slots != slots_.size()) grow(slots);
  }
  most_vertices_ += more_vertices;
}

void device_vertex_table::grow(std::size_t slots) {
  const auto vertices =
      static_cast<std::size_t>(std::min<std::int64_t>(most_ids_in(slots), options_.limit));
  const std::size_t links = levels_.top() > 1 ? vertices : 0;
  check_budget(slots * sizeof(id_slot) + vertices * sizeof(vertex_t) + links * sizeof(tree_link));

  auto larger_table = zeros<id_slot>(device_, slots);
  array<vertex_t, gpu> larger_forest(device_, vertices);
  auto larger_tree = zeros<tree_link>(device_, links);
  rehash(device_, slots_, table_over(larger_table));
  transplant(device_, parents_, larger_forest);
  copy_bytes(device_, links_.data(), larger_tree.data(), links_.size() * sizeof(tree_link));
  slots_ = std::move(larger_table);
  parents_ = std::move(larger_forest);
  links_ = std::move(larger_tree);
}

vertex_t device_vertex_table::vertices() {
  most_vertices_ = read_item(device_, next_number_.data());
  check_vertex_limit(most_vertices_, options_.limit);
  return static_cast<vertex_t>(most_vertices_);
}

view<const vertex_t, gpu> device_vertex_table::labels(std::size_t partition) {
  const view<vertex_t, gpu> used = parents_.borrow().subview(0, vertices());
  if (levels_.top() > 1) {
    label_level(device_, {links_.data()}, levels_.of_partition(partition), used);
  } else if (!std::exchange(is_flat_, true)) {
    flatten(device_, used);
  }
  return used;
}

std::int64_t device_vertex_table::named_in(const declared_range& range) const {
  auto named = zeros<counter>(device_, 1);
  counter* count = named.data();
  const id_slot* slots = slots_.data();
  for_each_light(device_, std::ssize(slots_), [=] __device__(std::int64_t i) {
    if (range.holds(slots[i])) atomicAdd(count, counter{1});
  });
  return static_cast<std::int64_t>(read_item(device_, count));
}

array<id_slot, gpu> device_vertex_table::ids() {
  array<id_slot, gpu> used(device_, vertices());
  id_slot* by_number = used.data();
  const id_slot* slots = slots_.data();
  const device_texts texts{texts_.data()};
  for_each_light(device_, std::ssize(slots_), [=] __device__(std::int64_t i) {
    if (const id_slot slot = slots[i]; !slot.empty()) by_number[texts.number_of(slot)] = slot;
  });
  return used;
}

}  // namespace skerry::detail
