#include "text/shared_body.hpp"

#include <algorithm>
#include <optional>

namespace skerry::detail {
namespace {

class line_counter final : public chunk_parser {
  void parse(const chunk& /*piece*/) override {}
  void place(const chunk& /*piece*/) override {}
  void consume(const chunk& /*piece*/) override {}
};

// A record belongs to the slab in which it ends, so a slab stops before one that it leaves open.
struct survey {
  byte_range whole_records;
  std::int64_t lines = 0;
  std::int64_t entries = 0;
  bool has_quotes = true;
};

class slab_reader {
 public:
  slab_reader(line_reader& header, const read_options& options, const sharing_rules& rules)
      : header_(header), share_(header.content().share()), rules_(rules), lines_(header.line()) {
    quietly_.threads = options.threads;
    quietly_.chunk_bytes = options.chunk_bytes;
  }

  std::int64_t read(std::uint64_t start, const range_parser& parse) {
    const std::uint64_t body_bytes = size() - start;
    const std::uint64_t turns = body_bytes / (share_.readers * share_.slab_bytes) + 1;
    const std::uint64_t slab_bytes = body_bytes / (turns * share_.readers) + 1;
    std::uint64_t next = start;
    for (std::uint64_t turn = 0; turn < turns; ++turn) {
      const std::uint64_t end = start + (turn * share_.readers + share_.reader + 1) * slab_bytes;
      const auto slabs = settle(next, {std::min(end - slab_bytes, size()), std::min(end, size())});
      file_tally faults;
      for (int reader = 0; reader < share_.readers; ++reader) {
        if (reader == share_.reader) faults = read_own(slabs[reader].whole_records, parse);
        lines_ += slabs[reader].lines;
        entries_ += slabs[reader].entries;
      }
      pool(share_, faults);
      if (faults.count > 0) header_.content().fail(faults.first_line, faults.example);
      next = slabs.back().whole_records.end;
      share_.pause();
    }
    if (rules_.count_entries) rules_.count_entries(entries_);
    return lines_;
  }

 private:
  [[nodiscard]] std::uint64_t size() const { return header_.content().file().size(); }

  // Surveys until each slab starts where the one before it stops, and the first at `start`. Each
  // try settles one more at least.
  std::vector<survey> settle(std::uint64_t start, byte_range slab) {
    survey own = look_over(slab);
    const bool has_quotes = own.has_quotes;
    for (;;) {
      std::vector<survey> slabs;
      std::vector<std::uint64_t> starts{start};
      bool settled = true;
      for (const std::string& each : share_.pool(bytes_of(own))) {
        const byte_range found = slabs.emplace_back(from_bytes<survey>(each)).whole_records;
        settled = settled && found.start == starts.back();
        starts.push_back(found.end);
      }
      if (settled) return slabs;
      const std::uint64_t wanted = starts[share_.reader];
      if (wanted == own.whole_records.start) continue;
      // A quote that is left open would otherwise have every later slab read it all again.
      const bool stays_inside = wanted < slab.start && !has_quotes && slab.end < size() &&
                                slab.end - wanted <= max_line_bytes;
      own = stays_inside ? survey{{wanted, wanted}} : look_over({wanted, slab.end});
    }
  }

  survey look_over(byte_range slab) {
    slab_findings found;
    const auto make_surveyor = [&]() -> std::unique_ptr<chunk_parser> {
      return rules_.make_surveyor ? rules_.make_surveyor(found) : std::make_unique<line_counter>();
    };
    fault_.reset();
    try {
      const auto [lines, end] = parser_of_ranges(header_, quietly_, make_surveyor)(slab, 0);
      if (found.open.text.empty() || slab.end == size())
        return {slab, lines, found.entries, found.has_quotes};
      return {{slab.start, end - found.open.text.size()}, found.open.line - 1, found.entries};
    } catch (const input_error& fault) {
      // It may come of a wrong start, and the slab may hold an earlier one.
      fault_ = fault;
      // With a line for each byte, the faults of later slabs are sure to come after this one's.
      return {slab, static_cast<std::int64_t>(slab.end - slab.start)};
    }
  }

  // Returns the slab's first fault, if it has one.
  [[nodiscard]] file_tally read_own(byte_range slab, const range_parser& parse) const {
    if (rules_.count_entries) rules_.count_entries(entries_);
    try {
      parse(slab, lines_);
    } catch (const input_error& fault) {
      if (fault.file() != header_.content().name()) throw;
      return {1, fault.line(), fault.cause()};
    }
    if (!fault_ || slab.start == slab.end) return {};
    return {1, fault_->line() > 0 ? lines_ + fault_->line() : 0, fault_->cause()};
  }

  line_reader& header_;
  const file_share& share_;
  const sharing_rules& rules_;
  read_options quietly_;
  // Before the slab at hand.
  std::int64_t lines_;
  std::int64_t entries_ = 0;
  // From the last survey, with its line counted within the slab.
  std::optional<input_error> fault_;
};

}  // namespace

std::int64_t parse_share(line_reader& header, const read_options& options,
                         const chunk_parser_factory& make_parser, const plain_route& plain,
                         const sharing_rules& rules) {
  input& content = header.content();
  if (content.share().readers == 1) return parse_chunks(header, options, make_parser, plain);
  const auto start = content.offset_in_file();
  if (!start) content.fail(0, "the file changed while it was read");
  const std::string extent = bytes_of(byte_range{*start, content.file().size()});
  if (std::ranges::count(content.share().pool(extent), extent) != content.share().readers) {
    content.fail(0, "the file is not the same for every process that reads it");
  }
  return slab_reader(header, options, rules)
      .read(*start, parser_of_ranges(header, options, make_parser, plain));
}

void pool(const file_share& share, file_tally& tally) {
  if (share.readers == 1) return;
  using counts = std::array<std::int64_t, 2>;
  const auto tallies = share.pool(bytes_of(counts{tally.count, tally.first_line}) + tally.example);
  tally = {};
  for (const std::string& each : tallies) {
    const auto [count, first_line] = from_bytes<counts>(each);
    if (count > 0 && (tally.count == 0 || first_line < tally.first_line)) {
      tally.first_line = first_line;
      tally.example = each.substr(sizeof(counts));
    }
    tally.count += count;
  }
}

void pool(const file_share& share, edge_totals& totals) {
  if (share.readers == 1) return;
  const auto parts = share.pool(bytes_of(totals));
  totals = {};
  for (const std::string& each : parts) totals.add(from_bytes<edge_totals>(each));
}

}  // namespace skerry::detail
