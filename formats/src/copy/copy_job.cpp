#include "copy/copy_job.hpp"

#include "bytes/signatures.hpp"
#include "strings/lines.hpp"

#include <algorithm>

namespace skerry::detail {

void read_unchanged(const spooled_file& file, const std::function<void(line_reader&)>& read) {
  try {
    const auto opened = file.open();
    with_decompression_check(opened->content, [&] { read(opened->lines); });
  } catch (const input_error&) {
    // A change may be the cause.
    file.check_unchanged();
    throw;
  }
  file.check_unchanged();
}

void read_again(const spooled_file& file, const graph_read_options& options,
                const std::function<void(graph_format, line_reader&)>& read) {
  read_unchanged(file, [&](line_reader& lines) { read(find_format(lines, options), lines); });
}

std::string_view file_top::line_end() const {
  if (lines.empty()) return "\n";
  const std::string_view line = lines.back().text;
  return line.substr(find_line_end(line));
}

void copy_job::for_each_file(const std::function<void(line_reader&)>& read) const {
  for (const spooled_file* file : files) {
    read_again(*file, options, [&](graph_format /*format*/, line_reader& lines) { read(lines); });
  }
}

file_top copy_job::top_of(const spooled_file& file,
                          const std::function<bool(const numbered_line&)>& is_last) const {
  file_top top;
  read_again(file, options, [&](graph_format /*format*/, line_reader& lines) {
    const std::int64_t skipped = std::min(lines.line(), options.skip);
    while (const auto line = lines.next_with_end()) {
      std::string& text =
          top.lines.emplace_back(numbered_line{std::string(*line), lines.line()}).text;
      if (!is_line_end(text.back())) text += '\n';
      if (is_last(top.lines.back())) break;
      lines.skip_blank_lines();
    }
    if (lines.content().has_utf8_mark()) top.lead = utf8_mark;
    for (std::int64_t line = 0; line < skipped; ++line) top.lead += top.line_end();
  });
  return top;
}

std::vector<std::uint8_t> copy_job::choose(id_batch batch) const {
  batch.bipartite = options.bipartite.value_or(batch.bipartite);
  std::vector<std::uint8_t> keep(batch.edges());
  if (!keep.empty()) filter(batch, keep);
  return keep;
}

kept_text keep_records(const copy_job& job, const id_batch& batch,
                       std::span<const std::string_view> records) {
  const std::vector<std::uint8_t> keep = job.choose(batch);
  kept_text kept;
  kept.text.reserve(records.back().end() - records.front().begin());
  // Records that follow each other are copied at once.
  std::string_view run;
  for (std::size_t i = 0; i < keep.size(); ++i) {
    if (keep[i] == 0) continue;
    if (run.end() != records[i].begin()) kept.text += std::exchange(run, records[i].substr(0, 0));
    run = {run.begin(), records[i].end()};
    ++kept.edges;
  }
  kept.text += run;
  return kept;
}

namespace {

// Whole blocks are passed by their count of line ends, which is many times faster than finding
// each.
std::string_view take_lines(std::string_view& text, std::int64_t count) {
  constexpr std::size_t block_bytes = 1024;
  const std::string_view all = text;
  while (count > 0) {
    // A block must not end between the two bytes of a line end.
    const std::string_view block = text.substr(
        0, block_bytes + (text.size() > block_bytes && text[block_bytes] == '\n' ? 1 : 0));
    const std::int64_t ends = count > 64 ? count_line_ends(block) : count;
    if (ends >= count) break;
    text.remove_prefix(block.size());
    count -= ends;
  }
  for (; count > 0; --count) take_line(text);
  return all.substr(0, all.size() - text.size());
}

}  // namespace

kept_text keep_lines(std::string_view lines, std::span<const std::uint8_t> keep) {
  kept_text kept{"", std::ssize(keep) - std::ranges::count(keep, 0)};
  if (kept.edges == std::ssize(keep)) kept.chunk = lines;
  if (kept.edges == std::ssize(keep) || kept.edges == 0) return kept;
  // Megabytes that were mapped anew for each chunk would take longer than all the rest.
  thread_local std::string room;
  room.clear();
  if (room.capacity() < lines.size()) room.reserve(lines.size() + lines.size() / 16);
  for (auto first = keep.begin(); first != keep.end();) {
    const auto last = std::find(first, keep.end(), *first ^ 1);
    const std::string_view run = take_lines(lines, last - first);
    if (*first != 0) room += run;
    first = last;
  }
  kept.chunk = room;
  return kept;
}

// Whoever brings the text that is due also writes those queued behind it, so the output is never
// held up by a thread that has to wake.
void text_sequence::add(std::int64_t first, std::int64_t count,
                        const std::function<kept_text()>& make) {
  if (count == 0) return;
  std::unique_lock lock(mutex_, std::defer_lock);
  try {
    const kept_text kept = make();
    lock.lock();
    queued_[first] = {&kept, count};
    if (first != next_) {
      moved_.wait(lock, [&] { return next_ > first || first_failed_ <= first; });
      queued_.erase(first);
      return;
    }
    while (const auto due = queued_.extract(next_)) {
      write_(*due.mapped().first);
      next_ += due.mapped().second;
    }
  } catch (...) {
    // A failed write is that of the text now due.
    const bool was_writing = lock.owns_lock();
    if (!was_writing) lock.lock();
    first_failed_ = std::min(first_failed_, was_writing ? next_ : first);
    moved_.notify_all();
    throw;
  }
  moved_.notify_all();
}

}  // namespace skerry::detail
