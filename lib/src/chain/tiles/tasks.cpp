#include "chain/tiles/tasks.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {
namespace {

// Tasks are filled greedily, which is serial, so stretches of groups are filled apart.
constexpr std::int64_t groups_per_stretch = 256;

struct dealer {
  const std::int64_t* first_tiles;
  std::int64_t groups;

  [[nodiscard]] constexpr std::int64_t tiles_of(std::int64_t group) const {
    return first_tiles[group + 1] - first_tiles[group];
  }

  // Calls `emit(task)` for each task of a stretch, in order. Pieces are numbered from `piece` on.
  template <class Emit>
  SKERRY_PORTABLE void deal(std::int64_t stretch, std::uint32_t piece, const Emit& emit) const {
    const std::int64_t last = std::min(groups, (stretch + 1) * groups_per_stretch);
    for (std::int64_t group = stretch * groups_per_stretch; group < last;) {
      const std::int64_t first = first_tiles[group];
      const auto task = [own = static_cast<index_t>(group)](std::int64_t from, std::int64_t to,
                                                            std::uint32_t word, bool is_piece) {
        return tile_task{static_cast<std::uint32_t>(from), own, word,
                         static_cast<std::uint16_t>(to - from), is_piece};
      };
      if (tiles_of(group) > tiles_per_task) {
        const std::int64_t end = first_tiles[++group];
        for (std::int64_t tile = first; tile < end; tile += tiles_per_task) {
          emit(task(tile, std::min(end, tile + tiles_per_task), piece++, true));
        }
        continue;
      }
      std::uint32_t heads = 0;
      for (; group < last && first_tiles[group + 1] - first <= tiles_per_task; ++group) {
        heads |= 1U << (first_tiles[group] - first);
      }
      emit(task(first, first_tiles[group], heads, false));
    }
  }
};

}  // namespace

tile_tasks deal_tiles(const this_backend& on, const local_array<std::int64_t>& first_tiles) {
  const dealer groups{first_tiles.data(), std::ssize(first_tiles) - 1};
  const auto long_array = indices_where<index_t>(
      on, groups.groups,
      [=] SKERRY_PORTABLE(std::int64_t i) { return groups.tiles_of(i) > tiles_per_task; });
  const index_t* long_ones = long_array.data();
  const std::int64_t long_count = std::ssize(long_array);
  const auto piece_array = sums_before(on, long_count, [=] SKERRY_PORTABLE(std::int64_t i) {
    return divide_up(groups.tiles_of(long_ones[i]), tiles_per_task);
  });
  const std::int64_t* first_pieces = piece_array.data();

  const std::int64_t stretches = divide_up(groups.groups, groups_per_stretch);
  const auto task_array = sums_before(on, stretches, [=] SKERRY_PORTABLE(std::int64_t stretch) {
    std::int64_t count = 0;
    groups.deal(stretch, 0, [&](tile_task /*task*/) { ++count; });
    return count;
  });
  const std::int64_t* first_tasks = task_array.data();

  tile_tasks result{last_of(on, first_tiles), local_array<tile_task>(on, last_of(on, task_array)),
                    local_array<tile_task>(on, last_of(on, piece_array)),
                    tabulate<long_group>(on, long_count, [=] SKERRY_PORTABLE(std::int64_t i) {
                      return long_group{
                          long_ones[i], static_cast<std::uint32_t>(first_pieces[i]),
                          static_cast<std::uint32_t>(first_pieces[i + 1] - first_pieces[i])};
                    })};
  tile_task* tasks = result.tasks.data();
  tile_task* pieces = result.pieces.data();
  for_each(on, stretches, [=] SKERRY_PORTABLE(std::int64_t stretch) {
    tile_task* next = tasks + first_tasks[stretch];
    const std::int64_t earlier = count_below(long_ones, long_count, stretch * groups_per_stretch);
    groups.deal(stretch, static_cast<std::uint32_t>(first_pieces[earlier]), [&](tile_task task) {
      *next++ = task;
      if (task.is_piece != 0) pieces[task.heads_or_piece] = task;
    });
  });
  return result;
}

tile_pattern empty_tiles(const this_backend& on, tile_shape shape,
                         const local_array<std::int64_t>& first_tiles) {
  tile_tasks dealt = deal_tiles(on, first_tiles);
  const std::int64_t tiles = dealt.tiles;
  return {shape, std::move(dealt), filled(on, tiles * shape.runs, no_run),
          filled(on, tiles * shape.size(), no_source)};
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
