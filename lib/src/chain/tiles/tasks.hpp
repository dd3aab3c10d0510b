// How tiles are stored and dealt out, for the `tiles` and `read-once` layouts.
//
// A group is a few rows with one list of columns. It is cut into tiles, each of which is all its
// rows by a few runs of neighbouring columns, with one index for a run. A task is up to 32 tiles,
// one for each lane of a warp: either whole groups, or a piece of a group that has more.
#pragma once

#include <skerry/types.hpp>

#include "backend/collectives.hpp"
#include "chain/packed_values.hpp"

#include <string>

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

inline constexpr int tiles_per_task = 32;
// The index of a run that only fills a tile up.
inline constexpr std::uint32_t no_run = UINT32_MAX;

struct tile_shape {
  int height;
  int runs;
  int run_length;

  [[nodiscard]] constexpr int width() const { return runs * run_length; }
  [[nodiscard]] constexpr int size() const { return height * width(); }
  [[nodiscard]] constexpr int bytes(int value_bytes) const {
    return size() * value_bytes + runs * static_cast<int>(sizeof(index_t));
  }
  // How many values a lane loads at once.
  [[nodiscard]] constexpr int per_load(int value_bytes) const {
    return std::min(16 / value_bytes, size() & -size());
  }
  [[nodiscard]] std::string name() const {
    return std::to_string(height) + "x" + std::to_string(width());
  }

  friend bool operator==(const tile_shape&, const tile_shape&) = default;
};

// A shape that kernels are compiled for. A tile's values go column by column.
template <int Height, int Runs, int RunLength>
struct fixed_shape {
  static constexpr int height = Height;
  static constexpr int runs = Runs;
  static constexpr int run_length = RunLength;
  static constexpr int size = Height * Runs * RunLength;
};

template <class... Shapes>
struct shape_list {
  static constexpr tile_shape all[sizeof...(Shapes)]{
      {Shapes::height, Shapes::runs, Shapes::run_length}...};

  // Calls `visitor` with the type of a shape that is in the list.
  template <class Visitor>
  static void visit(tile_shape shape, const Visitor& visitor) {
    const tile_shape* next = all;
    ((*next++ == shape ? visitor(Shapes{}) : void()), ...);
  }
};

struct alignas(16) tile_task {
  std::uint32_t first_tile;
  index_t first_group;
  // A bit for each tile that starts a group; or for a piece, its number among all pieces.
  std::uint32_t heads_or_piece;
  std::uint16_t tiles;
  std::uint16_t is_piece;

  [[nodiscard]] constexpr std::uint32_t heads() const { return is_piece != 0 ? 1 : heads_or_piece; }

  // On the device the lanes' loads interleave, so that each is coalesced. On the host a tile lies
  // in one piece.
  [[nodiscard]] constexpr std::int64_t place(int lane, int item, int items,
                                             int per_load = 1) const {
    const std::int64_t start = std::int64_t{first_tile} * items;
    if constexpr (std::same_as<this_backend, cpu>) return start + lane * items + item;
    return start + (item / per_load * tiles + lane) * per_load + item % per_load;
  }
};

struct long_group {
  index_t group;
  std::uint32_t first_piece;
  std::uint32_t pieces;
};

struct tile_tasks {
  std::int64_t tiles = 0;
  local_array<tile_task> tasks;
  // A second copy of the tasks that are pieces.
  local_array<tile_task> pieces;
  local_array<long_group> long_groups;
};

// `first_tiles` has the first tile of each group, and then the number of tiles. No group is empty.
tile_tasks deal_tiles(const this_backend& on, const local_array<std::int64_t>& first_tiles);

// Where a tile stands, for filling it.
struct tile_site {
  tile_task task;
  std::int64_t task_number;
  int lane;
  index_t group;
  std::int64_t in_group;
  std::int64_t tiles_in_group;

  // Which of its group's runs is this tile's run `k`. On the device neighbouring lanes get
  // neighbouring runs, which often share a sector of x.
  [[nodiscard]] constexpr std::int64_t run(int k, int runs) const {
    return std::same_as<this_backend, cpu> ? in_group * runs + k : k * tiles_in_group + in_group;
  }
  [[nodiscard]] constexpr std::int64_t index_place(tile_shape shape, int k) const {
    return task.place(lane, k, shape.runs);
  }
  [[nodiscard]] constexpr std::int64_t value_place(tile_shape shape, int value_bytes, int row,
                                                   int column) const {
    return task.place(lane, column * shape.height + row, shape.size(), shape.per_load(value_bytes));
  }
};

template <class Body>
void for_each_tile(const this_backend& on, const tile_tasks& dealt,
                   const local_array<std::int64_t>& first_tiles, const Body& body) {
  const tile_task* tasks = dealt.tasks.data();
  const std::int64_t* firsts = first_tiles.data();
  for_each(on, std::ssize(dealt.tasks) * tiles_per_task, [=] SKERRY_PORTABLE(std::int64_t i) {
    const tile_task task = tasks[i / tiles_per_task];
    const auto lane = static_cast<int>(i % tiles_per_task);
    if (lane >= task.tiles) return;
    const index_t group = task.first_group + count_bits(task.heads() << (31 - lane)) - 1;
    body(tile_site{task, i / tiles_per_task, lane, group, task.first_tile + lane - firsts[group],
                   firsts[group + 1] - firsts[group]});
  });
}

// Tiles as kernels see them.
template <class Number>
struct tiled {
  const tile_task* tasks;
  std::int64_t task_count;
  const std::uint32_t* indices;
  const Number* values;
  const long_group* long_groups;
  std::int64_t long_group_count;
  // A sum for each row of each piece.
  Number* piece_sums;
};

struct tile_pattern {
  tile_shape shape;
  tile_tasks dealt;
  local_array<std::uint32_t> indices;
  local_array<source_t> sources;
};

// Tiles with nothing but padding in them.
tile_pattern empty_tiles(const this_backend& on, tile_shape shape,
                         const local_array<std::int64_t>& first_tiles);

template <class Number>
class tile_store {
 public:
  tile_store(const this_backend& on, tile_pattern pattern, const Number* origin)
      : shape_(pattern.shape),
        dealt_(std::move(pattern.dealt)),
        indices_(std::move(pattern.indices)),
        values_(on, std::move(pattern.sources), origin),
        piece_sums_(on, dealt_.pieces.size() * shape_.height) {}

  void refresh(const this_backend& on) { values_.refresh(on); }
  [[nodiscard]] tile_shape shape() const { return shape_; }
  [[nodiscard]] tiled<Number> all() { return with(dealt_.tasks); }
  [[nodiscard]] tiled<Number> pieces() { return with(dealt_.pieces); }

 private:
  tiled<Number> with(const local_array<tile_task>& tasks) {
    return {tasks.data(),      std::ssize(tasks),         indices_.data(),
            values_.data(),    dealt_.long_groups.data(), std::ssize(dealt_.long_groups),
            piece_sums_.data()};
  }

  tile_shape shape_;
  tile_tasks dealt_;
  local_array<std::uint32_t> indices_;
  packed_values<Number, this_backend> values_;
  local_array<Number> piece_sums_;
};

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
