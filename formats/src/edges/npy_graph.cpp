#include "edges/npy_graph.hpp"

#include "backend/cpu_loops.hpp"
#include "edges/declared.hpp"
#include "edges/weights.hpp"
#include "text/warnings.hpp"

#include <fmt/core.h>

#include <atomic>
#include <cmath>
#include <exception>
#include <limits>

namespace skerry::detail {

npy_graph::npy_graph(input& content, const graph_read_options& options)
    : content_(content), options_(options), header_(read_npy_header(content)) {
  if (options.weight) check_sole_weight(*options.weight, "an array", content);
  const int columns = options.weight ? 3 : 2;
  // A 2 x 3 array may as well be two edges with their weights.
  if (header_.rows == columns && header_.columns != columns && header_.columns != 3) {
    std::swap(header_.rows, header_.columns);
    header_.column_major = !header_.column_major;
  }
  if (header_.columns != columns) {
    content.fail(0, fmt::format("the array is {} x {}, but edges {}need m x {}{}", header_.rows,
                                header_.columns, options.weight ? "with weights " : "", columns,
                                header_.rows == columns ? "; save its transpose" : ""));
  }
  if (header_.kind == 'b' || header_.is_complex()) {
    content.fail(0, "the array holds booleans or complex numbers, but ids are whole numbers");
  }
}

void npy_graph::read(const std::function<void(const npy_rows&)>& take) const {
  const std::size_t item = header_.item_bytes();
  const std::size_t width = header_.columns;
  const std::size_t column_bytes = header_.rows * item;
  npy_rows rows{.columns = std::vector<std::span<const char>>(width),
                .stride = header_.column_major ? 1 : width};
  // In column-major order, no row is whole until the last column comes.
  std::vector<char> held;
  read_npy_data(content_, header_, options_, [&](std::span<const char> bytes) {
    if (header_.column_major) {
      const std::size_t early = std::min(bytes.size(), (width - 1) * column_bytes - held.size());
      held.insert(held.end(), bytes.data(), bytes.data() + early);
      bytes = bytes.subspan(early);
      if (bytes.empty()) return;
    }
    for (std::size_t i = 0; i < width; ++i) {
      rows.columns[i] =
          !header_.column_major ? bytes.subspan(i * item)
          : i + 1 == width
              ? bytes
              : std::span<const char>(held).subspan(i * column_bytes + rows.first * item);
    }
    rows.count = static_cast<std::int64_t>(bytes.size() / (rows.stride * item));
    take(rows);
    rows.first += rows.count;
  });
}

void send_in_batches(const read_options& options, std::int64_t count,
                     const std::function<void(std::int64_t, std::int64_t)>& send) {
  std::vector<std::exception_ptr> failures(count / items_per_task + 1);
  for_each_range(cpu(options.threads), count, items_per_task,
                 [&](std::int64_t first, std::int64_t last) {
                   try {
                     send(first, last);
                   } catch (...) {
                     failures[first / items_per_task] = std::current_exception();
                   }
                 });
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

void npy_graph::send(const npy_rows& rows, const batch_consumer& consume) const {
  send_in_batches(options_, rows.count, [&](std::int64_t first, std::int64_t last) {
    send_batch(rows, first, last, consume);
  });
}

void npy_graph::send_batch(const npy_rows& rows, std::int64_t first, std::int64_t last,
                           const batch_consumer& consume) const {
  std::vector<std::uint64_t> values(2 * (last - first));
  std::vector<id_kind> kinds(values.size());
  std::vector<double> weights(options_.weight ? last - first : 0);
  visit_parts(header_, [&](const auto& part_at) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::int64_t edge = first + static_cast<std::int64_t>(i / 2);
      const auto id = part_at(rows.columns[i % 2], edge * rows.stride);
      kinds[i] = id < decltype(id){} ? id_kind::negative : id_kind::natural;
      values[i] = checked_id(id, rows.first + edge);
    }
    for (std::size_t i = 0; i < weights.size(); ++i) {
      weights[i] = as_weight(part_at(rows.columns[2], (first + i) * rows.stride));
    }
  });
  if (std::ranges::find(kinds, id_kind::negative) == kinds.end()) kinds.clear();
  consume({.values = values,
           .kinds = kinds,
           .text = {},
           .weights = weights,
           .first_edge = rows.first + first});
}

template <class Number>
std::uint64_t npy_graph::checked_id(Number id, std::int64_t edge) const {
  const auto refuse = [&](std::string_view why) {
    content_.fail(0, fmt::format("row {} of the array has the id {}, which {}", edge + 1, id, why));
  };
  if constexpr (std::floating_point<Number>) {
    // From here on, several whole numbers round to one value.
    constexpr auto inexact = Number(std::uint64_t{1} << std::numeric_limits<Number>::digits);
    if (id != std::trunc(id)) refuse("is not a whole number");
    if (std::abs(id) >= inexact) refuse("may have been rounded; save the ids as integers");
  }
  const auto value = std::is_signed_v<Number>
                         ? static_cast<std::uint64_t>(static_cast<std::int64_t>(id))
                         : static_cast<std::uint64_t>(id);
  if (const auto& allowed = options_.allowed_ids; allowed && !is_within(value, *allowed)) {
    content_.fail(0, fmt::format("row {} of the array: {}", edge + 1,
                                 outside_message(fmt::format("{}", id), *allowed)));
  }
  return value;
}

graph_file_summary stream_npy_graph(line_reader& lines, const graph_read_options& options,
                                    const batch_consumer& consume) {
  input& content = lines.content();
  if (content.is_npz()) return stream_npz_graph(content, options, consume);
  const npy_graph graph(content, options);
  std::atomic<std::int64_t> missing = 0;
  graph.read([&](const npy_rows& rows) {
    graph.send(rows, [&](const id_batch& batch) {
      missing += std::ranges::count_if(batch.weights, [](double each) { return std::isnan(each); });
      consume(batch);
    });
    if (content.share().pause) content.share().pause();
  });
  graph_file_summary summary;
  summary.edges = graph.header().rows;
  summary.missing_weights = missing;
  return summary;
}

}  // namespace skerry::detail
