// Gives each distinct id a vertex number, exactly, while several threads feed it batches.
#pragma once

#include <skerry/components.hpp>
#include <skerry/detail/id_batch.hpp>

#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace skerry::detail {

struct declared_range;
struct id_inventory;

// Consecutive edges of a batch, in vertex numbers.
struct numbered_edges {
  edge_list_view<cpu> graph;
  // One for each edge, or empty.
  std::span<const double> weights;
  // The place of the first in its batch.
  std::size_t first = 0;
};

using edge_visitor = std::function<void(const numbered_edges&)>;

// A table whose slots are freed, to make room for the sort of its ids, can map no more.
enum class table_after_sort : std::uint8_t { kept, freed };

// Numbers depend on thread timing, and since threads take them in blocks a few stay vacant: they
// stand for no id and appear in no edge. Neither shows in `sizes` or in `id_labels`.
class vertex_table {
 public:
  explicit vertex_table(const cpu& host, vertex_t limit = max_dimension);
  vertex_table(vertex_table&&) noexcept;
  vertex_table& operator=(vertex_table&&) noexcept;
  ~vertex_table();

  // Passes the edges of `batch` to `consume` in vertex numbers, in order, a piece at a time. Any
  // number of threads may call this at once, but no other member meanwhile. Throws `input_error`
  // past the limit on vertices.
  void map(const id_batch& batch, const edge_visitor& consume);

  // Makes these ids vertices even if no edge names them. They take no number and no memory.
  void declare(const declared_ids& ids);

  // How many numbers have been given out, vacant ones included.
  [[nodiscard]] vertex_t numbers() const;

  // How many of its ids are in a range.
  [[nodiscard]] std::int64_t named_in(const declared_range& range) const;

  // The component sizes among the ids, from those among the numbers: without the vacant numbers,
  // and with the declared ids that no edge named. Throws `input_error` if those pass the limit.
  [[nodiscard]] std::vector<size_count> sizes(std::vector<size_count> among_numbers) const;

  // The ids, for `id_labels`. Their texts stay in the table.
  [[nodiscard]] id_inventory inventory(table_after_sort afterwards);

 private:
  class state;
  std::unique_ptr<state> state_;
};

}  // namespace skerry::detail
