#include "streaming/device_labels.hpp"

#include "backend/collectives.hpp"
#include "streaming/device_texts.cuh"

#include <cub/device/device_merge_sort.cuh>

namespace skerry::detail {
namespace {

struct id_less {
  device_texts texts;

  __device__ bool operator()(id_slot a, id_slot b) const {
    if (a.tag() != b.tag()) return a.tag() < b.tag();
    if (a.key != b.key || a.kind() != id_kind::text) return a.key < b.key;
    const device_text first = texts.text_of(a);
    const device_text second = texts.text_of(b);
    const std::size_t both = min(first.size, second.size);
    const std::size_t at = shared_size(first.bytes, second.bytes, both);
    if (at == both) return first.size < second.size;
    return static_cast<unsigned char>(first.bytes[at]) <
           static_cast<unsigned char>(second.bytes[at]);
  }
};

// Puts eight bytes of each text in place of its hash, so that most comparisons never read it. They
// follow the bytes that all texts start with, as URLs do.
void key_by_text(const gpu& device, view<id_slot, gpu> ids, device_texts texts) {
  auto shared = filled(device, 1, static_cast<unsigned>(max_id_bytes));
  unsigned* const skipped = shared.data();
  id_slot* const slots = ids.data();
  for_each(device, std::ssize(ids), [=] __device__(std::int64_t i) {
    const unsigned most = relaxed_atomics::load(skipped);
    if (slots[i].kind() != id_kind::text || most == 0) return;
    const device_text model = texts.text_of(id_slot{});
    const device_text own = texts.text_of(slots[i]);
    const auto size =
        static_cast<unsigned>(shared_size(model.bytes, own.bytes, min(model.size, own.size)));
    if (size < most && size < relaxed_atomics::load_fresh(skipped)) atomicMin(skipped, size);
  });
  for_each(device, std::ssize(ids), [=] __device__(std::int64_t i) {
    const id_slot slot = slots[i];
    if (slot.kind() != id_kind::text) return;
    const device_text own = texts.text_of(slot);
    const std::uint64_t word = word_at(own.bytes + *skipped, own.size - *skipped);
    constexpr unsigned reversed = 0x0123;
    const std::uint64_t bits = std::uint64_t{__byte_perm(static_cast<unsigned>(word), 0, reversed)}
                                   << 32 |
                               __byte_perm(static_cast<unsigned>(word >> 32), 0, reversed);
    slots[i] = id_slot::make(slot.side(), id_kind::text, bits).with_payload(slot.payload());
  });
}

}  // namespace

void sort_ids(const gpu& device, view<id_slot, gpu> ids, const std::uint64_t* texts) {
  if (ids.empty()) return;
  if (texts != nullptr) key_by_text(device, ids, {texts});
  const device_scope scope(device);
  std::size_t bytes = 0;
  const auto sort = [&](void* scratch) {
    check(cub::DeviceMergeSort::SortKeys(scratch, bytes, ids.data(), std::ssize(ids),
                                         id_less{{texts}}, device.stream()),
          "sorting ids");
  };
  sort(nullptr);
  array<std::byte, gpu> scratch(device, bytes);
  sort(scratch.data());
}

void add_names(const gpu& device, view<const vertex_t, gpu> labels, device_labels& sorted) {
  const std::int64_t places = std::ssize(sorted.ids);
  auto first_with_label = filled(device, std::ssize(labels), vertex_t{max_dimension});
  vertex_t* const firsts = first_with_label.data();
  vertex_t* const names = sorted.names.emplace_back(device, places).data();
  for_each(
      device, places,
      [=, ids = sorted.ids.data(), texts = device_texts{sorted.texts}] __device__(std::int64_t i) {
        vertex_t* const first = firsts + (names[i] = labels.data()[texts.number_of(ids[i])]);
        // Most of a giant component would otherwise queue for its one word.
        if (i < relaxed_atomics::load_fresh(first)) atomicMin(first, static_cast<vertex_t>(i));
      });
  for_each(device, places, [=] __device__(std::int64_t i) { names[i] = firsts[names[i]]; });
}

}  // namespace skerry::detail
