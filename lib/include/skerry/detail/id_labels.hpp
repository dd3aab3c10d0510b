// Components in the input's own ids: a row for each vertex, in id order.
#pragma once

#include <skerry/detail/vertex_table.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>

namespace skerry::detail {

// A component is named by its smallest id, so the rows depend on the graph alone. The ids that
// edges named also have places, which count them from 0 in id order. Memory follows the
// vertices, however many partitions there are.
class id_labels {
 public:
  // It is given the vertex's component in each partition.
  using visitor =
      std::function<void(const vertex_id& vertex, std::span<const vertex_id> components)>;
  // For each of a table's numbers, a number that stands for its component.
  using partition = view<const vertex_t, cpu>;

  // The ids alone, each its own component. The table must outlive this, as it holds the texts.
  explicit id_labels(id_inventory table);
  // With a partition for each threshold, or one if there is none. What `labels_in` returns is used
  // only until its next call.
  id_labels(id_inventory table, const std::vector<double>& thresholds,
            const std::function<partition(std::size_t)>& labels_in);
  // The same for the ids of a table on the host.
  id_labels(vertex_table& table, table_after_sort afterwards);
  id_labels(vertex_table& table, table_after_sort afterwards, const std::vector<double>& thresholds,
            const std::function<partition(std::size_t)>& labels_in);
  id_labels(id_labels&&) noexcept;
  id_labels& operator=(id_labels&&) noexcept;
  ~id_labels();

  [[nodiscard]] std::int64_t rows() const;
  // Visits the rows from `first` up to `last`. Any number of threads may call this at once.
  void visit(std::int64_t first, std::int64_t last, const visitor& row) const;
  // Whether the id has a row.
  [[nodiscard]] bool contains(const vertex_id& id) const;

  [[nodiscard]] vertex_t places() const;
  [[nodiscard]] vertex_id id_at(vertex_t place) const;
  [[nodiscard]] std::optional<vertex_t> place_of(const vertex_id& id) const;
  // The number of each place.
  [[nodiscard]] view<const vertex_t, cpu> numbers() const;
  [[nodiscard]] std::int64_t row_of(vertex_t place) const;
  // The place of the first id in a place's component.
  [[nodiscard]] vertex_t component_of(vertex_t place, std::size_t partition_index) const;
  // The same for every place.
  [[nodiscard]] std::vector<vertex_t> components(std::size_t partition_index) const;
  // The place of each of the table's numbers; those of vacant numbers are left unset.
  [[nodiscard]] array<vertex_t, cpu> places_of_numbers() const;

 private:
  struct state;
  std::unique_ptr<state> state_;
};

}  // namespace skerry::detail
