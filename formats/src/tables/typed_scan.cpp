// Deals the batches of a Parquet or Arrow table out to threads, with the outcome of a single pass.
#include "tables/typed_table.hpp"

#include "output/in_order.hpp"

#include <deque>
#include <numeric>

namespace skerry::detail {
namespace {

constexpr std::int64_t no_fault = std::numeric_limits<std::int64_t>::max();

// A slice, and how many rows of the table come before it.
struct numbered_slice {
  table_slice slice;
  std::int64_t first_row = 0;
};

// A row group, or a whole table that has none. Threads may take from it at once.
class table_part {
 public:
  table_part(std::function<batch_reader()> open, std::int64_t first_row, std::int64_t rows)
      : open_(std::move(open)),
        next_row_(first_row),
        end_row_(rows < 0 ? rows : first_row + rows) {}

  // Returns false at its end, or once it has reached row `stop`. If it throws, `taken` has the row.
  bool take(std::int64_t stop, numbered_slice& taken) {
    const std::scoped_lock held(mutex_);
    taken = {.slice = {}, .first_row = next_row_};
    while (open_ && next_row_ < stop && rest_.rows == 0) decode();
    if (!open_ || next_row_ >= stop) return false;
    taken.slice = {rest_.batch, rest_.first, std::min(rest_.rows, rows_per_batch)};
    rest_.first += taken.slice.rows;
    rest_.rows -= taken.slice.rows;
    next_row_ += taken.slice.rows;
    return true;
  }

 private:
  void decode() {
    // If this throws, the part has ended.
    auto open = std::exchange(open_, nullptr);
    if (!next_) next_ = open();
    rest_ = {};
    rest_ = {next_()};
    if (rest_.batch.array) {
      rest_.rows = rest_.batch.array->length;
      open_ = std::move(open);
      return;
    }
    next_ = nullptr;
    if (end_row_ >= 0 && next_row_ != end_row_)
      throw arrow_failure("a row group does not have the rows that it states");
  }

  std::mutex mutex_;
  // It is unset at the end.
  std::function<batch_reader()> open_;
  batch_reader next_;
  table_slice rest_;
  std::int64_t next_row_;
  std::int64_t end_row_;
};

class batch_scan {
 public:
  batch_scan(table_scan& scan, input& content, const read_options& options,
             const scanner_factory& make_scanner)
      : scan_(scan), content_(content), options_(options), make_scanner_(make_scanner) {
    std::vector<std::size_t> all(scan.layout.width);
    std::iota(all.begin(), all.end(), 0);
    columns_ = columns_to_decode(scan.layout.names, scan.copies_rows ? all : scan.columns);
    batch_source& source = *scan.layout.typed->source;
    const file_share& share = content.share();
    for (std::size_t part = 0; part < source.part_rows.size(); rows_ += source.part_rows[part++]) {
      if (int(part % share.readers) != share.reader) continue;
      parts_.emplace_back(
          [this, &source, part] {
            return source.read(part, columns_, scan_.in_order && host_.threads() > 1);
          },
          rows_, source.part_rows[part]);
    }
  }

  // One thread's state.
  struct lane {
    std::unique_ptr<slice_parser> parser;
    numbered_slice taken;
    std::optional<std::size_t> part;
  };

  // Each thread takes whole parts while there are any, and then helps with those of the others.
  void run() {
    const file_share& share = content_.share();
    std::vector<lane> lanes(host_.threads());
    for (bool has_more = true; has_more;) {
      // A row of text has some eight bytes at least.
      allowed_rows_ = share.pause ? std::int64_t(share.slab_bytes / 8 + 1) : no_fault;
      for_each_task(host_, std::ssize(lanes), [&](std::int64_t i) { work(lanes[i]); });
      has_more = allowed_rows_ <= 0;
      share.readers > 1 ? pool_outcome(has_more) : throw_fault();
      if (share.pause) share.pause();
    }
  }

