// The bytes of text ids on the device. They are laid out as on the host, each after its number and
// its length, and a slot's payload is the index of the word that holds those.
#pragma once

#include "streaming/text_store.hpp"
#include "streaming/text_words.hpp"

namespace skerry::detail {

struct device_text {
  const char* bytes;
  std::size_t size;

  __device__ bool operator==(const device_text& other) const {
    return size == other.size && shared_size(bytes, other.bytes, size) == size;
  }
};

struct device_texts {
  const std::uint64_t* words;

  [[nodiscard]] __device__ const stored_text& header_of(id_slot slot) const {
    return *reinterpret_cast<const stored_text*>(words + slot.payload());
  }
  [[nodiscard]] __device__ device_text text_of(id_slot slot) const {
    return {reinterpret_cast<const char*>(words + slot.payload() + 1), header_of(slot).length};
  }
  // Of any id.
  [[nodiscard]] __device__ std::uint64_t number_of(id_slot slot) const {
    return slot.kind() == id_kind::text ? std::uint32_t(header_of(slot).vertex) : slot.payload();
  }
};

}  // namespace skerry::detail
