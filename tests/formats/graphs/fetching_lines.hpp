// The host's stand-in for the way that squeezed text takes to the device.
#pragma once

#include "offload/squeezed_text.hpp"
#include "text/chunk.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <string>
#include <vector>

namespace skerry::test {

// Nothing if it cannot be squeezed.
inline std::optional<std::string> squeezed_and_back(std::size_t size,
                                                    const detail::text_reader& read,
                                                    char separator) {
  std::vector<std::uint8_t> room(detail::squeezed_size(size) + detail::half_block);
  std::uint8_t* const squeezed =
      room.data() + -reinterpret_cast<std::uintptr_t>(room.data()) % detail::half_block;
  if (!detail::squeeze(size, read, separator, squeezed)) return std::nullopt;
  std::string text(size, '\0');
  for (std::size_t i = 0; i < size; ++i)
    text[i] = detail::alphabet_with(separator)[detail::squeezed_code(squeezed, i)];
  return text;
}

inline std::optional<std::string> squeezed_and_back(std::string_view text, char separator) {
  const auto read = [&](std::size_t at, std::span<char> into) {
    EXPECT_EQ(text.copy(into.data(), into.size(), at), into.size());
  };
  return squeezed_and_back(text.size(), read, separator);
}

// Fetches chunks as the device's offload does, and counts those that it takes.
class fetching_lines final : public detail::line_offload {
 public:
  static inline std::atomic<int> fetched = 0;

  fetching_lines(const detail::line_form& form, const detail::batch_consumer& consume)
      : host_(detail::offload_to_host(consume).make(form)), separator_(form.separator) {}

  std::optional<detail::edge_totals> parse(std::string_view text) override {
    return host_->parse(text);
  }
  std::optional<detail::edge_totals> fetch(std::size_t bytes,
                                           const detail::text_reader& read) override {
    const auto text = squeezed_and_back(bytes, read, separator_);
    if (!text) return std::nullopt;
    padded_ = *text + std::string(detail::chunk_padding, '\0');
    const auto totals = parse({padded_.data(), bytes});
    fetched += totals ? 1 : 0;
    return totals;
  }
  void deliver(std::int64_t first_edge) override { host_->deliver(first_edge); }

 private:
  std::unique_ptr<detail::line_offload> host_;
  char separator_;
  std::string padded_;
};

}  // namespace skerry::test
