#include <skerry/detail/checksum.hpp>

#include "backend/portable.hpp"

namespace skerry::detail {

template <backend B>
std::uint64_t order_checksum(const B& on, std::type_identity_t<view<const index_t, B>> indices) {
  // The shares add into many words, so that few of them queue for one.
  constexpr std::int64_t words = 1024;
  constexpr std::int64_t share = 32;
  auto sums = zeros<counter>(on, words);
  counter* sum = sums.data();
  const index_t* index = indices.data();
  const std::int64_t count = std::ssize(indices);
  for_each(on, divide_up(count, share), [=] SKERRY_PORTABLE(std::int64_t task) {
    counter own = 0;
    for (std::int64_t i = task * share; i < count && i < (task + 1) * share; ++i) {
      own += static_cast<counter>(i) * static_cast<counter>(index[i]);
    }
    relaxed_atomics::fetch_add(sum + task % words, own);
  });
  counter total = 0;
  for (const counter each : to_host(on, sums)) total += each;
  return total;
}

template std::uint64_t order_checksum(const this_backend&, view<const index_t, this_backend>);

}  // namespace skerry::detail
