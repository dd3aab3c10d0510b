// Parallel loops on the `cpu` back end.
#pragma once

#include <skerry/backend.hpp>

#include "backend/compiler.hpp"
#include "backend/thread_team.hpp"

#include <algorithm>
#include <cstdint>

namespace skerry::detail {

// Calls `body(task)` for each task below `tasks`, by the rules of `run_tasks`.
template <class Body>
void for_each_task(const cpu& host, std::int64_t tasks, const Body& body) {
  if (tasks <= 1 || host.threads() == 1) {
    for (std::int64_t task = 0; task < tasks; ++task) body(task);
    return;
  }
  const auto run = [](const void* context, std::int64_t task) {
    (*static_cast<const Body*>(context))(task);
  };
  run_tasks(host.threads(), tasks, run, &body);
}

// Cuts 0 to `count` into ranges of `length` and calls `body(first, last)` for each.
template <class Body>
void for_each_range(const cpu& host, std::int64_t count, std::int64_t length, const Body& body) {
  for_each_task(host, (count + length - 1) / length, [&](std::int64_t task) {
    body(task * length, std::min(count, (task + 1) * length));
  });
}

// Enough light items to outweigh the cost of handing them to a thread.
inline constexpr std::int64_t items_per_task = std::int64_t{1} << 14;

// Calls `body(i)` for each i below `count`. `Items` matters only on a GPU.
template <int Items = 1, class Body>
void for_each(const cpu& host, std::int64_t count, const Body& body) {
  for_each_range(host, count, items_per_task, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t i = first; i < last; ++i) body(i);
  });
}

// The device has its own way with light bodies; here they need none.
template <class Body>
void for_each_light(const cpu& host, std::int64_t count, const Body& body) {
  for_each(host, count, body);
}

// Sets bit i of `words` to `holds(i)` for each i below `count`, and clears the rest of the last
// word.
template <class Predicate>
void pack_bits(const cpu& host, std::int64_t count, std::uint32_t* words, const Predicate& holds) {
  for_each_range(host, count, items_per_task, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t start = first; start < last; start += word_bits) {
      std::uint32_t word = 0;
      for (std::int64_t i = start; i < std::min(last, start + word_bits); ++i) {
        word |= std::uint32_t{holds(i)} << (i - start);
      }
      words[start / word_bits] = word;
    }
  });
}

template <class T>
void clear(const cpu& host, T* items, std::size_t count) {
  for_each(host, static_cast<std::int64_t>(count), [=](std::int64_t i) { items[i] = T{}; });
}

}  // namespace skerry::detail
