#include "graphs/declared.hpp"
#include "graphs/dialect.hpp"
#include "graphs/edge_scanner.hpp"
#include "graphs/readers.hpp"
#include "graphs/record_parser.hpp"
#include "text/shared_body.hpp"
#include "text/tokens.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <tuple>
#include <utility>

namespace skerry::detail {
namespace {

struct warning_text {
  std::string_view noun;
  // Takes the count with its noun, then the first example.
  std::string_view message;
};

// In the order of `warning_kind`.
constexpr std::array<warning_text, warning_kinds> warning_texts{{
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
  std::array<file_tally, warning_kinds> tallies;
  file_tally missing_weights;
  open_record open;

  void pool_with(const file_share& share) {
    pool(share, totals);
    for (file_tally& each : tallies) pool(share, each);
    pool(share, missing_weights);
  }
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

// Where a file's edges go.
struct edge_sink {
  record_consumer take;
  bool wants_records = false;
  plain_route plain{};
};

class edge_list_parser final : public record_parser {
 public:
  edge_list_parser(const dialect& form, const graph_read_options& options, const input& content,
                   file_state& file, const edge_sink& sink)
      : record_parser(content, form.separator, file.open),
        form_(form),
        content_(content),
        file_(file),
        sink_(sink),
        scanner_(form, options, sink.wants_records) {}

  void parse(const chunk& piece) override {
    scanner_.scan(piece);
    totals_ = measure(scanner_.batch(), form_.stated.size.has_value());
    totals_.has_decimal_comma = scanner_.has_decimal_comma();
  }

  void consume(const chunk& /*piece*/) override {
    id_batch batch = scanner_.batch();
    batch.first_edge = first_edge_;
    if (!batch.values.empty()) sink_.take(batch, scanner_.records());
  }

  std::optional<std::int64_t> place_plain(const edge_totals& found) override {
    if (!file_.open.text.empty()) return std::nullopt;
    add_to_file(found);
    return first_edge_;
  }

 private:
  void add_to_file(const edge_totals& found) {
    first_edge_ = file_.totals.edges;
    file_.totals.add(found);
  }

  void discard() override { scanner_.clear(); }

  const char* accept(const chunk& piece) override {
    if (const auto& fault = scanner_.fault()) content_.fail(piece.line_of(fault->at), fault->cause);
    for (std::size_t kind = 0; kind < warning_kinds; ++kind) {
      file_.tallies[kind].add(scanner_.tallies()[kind], piece);
    }
    file_.missing_weights.add(scanner_.missing_weights(), piece);
    add_to_file(totals_);
    return scanner_.open_record();
  }

  const dialect& form_;
  const input& content_;
  file_state& file_;
  const edge_sink& sink_;
  edge_scanner scanner_;
  edge_totals totals_;
  std::int64_t first_edge_ = 0;
};

// Finds the record that a slab leaves open. Only text with a quote needs scanning for that.
class quote_surveyor final : public record_parser {
 public:
  quote_surveyor(const dialect& form, const graph_read_options& options, const input& content,
                 slab_findings& found)
      : record_parser(content, form.separator, found.open),
        found_(found),
        scanner_(form, options, false) {}

  void parse(const chunk& piece) override {
    has_quotes_ = contains(piece.text, '"');
    has_quotes_ ? scanner_.scan(piece) : scanner_.clear();
  }
  void consume(const chunk& /*piece*/) override {}

 private:
  void discard() override {}
  const char* accept(const chunk& /*piece*/) override {
    found_.has_quotes = found_.has_quotes || has_quotes_;
    return scanner_.open_record();
  }

  slab_findings& found_;
  edge_scanner scanner_;
  bool has_quotes_ = false;
};

plain_route route_for(const dialect& form, const graph_read_options& options,
                      const batch_consumer& consume) {
  const auto& allowed = options.allowed_ids;
  // One range of ids does not suit two sides, and it is for the consumer to say so.
  if (allowed && (allowed->count == 0 || form.stated.bipartite)) return {};
  if (options.text_ids || form.mostly_text) return {};
  const auto& weight = form.weight;
  if (weight && (!weight->key.empty() || weight->mark == decimal_mark::comma)) return {};
  const bool measured = form.stated.size.has_value();
  line_form line{.separator = form.separator,
                 .columns = form.columns,
                 .signs = !allowed && !measured,
                 .bipartite = form.stated.bipartite,
                 .measured = measured};
  if (weight) {
    line.weight = weight->column;
    line.most_fields = weight->most_fields;
  }
  if (allowed) {
    line.lowest = allowed->first;
    line.highest.fill(allowed->first + allowed->count - 1);
  }
  // The scanner has a faster way of its own with ids in the first two columns.
  if (options.offload.make || form.has_plain_lines(options)) return {options.offload, line};
  return {offload_to_host(consume), line};
}

// The held line has three fields, and comes before every other edge.
void deliver_late_edge(const dialect& form, const size_line& held,
                       const graph_read_options& options, const input& content,
                       const batch_consumer& consume, graph_file_summary& summary) {
  const std::array ids{std::uint64_t(held.counts[0]), std::uint64_t(held.counts[1])};
  for (const std::uint64_t id : ids) {
    if (options.allowed_ids && !is_within(id, *options.allowed_ids)) {
      content.fail(held.line, outside_message(std::to_string(id), *options.allowed_ids));
    }
  }
  std::vector<double> weights;
  if (form.weight && form.weight->column == 2 && form.weight->key.empty()) {
    weights = {double(held.counts[2])};
  } else if (form.weight) {
    weights = {missing_weight};
    ++summary.missing_weights;
    summary.first_missing_weight = held.line;
  }
  consume({.values = ids,
           .kinds = {},
           .text = {},
           .bipartite = form.stated.bipartite,
           .weights = weights,
           .first_edge = -1});
}

void report(std::vector<read_warning> warnings, const file_state& file,
            const graph_read_options& options, const input& content) {
  for (std::size_t kind = 0; kind < warning_kinds; ++kind) {
    const file_tally& tally = file.tallies[kind];
    if (tally.count == 0) continue;
    const auto& [noun, message] = warning_texts[kind];
    warnings.push_back(
        {"", tally.first_line,
         fmt::format(fmt::runtime(message), counted(tally.count, noun), tally.example)});
  }
  std::ranges::sort(warnings, {},
                    [](const read_warning& each) { return std::tie(each.line, each.message); });
  for (read_warning& each : warnings) warn(options, content, each.line, std::move(each.message));
}

graph_file_summary stream_body(line_reader& lines, const dialect& form,
                               const graph_read_options& options, const edge_sink& sink) {
  const input& content = lines.content();
  file_state file;
  parse_share(
      lines, options,
      [&] { return std::make_unique<edge_list_parser>(form, options, content, file, sink); },
      sink.plain, {.make_surveyor = [&](slab_findings& found) {
        return std::make_unique<quote_surveyor>(form, options, content, found);
      }});
  file.open.refuse_at_end(content);
  file.pool_with(content.share());

  count_verdict verdict = judge_counts(form.stated, file.totals, content);
  const std::int64_t size_line = form.stated.size ? form.stated.size->line : 0;
  check_allowed(verdict.summary.declared.plain, options.allowed_ids, content, size_line);
  verdict.summary.has_decimal_comma = file.totals.has_decimal_comma;
  verdict.summary.text_ids = options.text_ids;
  verdict.summary.missing_weights = file.missing_weights.count;
  verdict.summary.first_missing_weight = file.missing_weights.first_line;
  if (const auto& held = verdict.late_edge) {
    const auto take_once = [&](const id_batch& edge) {
      if (content.share().reader == 0) sink.take(edge, {});
    };
    deliver_late_edge(form, *held, options, content, take_once, verdict.summary);
  }
  verdict.warnings.insert(verdict.warnings.begin(), form.warnings.begin(), form.warnings.end());
  report(std::move(verdict.warnings), file, options, content);
  return verdict.summary;
}

}  // namespace

graph_file_summary stream_edge_list(line_reader& lines, const graph_read_options& options,
                                    const batch_consumer& consume) {
  const dialect form = infer_dialect(lines, options);
  const auto take = [&](const id_batch& batch, auto /*records*/) { consume(batch); };
  return stream_body(lines, form, options,
                     {.take = take, .plain = route_for(form, options, consume)});
}

graph_file_summary stream_edge_records(line_reader& lines, const dialect& form,
                                       const graph_read_options& options,
                                       const record_consumer& consume) {
  return stream_body(lines, form, options, {.take = consume, .wants_records = true});
}

}  // namespace skerry::detail
