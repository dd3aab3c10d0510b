#include "text/pipeline.hpp"

#include "backend/machine_limits.hpp"
#include "text/chunk_source.hpp"
#include "text/unpacking_thread.hpp"

#include <skerry/backend.hpp>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <limits>
#include <ranges>
#include <system_error>
#include <thread>
#include <utility>

namespace skerry::detail {
namespace {

// A chunk and the batch made from it stay in a core's L2 cache.
constexpr std::size_t usual_chunk_bytes = std::size_t{256} << 10;
// A compressed stream's chunks pass between threads, which takes time to wake one.
constexpr std::size_t packed_chunk_bytes = std::size_t{1} << 20;
constexpr std::size_t largest_chunk_bytes = std::size_t{64} << 20;
constexpr std::int64_t no_failure = std::numeric_limits<std::int64_t>::max();

// One thread's state.
struct lane {
  lane(const chunk_parser_factory& make_parser, const plain_route& route)
      : parser(make_parser()),
        offload(route.offload.make ? route.offload.make(route.form) : nullptr),
        buffer(offload ? offload->memory() : std::pmr::get_default_resource()) {}

  [[nodiscard]] bool has_lines() const { return plain || !buffer.piece.text.empty(); }

  std::unique_ptr<chunk_parser> parser;
  std::unique_ptr<line_offload> offload;
  chunk_buffer buffer;
  // Set while the chunk is the offload's.
  std::optional<edge_totals> plain;
  std::int64_t first_edge = 0;
  // From `parse`, held until the steps that could find an earlier fault have run.
  std::optional<text_fault> fault;
  bool placed = false;
  std::condition_variable wake;
};

std::size_t chunk_bytes_for(const read_options& options, const offload_source& offload,
                            const input& content) {
  if (options.chunk_bytes > 0) return std::min(options.chunk_bytes, largest_chunk_bytes);
  if (offload.chunk_bytes > 0) return offload.chunk_bytes;
  return content.is_packed() && options.threads != 1 ? packed_chunk_bytes : usual_chunk_bytes;
}

class pipeline {
 public:
  pipeline(line_reader& header, const read_options& options,
           const chunk_parser_factory& make_parser, const plain_route& route)
      : content_(header.content()),
        options_(options),
        fetches_(route.offload.fetches),
        source_(content_, chunk_bytes_for(options, route.offload, content_)),
        done_{.last_line = header.line()} {
    int threads = cpu(options.threads).threads();
    if (route.offload.most_threads > 0) threads = std::min(threads, route.offload.most_threads);
    for (auto count = source_.count_up_to(threads); count > 0; --count)
      lanes_.emplace_back(make_parser, route);
    waiting_.resize(lanes_.size());
  }

  std::int64_t read_all() {
    const file_share& share = content_.share();
    if (!share.pause) run();
    while (share.pause && source_.allow(share.slab_bytes)) {
      run();
      share.pause();
    }
    return done_.last_line;
  }

  parsed_range read(byte_range range, std::int64_t lines_before) {
    source_.select(range);
    done_ = {lines_before, range.start};
    run();
    return done_;
  }

 private:
  void run() {
    {
      std::vector<std::jthread> others;
      try {
        // Two threads are both kept busy, and a third would only compete for their cores.
        if (content_.is_packed() && lanes_.size() > 2 && !unpacker_)
          unpacker_.emplace(source_, lanes_.size());
        for (lane& each : lanes_ | std::views::drop(1)) {
          others.emplace_back([this, &each] {
            undo_inherited_binding();
            work(each);
          });
        }
      } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
        // The threads that did start share the work.
      }
      work(lanes_.front());
    }
    if (failure_) std::rethrow_exception(failure_);
  }

  void work(lane& own) {
    while (failed_index_ == no_failure && take(own)) {
      try {
        parse(own);
        if (await_place(own)) consume(own);
      } catch (...) {
        const std::scoped_lock lock(mutex_);
        record_failure(own);
      }
    }
  }

  bool take(lane& own) {
    own.plain.reset();
    if (unpacker_) return unpacker_->take(own.buffer);
    if (!fetches_) return source_.take(own.buffer);
    return source_.take(own.buffer, [this, &own](byte_range lines) {
      own.plain =
          own.offload->fetch(lines.end - lines.start, [&](std::size_t at, std::span<char> into) {
            content_.file().read_at(lines.start + at, into);
          });
      return own.plain.has_value();
    });
  }

