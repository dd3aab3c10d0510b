#include "edges/market_graph.hpp"

#include "edges/declared.hpp"
#include "edges/weights.hpp"
#include "text/shared_body.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>

namespace skerry::detail {
namespace {

line_form form_of(const market_header& header, bool weighted) {
  using enum line_form::rest;
  const auto values = header.field == market_field::pattern   ? nothing
                      : header.field == market_field::integer ? whole_number
                      : header.field == market_field::real    ? number
                                                              : two_numbers;
  return {.beside_ids = values,
          .weight = weighted ? std::optional<std::size_t>(2) : std::nullopt,
          .bipartite = header.rows != header.columns,
          .lowest = 1,
          .highest = {std::uint64_t(header.rows), std::uint64_t(header.columns)}};
}

void check_weights(const market_header& header, const std::string& wanted, const input& content) {
  check_sole_weight(wanted, "a Matrix Market file", content);
  if (header.field == market_field::pattern) {
    content.fail(0, "the banner says pattern, so the entries have no values to be weights");
  }
  if (header.field == market_field::complex) {
    content.fail(0, "the banner says complex, but a weight is a real number");
  }
}

// Counts the weights that are NaN, for several threads at once.
class missing_counter {
 public:
  explicit missing_counter(file_tally& tally) : tally_(tally) {}

  void add(std::span<const double> weights, const chunk& piece) {
    const auto is_missing = [](double weight) { return std::isnan(weight); };
    auto before = std::ranges::find_if(weights, is_missing) - weights.begin();
    if (before == std::ssize(weights)) return;
    const std::scoped_lock lock(mutex_);
    tally_.count += std::ranges::count_if(weights, is_missing);
    std::int64_t& first = tally_.first_line;
    if (first != 0 && first < piece.first_line) return;
    for_each_data_line(piece, [&](std::string_view /*text*/, std::int64_t line) {
      if (before-- == 0) first = line;
    });
  }

 private:
  file_tally& tally_;
  std::mutex mutex_;
};

// Plain chunks go to an offload. The others are read in full, as values of type `T`.
template <scalar T>
void stream_edges(line_reader& lines, const market_header& header,
                  const graph_read_options& options, const batch_consumer& consume,
                  graph_file_summary& summary) {
  const bool weighted = options.weight.has_value();
  file_tally missing_weights;
  missing_counter missing(missing_weights);
  std::atomic<std::int64_t> zeros = 0;
  entry_sink<T> sink;
  sink.may_end_early = options.ignore_counts;
  sink.take = [&](const entry_batch<T>& entries) {
    thread_local std::vector<std::uint64_t> ids;
    id_batch edges = edges_of(entries, header, weighted, ids);
    missing.add(edges.weights, entries.piece);
    if (!header.is_array) return consume(edges);
    // The zeros of an array are no edges.
    std::vector<double> weights;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < entries.values.size(); ++i) {
      if (entries.values[i] == T{}) continue;
      if (weighted) weights.push_back(edges.weights[i]);
      ids[kept++] = ids[2 * i];
      ids[kept++] = ids[2 * i + 1];
    }
    zeros += std::ssize(entries.values) - std::int64_t(kept / 2);
    edges.values = edges.values.first(kept);
    edges.weights = weights;
    if (kept > 0) consume(edges);
  };
  // The parser of entries has a faster way of its own with values than the host's offload.
  if (!header.is_array && !header.is_vector && (options.offload.make || !weighted)) {
    sink.plain = {options.offload.make ? options.offload : offload_to_host(consume),
                  form_of(header, weighted)};
  }
  const std::int64_t stored = stream_entries(lines, header, options, sink);
  edge_totals left_out{.edges = zeros};
  pool(lines.content().share(), left_out);
  summary.edges = stored - left_out.edges;
  pool(lines.content().share(), missing_weights);
  summary.missing_weights = missing_weights.count;
  summary.first_missing_weight = missing_weights.first_line;
}

}  // namespace

graph_file_summary stream_market_graph(line_reader& lines, const graph_read_options& given,
                                       const batch_consumer& consume) {
  const input& content = lines.content();
  const market_header header = read_market_header(lines, given);
  const auto options = given.with_weight_found(header.field != market_field::pattern);
  if (options.weight) check_weights(header, *options.weight, content);
  graph_file_summary summary;
  summary.rules.sided = header.rows != header.columns;
  summary.declared = declare_matrix({1, header.rows}, {1, header.columns}, options.allowed_ids,
                                    content, header.size_line);
  const auto take = going_both_ways(header.symmetry != market_symmetry::general, consume);
  if (options.weight) {
    stream_edges<double>(lines, header, options, take, summary);
  } else {
    stream_edges<std::complex<double>>(lines, header, options, take, summary);
  }
  return summary;
}

}  // namespace skerry::detail
