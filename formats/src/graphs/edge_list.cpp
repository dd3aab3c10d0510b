#include "graphs/declared.hpp"
#include "graphs/dialect.hpp"
#include "graphs/edge_scanner.hpp"
#include "graphs/readers.hpp"
#include "text/pipeline.hpp"
#include "text/tokens.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <tuple>
#include <utility>

namespace skerry::detail {
namespace {

struct oddity_report {
  std::string_view noun;
  // Takes the count with its noun, then the first example.
  std::string_view message;
};

// In the order of `oddity`.
constexpr std::array<oddity_report, oddity_kinds> oddity_reports{{
    {"id", "read {} in floating-point form, such as {}, as whole numbers; see --ids text"},
    {"id", "kept {}, such as {}, as text, apart from any plain 64-bit number of equal value"},
    {"id", "kept {}, such as {}, that may stand for a missing value; each spelling is one vertex"},
    {"id", "kept {}, such as {}, as text among ids that are numbers"},
    {"id", "kept the spaces inside the quotes of {}, such as {}"},
    {"line", "read {} with a comment mark, such as {}, as edges, since they have the data's shape"},
    {"line", "skipped {} with the data's shape, such as {}, as comments; see --ids text"},
    {"line", "skipped {} repeating the header, such as {}"},
    {"line", "split {} with no tab, such as {}, at spaces"},
    {"line", "found more fields than usual on {}, such as {}; quote an id that holds a separator"},
    {"row", "read {} with a line break inside quotes, such as {}"},
}};

// What the chunks placed so far add up to.
struct file_state {
  edge_totals totals;
  std::array<file_tally, oddity_kinds> oddities;
  // A record that is still inside quotes, and its first line.
  std::string open_record;
  std::int64_t open_line = 0;
};

edge_totals measure(const id_batch& batch, bool with_bounds) {
  edge_totals totals{.edges = std::int64_t(batch.edges())};
  for (std::size_t i = 0; with_bounds && i < batch.values.size(); ++i) {
    const std::uint64_t id = batch.kind(i) == id_kind::natural
                                 ? batch.values[i]
                                 : std::numeric_limits<std::uint64_t>::max();
    totals.largest[i % 2] = std::max(totals.largest[i % 2], id);
    totals.has_zero = totals.has_zero || id == 0;
  }
  return totals;
}

// Each chunk is scanned on the guess that it starts outside quotes. Placing it tells: if the guess
// was wrong, it is scanned again behind the record that was left open. Only then is it delivered.
class edge_list_parser final : public chunk_parser {
 public:
  edge_list_parser(const dialect& form, const graph_read_options& options, const input& content,
                   file_state& file, const batch_consumer& consume)
      : form_(form), content_(content), file_(file), consume_(consume), scanner_(form, options) {}

  void parse(const chunk& piece) override {
    scanner_.scan(piece);
    totals_ = measure(scanner_.batch(), form_.stated.size.has_value());
  }

  void place(const chunk& piece) override {
    if (file_.open_record.empty()) return record_scan(piece);
    const bool closes = closes_open_record(piece);
    file_.open_record += piece.text;
    if (!closes) {
      if (file_.open_record.size() > max_line_bytes) content_.fail(file_.open_line, quote_too_long);
      return scanner_.clear();
    }
    joined_ = std::exchange(file_.open_record, {});
    chunk whole = padded(joined_);
    whole.unterminated = piece.unterminated;
    whole.first_line = file_.open_line;
    whole.lines = piece.first_line + piece.lines - file_.open_line;
    parse(whole);
    record_scan(whole);
  }

  void consume(const chunk& /*piece*/) override {
    if (const id_batch batch = scanner_.batch(); !batch.values.empty()) consume_(batch);
  }

 private:
  static chunk padded(std::string& text) {
    text.append(chunk_padding, '\0');
    return {.text = {text.data(), text.size() - chunk_padding}};
  }

  // A short stand-in for the open record keeps the cost linear, however many chunks it spans.
  bool closes_open_record(const chunk& piece) {
    joined_ = fmt::format("\"\"{}\"\n{}", form_.separator, piece.text);
    const chunk stand_in = padded(joined_);
    record row;
    split_record(stand_in.begin(), stand_in.end(), form_.separator, 0, row);
    return row.end != record_end::open;
  }

  void record_scan(const chunk& piece) {
    if (const auto& fault = scanner_.fault()) content_.fail(piece.line_of(fault->at), fault->cause);
    for (std::size_t kind = 0; kind < oddity_kinds; ++kind) {
      file_.oddities[kind].add(scanner_.oddities()[kind], piece);
    }
    edge_totals& all = file_.totals;
    all.edges += totals_.edges;
    all.has_zero = all.has_zero || totals_.has_zero;
    for (const int end : {0, 1})
      all.largest[end] = std::max(all.largest[end], totals_.largest[end]);
    if (const char* const open = scanner_.open_record()) {
      file_.open_record.assign(open, piece.end());
      file_.open_line = piece.line_of(open);
    }
  }

  const dialect& form_;
  const input& content_;
  file_state& file_;
  const batch_consumer& consume_;
  edge_scanner scanner_;
  edge_totals totals_;
  std::string joined_;
};

void report(std::vector<read_warning> warnings, const file_state& file,
            const graph_read_options& options, const input& content) {
  for (std::size_t kind = 0; kind < oddity_kinds; ++kind) {
    const file_tally& tally = file.oddities[kind];
    if (tally.count == 0) continue;
    const auto& [noun, message] = oddity_reports[kind];
    warnings.push_back(
        {"", tally.first_line,
         fmt::format(fmt::runtime(message), counted(tally.count, noun), tally.example)});
  }
  std::ranges::sort(warnings, {},
                    [](const read_warning& each) { return std::tie(each.line, each.message); });
  for (read_warning& each : warnings) warn(options, content, each.line, std::move(each.message));
}

}  // namespace

graph_file_summary stream_edge_list(line_reader& lines, const graph_read_options& options,
                                    const batch_consumer& consume) {
  const input& content = lines.content();
  const dialect form = infer_dialect(lines, options);
  file_state file;
  parse_chunks(lines, options, [&] {
    return std::make_unique<edge_list_parser>(form, options, content, file, consume);
  });
  if (!file.open_record.empty()) content.fail(file.open_line, "a quote is never closed");

  count_verdict verdict = judge_counts(form.stated, file.totals, content);
  const std::int64_t size_line = form.stated.size ? form.stated.size->line : 0;
  check_allowed(verdict.summary.declared.plain, options.allowed_ids, content, size_line);
  if (const auto& edge = verdict.late_edge) {
    for (const std::uint64_t id : *edge) {
      if (options.allowed_ids && !is_within(id, *options.allowed_ids)) {
        content.fail(size_line, outside_message(std::to_string(id), *options.allowed_ids));
      }
    }
    consume({.values = *edge, .kinds = {}, .text = {}, .bipartite = form.stated.bipartite});
  }
  verdict.warnings.insert(verdict.warnings.begin(), form.warnings.begin(), form.warnings.end());
  report(std::move(verdict.warnings), file, options, content);
  return verdict.summary;
}

}  // namespace skerry::detail