  // The steps of `run_in_order`.
  bool take(lane& own) {
    for (; next_part_ < parts_.size(); ++next_part_) {
      if (take_from(next_part_, own)) return true;
    }
    return false;
  }
  static void parse(lane& own) { own.parser->parse({&own.taken.slice, 1}); }
  void deliver(lane& own) {
    place(own);
    own.parser->consume();
  }

 private:
  bool take_from(std::size_t part, lane& own) {
    if (!own.parser) own.parser = std::make_unique<slice_parser>(scan_, make_scanner_());
    return blaming_file(content_, [&] { return parts_[part].take(fault_row_, own.taken); });
  }

  bool take_any(lane& own) {
    while (!own.part || !take_from(*own.part, own)) {
      const std::size_t ticket = next_part_++;
      own.part = ticket;
      if (ticket < parts_.size()) continue;
      for (std::size_t i = 0; i < parts_.size(); ++i) {
        own.part = (ticket + i) % parts_.size();
        if (take_from(*own.part, own)) return true;
      }
      own.part.reset();
      return false;
    }
    return true;
  }

  void place(lane& own) {
    const std::scoped_lock held(mutex_);
    own.parser->place(own.taken.first_row + 1);
    placed_rows_ += own.taken.slice.rows;
    const std::uint64_t size = content_.file().size();
    if (options_.on_progress && rows_ > 0)
      options_.on_progress(content_.name(),
                           std::uint64_t(double(size) * double(placed_rows_) / double(rows_)),
                           size);
  }

  void work(lane& own) {
    for (bool has_more = true; has_more && allowed_rows_ > 0;) {
      try {
        if (has_more = take_any(own); !has_more) return;
        allowed_rows_ -= own.taken.slice.rows;
        parse(own);
        deliver(own);
      } catch (...) {
        // Earlier rows carry on, as they may fail too.
        const std::scoped_lock held(mutex_);
        if (own.taken.first_row >= fault_row_) continue;
        fault_row_ = own.taken.first_row;
        fault_ = std::current_exception();
      }
    }
  }

  void throw_fault() const {
    if (fault_) std::rethrow_exception(fault_);
  }

  // Every reader throws for a fault in the file, and goes on while any has more.
  void pool_outcome(bool& has_more) const {
    file_tally faults;
    try {
      throw_fault();
    } catch (const input_error& fault) {
      if (fault.file() != content_.name()) throw;
      faults = {1, fault.line(), fault.cause()};
    }
    pool(content_.share(), faults);
    if (faults.count > 0) content_.fail(faults.first_line, faults.example);
    has_more = std::ranges::count(content_.share().pool(has_more ? "more" : ""), "more") > 0;
  }

  table_scan& scan_;
  input& content_;
  const read_options& options_;
  const scanner_factory& make_scanner_;
  cpu host_{options_.threads};
  std::vector<int> columns_;
  std::deque<table_part> parts_;
  std::int64_t rows_ = 0;
  std::atomic<std::size_t> next_part_ = 0;
  // Until the next pause.
  std::atomic<std::int64_t> allowed_rows_ = 0;
  std::atomic<std::int64_t> fault_row_ = no_fault;

  // Guards the rest, and every change to `fault_row_`.
  std::mutex mutex_;
  std::int64_t placed_rows_ = 0;
  std::exception_ptr fault_;
};

struct ordered_steps {
  batch_scan& scan;

  bool take(batch_scan::lane& own) const { return scan.take(own); }
  static void work(batch_scan::lane& own) { batch_scan::parse(own); }
  void deliver(batch_scan::lane& own) const { scan.deliver(own); }
  static void abandon() {}
};

}  // namespace

void scan_batches(table_scan& scan, input& content, const read_options& options,
                  const scanner_factory& make_scanner) {
  batch_scan batches(scan, content, options, make_scanner);
  if (!scan.in_order) return batches.run();
  ordered_steps steps{batches};
  run_in_order<batch_scan::lane>(cpu(options.threads).threads(), steps);
}

}  // namespace skerry::detail
