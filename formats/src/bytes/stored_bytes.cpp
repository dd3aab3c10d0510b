#include <skerry/array.hpp>
#include <skerry/formats/detail/stored_bytes.hpp>

#include "backend/cpu_loops.hpp"
#include "bytes/input_file.hpp"

namespace skerry::detail {
namespace {

constexpr std::int64_t piece_bytes = std::int64_t{1} << 20;
constexpr std::int64_t stored_block_bytes = 32 * piece_bytes;

std::size_t read_in_order(input_file& file, std::span<char> into) {
  std::size_t filled = 0;
  for (std::size_t count = 1; count > 0 && filled < into.size(); filled += count) {
    count = file.read_some(into.subspan(filled));
  }
  return filled;
}

std::size_t read_in_parallel(const cpu& host, const input_file& file, std::uint64_t offset,
                             std::span<char> into) {
  const auto size = static_cast<std::int64_t>(std::min(into.size(), file.size() - offset));
  for_each_range(host, size, piece_bytes, [&](std::int64_t first, std::int64_t last) {
    file.read_at(offset + first, into.subspan(first, last - first));
  });
  return size;
}

}  // namespace

void stream_stored_bytes(const std::string& path, const read_options& options,
                         const std::function<void(std::span<const std::uint8_t>)>& consume) {
  const cpu host(options.threads);
  input_file file(path);
  array<std::uint8_t, cpu> block(host, stored_block_bytes);
  const std::span room(reinterpret_cast<char*>(block.data()), block.size());
  std::uint64_t offset = file.position();
  const bool is_long = file.size() > offset + piece_bytes;
  for (std::size_t count = room.size(); count == room.size();) {
    count = is_long ? read_in_parallel(host, file, offset, room) : read_in_order(file, room);
    offset += count;
    consume({block.data(), count});
    if (options.on_progress) options.on_progress(file.name(), offset, file.size());
  }
}

}  // namespace skerry::detail
