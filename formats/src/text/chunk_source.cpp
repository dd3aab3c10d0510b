#include "text/chunk_source.hpp"

#include <algorithm>
#include <array>

namespace skerry::detail {
namespace {

// The first step in looking for the end of a chunk's last line.
constexpr std::size_t overhang_bytes = 512;
constexpr std::size_t largest_step_bytes = std::size_t{4} << 20;

// Returns room for `count` bytes at `at`, with space to seal a chunk after them.
std::span<char> room(chunk_buffer& buffer, std::size_t at, std::size_t count) {
  const std::size_t needed = at + count + 1 + chunk_padding;
  // Pinned memory is slow to get, so the first has room for the end of an ordinary line.
  if (buffer.bytes.empty()) buffer.bytes.reserve(needed + 16 * overhang_bytes);
  if (buffer.bytes.size() < needed) buffer.bytes.resize(needed);
  return {buffer.bytes.data() + at, count};
}

// Makes the bytes from `begin` to `end` the chunk. Only the last line can be too long.
void seal(chunk_buffer& buffer, std::size_t begin, std::size_t end) {
  char* const bytes = buffer.bytes.data();
  std::string_view text(bytes + begin, end - begin);
  buffer.piece.unterminated = !text.empty() && !is_line_end(text.back());
  if (text.size() > max_line_bytes) {
    while (!text.empty() && is_line_end(text.back())) text.remove_suffix(1);
    const std::size_t last_line =
        text.substr(0, text.size() - max_line_bytes).find_last_of("\r\n") + 1;
    if (find_line_end(text.substr(last_line)) > max_line_bytes) {
      buffer.meets_long_line = true;
      buffer.piece.unterminated = false;
      end = begin + last_line;
    }
  }
  if (buffer.piece.unterminated) bytes[end++] = '\n';
  std::fill_n(bytes + end, chunk_padding, '\0');
  buffer.piece.text = {bytes + begin, end - begin};
}

// Finds where the line that holds byte `from` stops, its end included. The buffer has `size`
// bytes; `read_more(into)` appends to them, and returns a count that is 0 at the end of the file.
// It gives up on a line that is past the limit.
std::size_t finish_line(chunk_buffer& buffer, std::size_t from, std::size_t size,
                        const auto& read_more) {
  for (std::size_t end = from, step = overhang_bytes;;
       step = std::min(2 * step, largest_step_bytes)) {
    const char* const bytes = buffer.bytes.data();
    end += find_line_end({bytes + end, size - end});
    if (end < size && bytes[end] == '\n') return end + 1;
    if (end + 1 < size) return past_line_end(bytes + end) - bytes;
    if (end - from > max_line_bytes) return size;
    const std::size_t count = read_more(room(buffer, size, step));
    if (count == 0) return size;
    size += count;
  }
}

}  // namespace

chunk_source::chunk_source(input& content, std::size_t chunk_bytes)
    : content_(content),
      chunk_bytes_(chunk_bytes),
      start_(content.offset_in_file()),
      range_{start_.value_or(0), content.file().size()} {}

std::int64_t chunk_source::count_up_to(std::int64_t limit) {
  // A stream that fills one chunk is taken to be long.
  if (!start_) return content_.peek(chunk_bytes_).size() < chunk_bytes_ ? 1 : limit;
  return std::min<std::int64_t>(limit, (content_.file().size() - *start_) / chunk_bytes_ + 1);
}

bool chunk_source::take(chunk_buffer& buffer, const chunk_fetcher& fetch) {
  // The room that a long line needed is not kept.
  if (buffer.bytes.size() > chunk_bytes_ + largest_step_bytes) {
    buffer.bytes.clear();
    buffer.bytes.shrink_to_fit();
  }
  buffer.piece = {};

  std::unique_lock lock(mutex_);
  if (ended_ || next_index_ == end_index_) return false;
  buffer.index = next_index_++;
  try {
    if (start_) {
      ended_ = range_of(buffer).end == range_.end;
      lock.unlock();
      if (!fetch || !offer_range(buffer, fetch)) read_range(buffer);
    } else {
      ended_ = true;  // unless the read succeeds
      read_stream(buffer);
    }
  } catch (...) {
    buffer.failure = std::current_exception();
  }
  return true;
}

bool chunk_source::allow(std::size_t bytes) {
  end_index_ =
      next_index_ + static_cast<std::int64_t>(std::max<std::size_t>(1, bytes / chunk_bytes_));
  return !ended_;
}

void chunk_source::select(byte_range range) {
  range_ = range;
  first_index_ = next_index_;
  ended_ = range.start == range.end;
}

byte_range chunk_source::range_of(const chunk_buffer& buffer) const {
  const std::uint64_t start = range_.start + (buffer.index - first_index_) * chunk_bytes_;
  return {start, std::min<std::uint64_t>(start + chunk_bytes_, range_.end)};
}

// Where the first line that is not before `offset` starts, if that is near and after a line end.
std::optional<std::uint64_t> chunk_source::line_from(std::uint64_t offset) const {
  if (offset == start_) return offset;
  std::array<char, overhang_bytes + 1> bytes{};
  const std::size_t size = std::min(overhang_bytes, content_.file().size() - offset + 1);
  content_.file().read_at(offset - 1, std::span(bytes).first(size));
  const std::size_t end = find_line_end({bytes.data(), size});
  // A line feed may follow the last of these bytes.
  if (end == size || end + 1 == overhang_bytes) return std::nullopt;
  return offset - 1 + (past_line_end(&bytes[end]) - bytes.data());
}

bool chunk_source::offer_range(chunk_buffer& buffer, const chunk_fetcher& fetch) const {
  const byte_range range = range_of(buffer);
  const auto start = line_from(range.start);
  const auto end = line_from(range.end);
  if (!start || !end || start == end) return false;
  buffer.extent = {*start, *end};
  buffer.file_position = range.end;
  return fetch(buffer.extent);
}

// A chunk is the lines that start inside its range of the file. The byte before the range tells
// whether one starts at its first byte.
void chunk_source::read_range(chunk_buffer& buffer) const {
  const input_file& file = content_.file();
  const auto [start, end] = range_of(buffer);
  const std::size_t length = end - start;
  const std::size_t lead = start > start_ ? 1 : 0;
  std::uint64_t offset = start - lead;
  const auto read_more = [&](std::span<char> into) {
    into = into.first(std::min<std::uint64_t>(into.size(), file.size() - offset));
    file.read_at(offset, into);
    offset += into.size();
    return into.size();
  };
  const std::size_t size = read_more(room(buffer, 0, lead + length + overhang_bytes));
  const std::size_t range_end = std::min(size, lead + length);
  buffer.file_position = offset - (size - range_end);

  std::string_view lines(buffer.bytes.data(), range_end);
  if (lead > 0) take_line(lines);
  if (lines.empty()) return;
  const std::size_t begin = range_end - lines.size();
  seal(buffer, begin, finish_line(buffer, range_end - 1, size, read_more));
  buffer.extent = {start - lead + begin, start - lead + begin + buffer.piece.text.size()};
}

void chunk_source::read_stream(chunk_buffer& buffer) {
  const std::size_t size = content_.read(room(buffer, 0, chunk_bytes_));
  if (size > 0) {
    // What follows the last line belongs to the next chunk, so it is only peeked at.
    std::size_t taken = size;
    std::size_t peeked = 0;
    const std::size_t end = finish_line(buffer, size - 1, size, [&](std::span<char> into) {
      content_.skip(peeked);
      taken += peeked;
      peeked = content_.peek(into.size()).copy(into.data(), into.size());
      return peeked;
    });
    content_.skip(end - taken);
    seal(buffer, 0, end);
  }
  buffer.file_position = content_.file().position();
  ended_ = size < chunk_bytes_ || buffer.meets_long_line;
}

}  // namespace skerry::detail
