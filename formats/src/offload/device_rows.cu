#include "offload/device_rows.hpp"

#include "backend/collectives.hpp"
#include "offload/pinned_memory.hpp"
#include "offload/plain_texts.hpp"
#include "streaming/device_labels.hpp"
#include "streaming/device_texts.cuh"

#include <skerry/error.hpp>

namespace skerry::detail {
namespace {

// A block has the rows that start in so many bytes.
constexpr std::int64_t block_bytes = std::int64_t{16} << 20;
constexpr std::int64_t most_row_bytes = (1 + most_device_partitions) * (max_id_bytes + 1);

struct row_maker {
  const id_slot* ids;
  device_texts texts;
  const vertex_t* names[most_device_partitions];
  int partitions;
  char separator;
  bool only_duplicates;

  [[nodiscard]] __device__ bool is_plain(id_slot id) const {
    if (id.side() != id_side::plain) return false;
    if (id.kind() != id_kind::text) return true;
    const auto [bytes, size] = texts.text_of(id);
    bool is_bare = size > 0 && (starts_word(*bytes) || is_digit(*bytes)) &&
                   bytes[size - 1] != ' ' && !may_be_missing(bytes, size);
    for (std::size_t i = 0; is_bare && i < size; ++i) {
      const auto byte = static_cast<unsigned char>(bytes[i]);
      is_bare = byte >= ' ' && byte != ',' && byte != ';' && byte != '"';
    }
    return is_bare;
  }

  [[nodiscard]] __device__ static std::uint64_t magnitude(id_slot id) {
    return id.kind() == id_kind::negative ? -id.bits() : id.bits();
  }

  [[nodiscard]] __device__ int size_of(id_slot id) const {
    if (id.kind() == id_kind::text) return static_cast<int>(texts.header_of(id).length);
    int size = id.kind() == id_kind::negative ? 2 : 1;
    for (std::uint64_t rest = magnitude(id); rest >= 10; rest /= 10) ++size;
    return size;
  }

  // Returns the end of what it wrote.
  __device__ char* write(id_slot id, char* to) const {
    char* const end = to + size_of(id);
    if (id.kind() == id_kind::text) {
      for (const char* from = texts.text_of(id).bytes; to != end;) *to++ = *from++;
      return end;
    }
    if (id.kind() == id_kind::negative) *to++ = '-';
    std::uint64_t rest = magnitude(id);
    for (char* at = end; at != to; rest /= 10) *--at = static_cast<char>('0' + rest % 10);
    return end;
  }

  [[nodiscard]] __device__ bool has_row(std::int64_t place) const {
    return !only_duplicates || names[0][place] != place;
  }

  [[nodiscard]] __device__ int row_size(std::int64_t place) const {
    if (!has_row(place)) return 0;
    int size = size_of(ids[place]) + 1;
    for (int i = 0; i < partitions; ++i) size += size_of(ids[names[i][place]]) + 1;
    return size;
  }

  __device__ void write_row(std::int64_t place, char* to) const {
    if (!has_row(place)) return;
    to = write(ids[place], to);
    for (int i = 0; i < partitions; ++i) {
      *to++ = separator;
      to = write(ids[names[i][place]], to);
    }
    *to = '\n';
  }
};

struct block_start {
  std::int64_t place;
  std::int64_t byte;
};

// One for each block, and one for the end.
std::vector<block_start> find_blocks(const gpu& device,
                                     const array<std::int64_t, gpu>& row_starts) {
  const std::int64_t places = std::ssize(row_starts) - 1;
  const std::int64_t* const starts = row_starts.data();
  const std::int64_t blocks = divide_up(last_of(device, row_starts), block_bytes);
  return to_host(device,
                 tabulate<block_start>(device, blocks + 1, [=] __device__(std::int64_t block) {
                   const std::int64_t place = count_below(starts, places, block * block_bytes);
                   return block_start{place, starts[place]};
                 }));
}

bool are_plain(const gpu& device, row_maker rows, std::int64_t places) {
  return !first_where(device, places,
                      [=] __device__(std::int64_t i) { return !rows.is_plain(rows.ids[i]); });
}

array<std::int64_t, gpu> find_row_starts(const gpu& device, row_maker rows, std::int64_t places) {
  return sums_before(device, places, [=] __device__(std::int64_t i) { return rows.row_size(i); });
}

void write_block(const gpu& device, row_maker rows, const std::int64_t* row_starts,
                 block_start first, block_start last, char* text) {
  for_each(device, last.place - first.place, [=] __device__(std::int64_t i) {
    rows.write_row(first.place + i, text + row_starts[first.place + i] - first.byte);
  });
}

}  // namespace

bool format_rows(const gpu& device, const device_labels& labels, char separator,
                 bool only_duplicates, const std::function<void()>& start,
                 const std::function<void(std::string_view)>& take) {
  const std::int64_t places = std::ssize(labels.ids);
  row_maker rows{labels.ids.data(), {labels.texts}, {}, static_cast<int>(labels.names.size()),
                 separator,         only_duplicates};
  for (int i = 0; i < rows.partitions; ++i) rows.names[i] = labels.names[i].data();
  array<std::int64_t, gpu> row_starts;
  std::vector<block_start> blocks;
  array<char, gpu> text;
  pinned_memory pinned(device.device(), 0);
  std::pmr::vector<char> halves(&pinned);
  try {
    if (!are_plain(device, rows, places)) return false;
    row_starts = find_row_starts(device, rows, places);
    blocks = find_blocks(device, row_starts);
    text = {device,
            static_cast<std::size_t>(std::min(blocks.back().byte, block_bytes + most_row_bytes))};
    halves.reserve(2 * text.size());
  } catch (const out_of_memory&) {
    return false;
  }

  start();
  // The device makes one block while the host writes the one before it.
  std::string_view finished;
  for (std::size_t block = 0; block + 1 < blocks.size(); ++block) {
    const auto size = static_cast<std::size_t>(blocks[block + 1].byte - blocks[block].byte);
    char* const half = halves.data() + block % 2 * text.size();
    write_block(device, rows, row_starts.data(), blocks[block], blocks[block + 1], text.data());
    copy_bytes(device, text.data(), half, size);
    take(finished);
    device.synchronize();
    finished = {half, size};
  }
  take(finished);
  return true;
}

}  // namespace skerry::detail
