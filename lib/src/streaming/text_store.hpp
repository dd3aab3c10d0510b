// The bytes of text ids. A text id's slot holds a hash of them, and its payload points here.
#pragma once

#include <skerry/array.hpp>
#include <skerry/types.hpp>

#include "streaming/id_slots.hpp"

#include <algorithm>
#include <cstring>
#include <new>
#include <string_view>
#include <vector>

namespace skerry::detail {

// The bytes follow in memory.
struct stored_text {
  vertex_t vertex;
  std::uint32_t length;

  [[nodiscard]] std::string_view bytes() const {
    return {reinterpret_cast<const char*>(this + 1), length};
  }
  [[nodiscard]] std::uint64_t as_payload() const { return reinterpret_cast<std::uintptr_t>(this); }
};

inline const stored_text* text_in(id_slot slot) {
  return reinterpret_cast<const stored_text*>(slot.payload());  // NOLINT(performance-no-int-to-ptr)
}

// Fetches enough for a UUID, wherever in a cache line it starts.
[[gnu::always_inline]] inline void prefetch_text(id_slot slot) {
  if (slot.kind() != id_kind::text) return;
  constexpr std::uintptr_t usual_bytes = sizeof(stored_text) + 36;
  __builtin_prefetch(text_in(slot));
  __builtin_prefetch(text_in(slot.with_payload(slot.payload() + usual_bytes - 1)));
}

// A number's payload is the vertex itself.
inline vertex_t vertex_in(id_slot slot) {
  return slot.kind() == id_kind::text ? text_in(slot)->vertex
                                      : static_cast<vertex_t>(slot.payload());
}

inline vertex_id id_in(id_slot slot) {
  if (slot.kind() != id_kind::text) return {slot.side(), slot.kind(), slot.bits(), {}};
  return {slot.side(), id_kind::text, 0, text_in(slot)->bytes()};
}

// One thread's texts, which never move.
class text_store {
 public:
  // Writes a text after the last one kept, over any that was not.
  const stored_text* draft(const cpu& host, vertex_t vertex, std::string_view bytes) {
    constexpr std::size_t alignment = alignof(stored_text);
    drafted_ = (sizeof(stored_text) + bytes.size() + alignment - 1) / alignment * alignment;
    if (blocks_.empty() || blocks_.back().size() - kept_ < drafted_) add_block(host);
    char* const place = blocks_.back().data() + kept_;
    std::ranges::copy(bytes, place + sizeof(stored_text));
    return new (place) stored_text{vertex, static_cast<std::uint32_t>(bytes.size())};
  }

  void keep_draft() { kept_ += drafted_; }

 private:
  void add_block(const cpu& host) {
    constexpr std::size_t first_bytes = std::size_t{128} << 10;
    constexpr std::size_t most_bytes = std::size_t{2} << 20;
    const std::size_t usual = blocks_.empty() ? first_bytes : 2 * blocks_.back().size();
    blocks_.emplace_back(host, std::max(drafted_, std::min(usual, most_bytes)));
    kept_ = 0;
  }

  std::vector<array<char, cpu>> blocks_;
  std::size_t kept_ = 0;
  std::size_t drafted_ = 0;
};

}  // namespace skerry::detail
