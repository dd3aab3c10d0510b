// The `tiles` layout. Rows that share a pattern share its indices, and a run of neighbouring
// columns needs only one, so 12 bytes a nonzero fall toward 8.
#ifdef __CUDACC__
#include "chain/tiles/multiply_gpu.cuh"
#else
#include "chain/tiles/multiply_cpu.hpp"
#endif

namespace skerry::detail {
namespace {

tile_pattern fill_tiles(const this_backend& on, row_pattern matrix, const row_groups& groups,
                        int value_bytes) {
  const tile_shape shape = groups.shape;
  const index_t* rows = groups.rows.data();
  const auto first_tiles =
      sums_before(on, std::ssize(groups.rows) / shape.height, [=] SKERRY_PORTABLE(std::int64_t i) {
        return divide_up(matrix.length(rows[i * shape.height]), shape.width());
      });
  tile_pattern result = empty_tiles(on, shape, first_tiles);
  std::uint32_t* indices = result.indices.data();
  source_t* sources = result.sources.data();
  for_each_tile(on, result.dealt, first_tiles, [=] SKERRY_PORTABLE(const tile_site& tile) {
    const index_t* own_rows = rows + std::int64_t{tile.group} * shape.height;
    for (int k = 0; k < shape.runs; ++k) {
      const std::int64_t along = tile.run(k, shape.runs) * shape.run_length;
      if (along >= matrix.length(own_rows[0])) continue;
      indices[tile.index_place(shape, k)] = matrix.indices[matrix.start(own_rows[0]) + along];
      for (int row = 0; row < shape.height; ++row) {
        for (int i = 0; i < shape.run_length; ++i) {
          sources[tile.value_place(shape, value_bytes, row, k * shape.run_length + i)] =
              static_cast<source_t>(matrix.start(own_rows[row]) + along + i);
        }
      }
    }
  });
  return result;
}

local_array<std::uint8_t> mark_rows(const this_backend& on, index_t count,
                                    const local_array<index_t>& marked) {
  auto result = zeros<std::uint8_t>(on, count);
  std::uint8_t* marks = result.data();
  const index_t* rows = marked.data();
  for_each_light(on, std::ssize(marked),
                 [=] SKERRY_PORTABLE(std::int64_t i) { marks[rows[i]] = 1; });
  return result;
}

template <scalar T>
class tile_stage final : public stage<T> {
 public:
  tile_stage(const this_backend& on, sparse_rows<T> matrix, row_groups groups)
      : on_(on),
        tiles_(on, fill_tiles(on, matrix, groups, sizeof(T)), matrix.values),
        even_pages_(find_even_pages(on, groups)),
        rows_(std::move(groups.rows)) {}

  void apply(const number<T>* x, const output<number<T>>& y) override {
    multiply_tiles(on_, tiles_.shape(), tiles_.all(), {rows_.data(), even_pages_.data()}, x, y);
  }
  bool refresh() override {
    tiles_.refresh(on_);
    return true;
  }
  [[nodiscard]] std::string layout() const override { return "tiles-" + tiles_.shape().name(); }

 private:
  this_backend on_;
  tile_store<number<T>> tiles_;
  local_array<std::uint8_t> even_pages_;
  local_array<index_t> rows_;
};

std::string what_tiles_share(tile_shape shape) {
  const std::string rows = "share a pattern in groups of " + std::to_string(shape.height);
  const std::string runs = "runs of " + std::to_string(shape.run_length) + " columns";
  if (shape.height == 1) return shape.run_length == 1 ? "are tiled one by one" : "have " + runs;
  return shape.run_length == 1 ? rows : rows + ", with " + runs;
}

}  // namespace

template <scalar T, backend B>
offer<T, B> offer_tiles(const B& on, sparse_rows<T> matrix, row_coverage wanted) {
  if (wanted == row_coverage::where_it_pays && !may_have_tiles(on, matrix)) return {};
  const auto groups = std::make_shared<row_groups>(group_rows(on, matrix, sizeof(T), wanted));
  return {.taken = mark_rows(on, matrix.rows, groups->rows),
          .rows = std::ssize(groups->rows),
          .entries = groups->entries,
          .bytes = groups->bytes,
          .reason = what_tiles_share(groups->shape),
          .build = [=] { return std::make_unique<tile_stage<T>>(on, matrix, std::move(*groups)); }};
}

#define SKERRY_INSTANTIATE(T) \
  template offer<T, this_backend> offer_tiles(const this_backend&, sparse_rows<T>, row_coverage);
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