  static void parse(lane& own) {
    if (own.buffer.failure) std::rethrow_exception(own.buffer.failure);
    chunk& piece = own.buffer.piece;
    if (!own.has_lines()) return;
    if (own.offload && !own.plain) own.plain = own.offload->parse(piece.text);
    piece.lines = own.plain ? own.plain->edges : count_line_ends(piece.text);
    if (!own.plain) parse_by_the_rules(own);
  }

  static void parse_by_the_rules(lane& own) {
    try {
      own.parser->parse(own.buffer.piece);
    } catch (text_fault& fault) {
      own.fault = std::move(fault);
    }
  }

  // Whoever brings the chunk that is due also places those queued behind it, so the order is never
  // held up by a thread that has to wake. Returns false if the read fails before `own` is placed.
  bool await_place(lane& own) {
    std::unique_lock lock(mutex_);
    own.placed = false;
    slot(own.buffer.index) = &own;
    while (due_ < failed_index_ && slot(due_) != nullptr) {
      lane& next = *std::exchange(slot(due_), nullptr);
      try {
        place(next);
      } catch (...) {
        record_failure(next);
      }
      next.wake.notify_one();
    }
    own.wake.wait(lock, [&] { return own.placed || own.buffer.index >= failed_index_; });
    return own.placed;
  }

  // A lane holds one chunk at a time, so the unplaced chunks fit a ring with a slot for each lane.
  lane*& slot(std::int64_t index) { return waiting_[index % waiting_.size()]; }

  void place(lane& next) {
    chunk& piece = next.buffer.piece;
    piece.first_line = done_.last_line + 1;
    done_.last_line += piece.lines;
    if (next.has_lines()) {
      done_.end = next.buffer.extent.end;
      place_text(next);
    }
    if (options_.on_progress) {
      options_.on_progress(content_.name(), next.buffer.file_position, content_.file().size());
    }
    next.placed = true;
    // After a fault, what a format has counted is incomplete, so no later chunk may see it.
    if (!next.fault && !next.buffer.meets_long_line) ++due_;
  }

  void place_text(lane& next) const {
    if (next.plain) {
      if (const auto first_edge = next.parser->place_plain(*next.plain)) {
        next.first_edge = *first_edge;
        return;
      }
      next.plain.reset();
      if (!next.has_lines()) source_.read_range(next.buffer);
      parse_by_the_rules(next);
    }
    next.parser->place(next.buffer.piece);
  }

  void consume(lane& own) const {
    const chunk& piece = own.buffer.piece;
    if (own.has_lines()) {
      own.plain ? own.offload->deliver(own.first_edge) : own.parser->consume(piece);
    }
    if (own.fault) content_.fail(piece.line_of(own.fault->at), own.fault->cause);
    if (own.buffer.meets_long_line) content_.fail(piece.first_line + piece.lines, line_too_long);
  }

  // Call it inside a handler, with the lock held. Earlier chunks carry on, as they may fail too.
  void record_failure(const lane& failed) {
    if (failed.buffer.index >= failed_index_) return;
    failed_index_ = failed.buffer.index;
    failure_ = current_failure(failed.buffer.piece);
    content_.abandon();
    for (lane* each : waiting_) {
      if (each != nullptr) each->wake.notify_one();
    }
  }

  [[nodiscard]] std::exception_ptr current_failure(const chunk& piece) const noexcept {
    try {
      try {
        throw;
      } catch (const text_fault& fault) {
        content_.fail(piece.line_of(fault.at), fault.cause);
      }
    } catch (...) {
      return std::current_exception();
    }
  }

  input& content_;
  const read_options& options_;
  bool fetches_;
  chunk_source source_;
  std::deque<lane> lanes_;
  std::optional<unpacking_thread> unpacker_;
  std::atomic<std::int64_t> failed_index_ = no_failure;

  // Guards the rest, and every change to `failed_index_`.
  std::mutex mutex_;
  std::vector<lane*> waiting_;
  std::int64_t due_ = 0;
  parsed_range done_;
  std::exception_ptr failure_;
};

}  // namespace

std::int64_t parse_chunks(line_reader& header, const read_options& options,
                          const chunk_parser_factory& make_parser, const plain_route& plain) {
  return pipeline(header, options, make_parser, plain).read_all();
}

range_parser parser_of_ranges(line_reader& header, const read_options& options,
                              const chunk_parser_factory& make_parser, const plain_route& plain) {
  return std::bind_front(&pipeline::read,
                         std::make_shared<pipeline>(header, options, make_parser, plain));
}

}  // namespace skerry::detail
