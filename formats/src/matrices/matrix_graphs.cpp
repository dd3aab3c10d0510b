#include "matrices/matrix_graphs.hpp"

#include "backend/cpu_loops.hpp"
#include "graphs/declared.hpp"
#include "matrices/market_entries.hpp"
#include "matrices/npy.hpp"
#include "text/warnings.hpp"

#include <fmt/core.h>

#include <cmath>
#include <exception>
#include <limits>
#include <vector>

namespace skerry::detail {
namespace {

declared_ids declared_by(const input& content, const market_header& header,
                         const std::optional<id_range>& allowed) {
  const auto refuse = [&](const std::string& why) {
    content.fail(header.size_line,
                 fmt::format("the matrix is {} x {}, {}", header.rows, header.columns, why));
  };
  if (header.rows != header.columns) {
    if (allowed) refuse("so its graph is bipartite and cannot have one range of vertices");
    if (header.rows > max_dimension - header.columns) {
      refuse("so its bipartite graph has more vertices than the limit of 2^31 - 1");
    }
    return {.plain = {}, .left = {1, header.rows}, .right = {1, header.columns}};
  }
  const id_range vertices{1, header.rows};
  check_allowed(vertices, allowed, content, header.size_line);
  return {.plain = vertices, .left = {}, .right = {}};
}

line_form form_of(const market_header& header) {
  using enum line_form::rest;
  const auto values = header.field == market_field::pattern   ? nothing
                      : header.field == market_field::integer ? whole_number
                      : header.field == market_field::real    ? number
                                                              : two_numbers;
  return {.beside_ids = values,
          .bipartite = header.rows != header.columns,
          .lowest = 1,
          .highest = {std::uint64_t(header.rows), std::uint64_t(header.columns)}};
}

// Plain chunks only have their values checked. The others are read in full, as a type that holds
// any value.
void stream_positions(line_reader& lines, const market_header& header,
                      const graph_read_options& options, const batch_consumer& consume) {
  using value = std::complex<double>;
  entry_sink<value> sink;
  sink.take = [&](const entry_batch<value>& batch) {
    thread_local std::vector<std::uint64_t> ids;
    ids.resize(2 * batch.rows.size());
    for (std::size_t i = 0; i < batch.rows.size(); ++i) {
      ids[2 * i] = batch.rows[i] + 1;
      ids[2 * i + 1] = batch.columns[i] + 1;
    }
    consume({.values = ids, .kinds = {}, .text = {}, .bipartite = header.rows != header.columns});
  };
  if (!header.is_array && !header.is_vector) {
    sink.plain = {options.offload.make ? options.offload : offload_to_host(consume),
                  form_of(header)};
  }
  stream_entries(lines, header, options, sink);
}

// Turns the bytes of rows of an m x 2 array into batches, on several threads.
class npy_edges {
 public:
  npy_edges(const input& content, const npy_header& header, const graph_read_options& options,
            const batch_consumer& consume)
      : content_(content), header_(header), options_(options), consume_(consume) {}

  // The ids of edge i are item `i * stride` of `sources` and of `targets`.
  void take(std::span<const char> sources, std::span<const char> targets, std::int64_t edges,
            std::size_t stride) {
    std::vector<std::exception_ptr> failures(edges / items_per_task + 1);
    for_each_range(cpu(options_.threads), edges, items_per_task,
                   [&](std::int64_t first, std::int64_t last) {
                     try {
                       send_batch({sources, targets}, stride, first, last);
                     } catch (...) {
                       failures[first / items_per_task] = std::current_exception();
                     }
                   });
    for (const std::exception_ptr& failure : failures) {
      if (failure) std::rethrow_exception(failure);
    }
    edges_ += edges;
  }

  [[nodiscard]] std::int64_t edges() const { return edges_; }

 private:
  void send_batch(std::array<std::span<const char>, 2> ends, std::size_t stride, std::int64_t first,
                  std::int64_t last) const {
    std::vector<std::uint64_t> values(2 * (last - first));
    std::vector<id_kind> kinds(values.size());
    visit_parts(header_, [&](const auto& part_at) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        const std::int64_t edge = first + static_cast<std::int64_t>(i / 2);
        const auto id = part_at(ends[i % 2], edge * stride);
        kinds[i] = id < decltype(id){} ? id_kind::negative : id_kind::natural;
        values[i] = checked_id(id, edges_ + edge);
      }
    });
    if (std::ranges::find(kinds, id_kind::negative) == kinds.end()) kinds.clear();
    consume_({.values = values, .kinds = kinds, .text = {}, .bipartite = false});
  }

  template <class Number>
  [[nodiscard]] std::uint64_t checked_id(Number id, std::int64_t edge) const {
    const auto refuse = [&](std::string_view why) {
      content_.fail(0,
                    fmt::format("row {} of the array has the id {}, which {}", edge + 1, id, why));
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

  const input& content_;
  const npy_header& header_;
  const graph_read_options& options_;
  const batch_consumer& consume_;
  std::int64_t edges_ = 0;
};

void check_edge_array(const input& content, const npy_header& header) {
  if (header.columns != 2) {
    content.fail(0, fmt::format("the array is {} x {}, but edges need m x 2{}", header.rows,
                                header.columns, header.rows == 2 ? "; save its transpose" : ""));
  }
  if (header.kind == 'b' || header.is_complex()) {
    content.fail(0, "the array holds booleans or complex numbers, but ids are whole numbers");
  }
}

}  // namespace

graph_file_summary stream_market_graph(line_reader& lines, const graph_read_options& options,
                                       const batch_consumer& consume) {
  const input& content = lines.content();
  const market_header header = read_market_header(lines, options);
  graph_file_summary summary;
  summary.edges = header.entries;
  summary.declared = declared_by(content, header, options.allowed_ids);
  if (header.is_array) {
    warn(options, content, 0, "the file is a dense array, so every value is an edge, zeros too");
  }
  stream_positions(lines, header, options, consume);
  return summary;
}

graph_file_summary stream_npy_graph(input& content, const graph_read_options& options,
                                    const batch_consumer& consume) {
  const npy_header header = read_npy_header(content);
  check_edge_array(content, header);
  const std::size_t id_bytes = header.item_bytes();
  npy_edges edges(content, header, options, consume);
  // In column-major order, every source comes before the first target.
  std::vector<char> sources;
  read_npy_data(content, header, options, [&](std::span<const char> bytes) {
    if (!header.column_major) {
      edges.take(bytes, bytes.subspan(id_bytes),
                 static_cast<std::int64_t>(bytes.size() / (2 * id_bytes)), 2);
      return;
    }
    const std::size_t held = std::min(bytes.size(), header.rows * id_bytes - sources.size());
    sources.insert(sources.end(), bytes.data(), bytes.data() + held);
    edges.take(std::span(sources).subspan(edges.edges() * id_bytes), bytes.subspan(held),
               static_cast<std::int64_t>((bytes.size() - held) / id_bytes), 1);
  });
  if (header.kind == 'f' && header.rows > 0) {
    warn(options, content, 0,
         fmt::format("read {} floating-point ids as whole numbers", 2 * header.rows));
  }
  graph_file_summary summary;
  summary.edges = header.rows;
  return summary;
}

}  // namespace skerry::detail
