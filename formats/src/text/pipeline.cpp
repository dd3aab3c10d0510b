#include "text/pipeline.hpp"

#include "text/chunk_source.hpp"

#include <skerry/backend.hpp>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <limits>
#include <system_error>
#include <thread>
#include <utility>

namespace skerry::detail {
namespace {

// A chunk and the batch made from it stay in a core's L2 cache.
constexpr std::size_t usual_chunk_bytes = std::size_t{256} << 10;
constexpr std::size_t largest_chunk_bytes = std::size_t{64} << 20;
constexpr std::int64_t no_failure = std::numeric_limits<std::int64_t>::max();

// One thread's state.
struct lane {
  std::unique_ptr<chunk_parser> parser;
  chunk_buffer buffer;
  // From `parse`, held until the steps that could find an earlier fault have run.
  std::optional<text_fault> fault;
  bool placed = false;
  std::condition_variable wake;
};

class pipeline {
 public:
  pipeline(line_reader& header, const read_options& options)
      : content_(header.content()),
        options_(options),
        source_(content_, options.chunk_bytes == 0
                              ? usual_chunk_bytes
                              : std::min(options.chunk_bytes, largest_chunk_bytes)),
        lines_(header.line()) {}

  std::int64_t run(const chunk_parser_factory& make_parser) {
    std::vector<lane> lanes(source_.count_up_to(cpu(options_.threads).threads()));
    for (lane& each : lanes) each.parser = make_parser();
    waiting_.resize(lanes.size());
    {
      std::vector<std::jthread> threads;
      try {
        for (lane& each : std::span(lanes).subspan(1)) {
          threads.emplace_back([this, &each] { work(each); });
        }
      } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
        // The threads that did start share the work.
      }
      work(lanes.front());
    }
    if (failure_) std::rethrow_exception(failure_);
    return lines_;
  }

 private:
  void work(lane& own) {
    while (failed_index_ == no_failure && source_.take(own.buffer)) {
      try {
        parse(own);
        if (await_place(own)) consume(own);
      } catch (...) {
        const std::scoped_lock lock(mutex_);
        record_failure(own);
      }
    }
  }

  static void parse(lane& own) {
    if (own.buffer.failure) std::rethrow_exception(own.buffer.failure);
    chunk& piece = own.buffer.piece;
    if (piece.text.empty()) return;
    piece.lines = count_line_ends(piece.text);
    try {
      own.parser->parse(piece);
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
    piece.first_line = lines_ + 1;
    lines_ += piece.lines;
    if (!piece.text.empty()) next.parser->place(piece);
    if (options_.on_progress) {
      options_.on_progress(content_.name(), next.buffer.file_position, content_.file().size());
    }
    next.placed = true;
    // After a fault, what a format has counted is incomplete, so no later chunk may see it.
    if (!next.fault && !next.buffer.meets_long_line) ++due_;
  }

  void consume(lane& own) const {
    const chunk& piece = own.buffer.piece;
    if (!piece.text.empty()) own.parser->consume(piece);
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
  chunk_source source_;
  std::atomic<std::int64_t> failed_index_ = no_failure;

  // Guards the rest, and every change to `failed_index_`.
  std::mutex mutex_;
  std::vector<lane*> waiting_;
  std::int64_t due_ = 0;
  std::int64_t lines_;
  std::exception_ptr failure_;
};

}  // namespace

std::int64_t parse_chunks(line_reader& header, const read_options& options,
                          const chunk_parser_factory& make_parser) {
  return pipeline(header, options).run(make_parser);
}

}  // namespace skerry::detail
