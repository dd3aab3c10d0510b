#include "fuzz/targets.hpp"

#include <skerry/formats/detail/column_file.hpp>
#include <skerry/formats/detail/data_file.hpp>
#include <skerry/formats/detail/graph_copy.hpp>
#include <skerry/formats/detail/graph_stream.hpp>
#include <skerry/formats/detail/label_file.hpp>
#include <skerry/formats/detail/node_file.hpp>
#include <skerry/formats/matrices.hpp>

#include "bytes/input.hpp"
#include "fuzz/harness.hpp"
#include "fuzz/rle_target.hpp"
#include "support/no_offload.hpp"
#include "text/opened_file.hpp"

#include <array>
#include <atomic>
#include <cmath>
#include <functional>
#include <string>
#include <vector>

namespace skerry::test {
namespace {

using detail::graph_read_options;

template <class T>
std::size_t hash_of(std::span<const T> items) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(items.data()), items.size_bytes()});
}

std::size_t hash_of_edge(const detail::id_batch& batch, std::size_t edge) {
  const auto id = [&](std::size_t i) {
    const bool is_text = batch.kind(i) == detail::id_kind::text;
    require(!is_text || !batch.text_of(i).empty(), "an empty id");
    return static_cast<std::size_t>(batch.kind(i)) +
           (is_text ? hash_of<char>(batch.text_of(i)) : hash_of(batch.values.subspan(i, 1)));
  };
  const std::size_t ends = id(2 * edge) * (id(2 * edge + 1) | 1) + id(2 * edge + 1);
  return ends + (batch.weights.empty() ? 0 : hash_of(batch.weights.subspan(edge, 1)));
}

std::size_t sum_of_edges(const detail::id_batch& batch) {
  std::size_t sum = 0;
  for (std::size_t edge = 0; edge < batch.edges(); ++edge) sum += hash_of_edge(batch, edge);
  return sum;
}

// Each reader describes what it read, in a way that does not depend on the order of batches.

// A file that is read whole goes by the rules alone, and one in pieces through an offload too.
std::string describe_graph(const std::string& path, const graph_read_options& options) {
  std::atomic<std::size_t> sum = 0;
  const auto add = [&](const detail::id_batch& batch) {
    require(batch.weights.size() == (options.weight ? batch.edges() : 0), "unpaired weights");
    sum += sum_of_edges(batch);
  };
  graph_read_options routed = options;
  routed.offload = options.chunk_bytes == 0 ? no_offload() : detail::offload_to_host(add);
  const auto summary = detail::stream_graph(path, routed, add);
  return std::to_string(summary.edges) + " edges among " +
         std::to_string(summary.declared.plain.count) + ": " + std::to_string(sum) + ", missing " +
         std::to_string(summary.missing_weights) + " from line " +
         std::to_string(summary.first_missing_weight);
}

template <scalar T>
std::string describe_sparse(const std::string& path, const graph_read_options& options) {
  const auto matrix = read_matrix<T>(path, options);
  for (std::size_t i = 0; i < matrix.values.size(); ++i) {
    const index_t row = matrix.row_indices[i];
    const index_t column = matrix.column_indices[i];
    require(0 <= row && row < matrix.rows && 0 <= column && column < matrix.columns,
            "an entry outside the matrix");
  }
  return std::to_string(hash_of<index_t>(matrix.row_indices) +
                        3 * hash_of<index_t>(matrix.column_indices) + hash_of<T>(matrix.values));
}

template <scalar T>
std::string describe_dense(const std::string& path, const graph_read_options& options) {
  const auto matrix = read_dense<T>(path, options);
  require(std::ssize(matrix.values) == std::int64_t{matrix.rows} * matrix.columns,
          "values that do not fill the shape");
  return std::to_string(hash_of<T>(matrix.values));
}

std::string describe_column(const std::string& path, const graph_read_options& options) {
  detail::column_read_options reading;
  static_cast<read_options&>(reading) = options;
  const auto [column, weights] = options.columns.value_or(std::array<std::string, 2>{"1"});
  reading.column = column;
  if (!weights.empty()) reading.weights = weights;
  std::vector<double> numbers;
  detail::column_file(path, reading).stream([&](auto values, auto their_weights) {
    require(their_weights.size() == (reading.weights ? values.size() : 0), "unpaired weights");
    numbers.insert(numbers.end(), values.begin(), values.end());
  });
  return std::to_string(hash_of<double>(numbers));
}

using reader = std::function<std::string(const std::string&, const graph_read_options&)>;

std::string outcome(const reader& read, const std::string& path, graph_read_options options) {
  std::string warnings;
  options.on_warning = [&](const read_warning& warning) {
    require(warning.message.find_first_of("\r\n") == std::string::npos,
            "a warning of several lines");
    warnings += "\n" + std::to_string(warning.line) + ": " + warning.message;
  };
  try {
    const std::string result = read(path, options);
    return result + warnings;
  } catch (const input_error& refusal) {
    require(refusal.file() == path && refusal.cause().find_first_of("\r\n") == std::string::npos,
            std::string("a malformed refusal: ") + refusal.what());
    return refusal.what();
  } catch (const out_of_memory&) {
    return "out of memory";
  }
}

// The choices follow from the length, so that any real file is a valid input as it stands.
void check(std::string_view bytes, const reader& read, graph_read_options options = {}) {
  const memory_file file(bytes);
  options.threads = 1;
  const std::string whole = outcome(read, file.path(), options);
  options.chunk_bytes = 1 + bytes.size() % 23 + bytes.size() / 16;
  options.threads = bytes.size() % 29 == 0 ? 3 : 1;
  const std::string in_pieces = outcome(read, file.path(), options);
  require(whole == in_pieces, "whole:\n" + whole + "\nin pieces:\n" + in_pieces);
}

void edge_list(std::string_view bytes) {
  graph_read_options options;
  switch (bytes.size() % 16) {
    case 0:
      options.text_ids = true;
      break;
    case 1:
      options.header = true;
      break;
    case 2:
      options.header = false;
      break;
    case 3:
      options.separator = ',';
      break;
    case 4:
      options.columns = {"3", "1"};
      break;
    case 5:
      options.columns = {"source", "to"};
      break;
    case 6:
      options.skip = 2;
      break;
    case 7:
      options.allowed_ids = {1, 9};
      break;
    default:
      break;
  }
  check(bytes, describe_graph, options);
}

template <graph_format Format>
void graph_as(std::string_view bytes) {
  graph_read_options options;
  options.format = Format;
  check(bytes, describe_graph, options);
  options.weight = "3";
  check(bytes, describe_graph, options);
}

graph_read_options with_some_weight(std::string_view bytes) {
  constexpr std::array columns{"3", "weight", "3", "weight", "1"};
  graph_read_options options;
  options.weight = columns[bytes.size() % columns.size()];
  return options;
}

void weights(std::string_view bytes) { check(bytes, describe_graph, with_some_weight(bytes)); }

// Copies about half of the edges, none with a missing weight, and holds the copy to them.
std::string describe_copy(const std::string& path, const graph_read_options& options) {
  const auto is_kept = [](const detail::id_batch& batch, std::size_t edge) {
    return hash_of_edge(batch, edge) / 2 % 2 == 0 &&
           (batch.weights.empty() || !std::isnan(batch.weights[edge]));
  };
  const std::array files{detail::spooled_file(path)};
  std::atomic<std::size_t> balance = 0;
  detail::data_file(files[0].open(), options).stream_graph([&](const detail::id_batch& batch) {
    for (std::size_t edge = 0; edge < batch.edges(); ++edge) {
      if (is_kept(batch, edge)) balance += hash_of_edge(batch, edge);
    }
  });
  constexpr std::size_t shown_bytes = 1000;
  const memory_file copy("");
  detail::output_file out(copy.path());
  const auto filter = [&](const detail::id_batch& batch, std::span<std::uint8_t> keep) {
    for (std::size_t edge = 0; edge < keep.size(); ++edge)
      keep[edge] = is_kept(batch, edge) ? 1 : 0;
  };
  const std::int64_t edges = detail::copy_edges(files, options, 1, filter, out);
  const auto summary = detail::stream_graph(
      copy.path(), options, [&](const detail::id_batch& batch) { balance -= sum_of_edges(batch); });
  require(summary.edges == edges && balance == 0,
          "a copy with other edges:\n" + std::string(detail::input(copy.path()).peek(shown_bytes)));
  return std::to_string(edges);
}

void copy(std::string_view bytes) {
  graph_read_options options =
      bytes.size() % 2 == 0 ? with_some_weight(bytes) : graph_read_options{};
  if (bytes.starts_with("%metis")) options.format = graph_format::metis;
  check(bytes, describe_copy, options);
}

void matrix_market(std::string_view bytes) {
  check(bytes,
        bytes.size() % 2 == 0 ? describe_sparse<float> : describe_sparse<std::complex<double>>);
  graph_as<graph_format::matrix_market>(bytes);
}

void npy(std::string_view bytes) {
  check(bytes, describe_sparse<std::complex<float>>);
  graph_as<graph_format::npy>(bytes);
}

void vector(std::string_view bytes) {
  check(bytes,
        bytes.size() % 2 == 0 ? describe_dense<double> : describe_dense<std::complex<float>>);
}

void column(std::string_view bytes) {
  constexpr std::array<std::array<const char*, 2>, 5> choices{
      {{"1", ""}, {"2", ""}, {"2", "1"}, {"fare", ""}, {"1", "fare"}}};
  const auto [values, weights] = choices[bytes.size() % choices.size()];
  graph_read_options options;
  options.columns = {values, weights};
  check(bytes, describe_column, options);
}

// `stream` reads a label file or a node file.
void check_ids(std::string_view bytes, const auto& stream) {
  const detail::id_rules rules{.text_ids = bytes.size() % 3 == 0, .sided = bytes.size() % 2 == 0};
  check(bytes, [&](const std::string& path, const read_options& options) {
    std::atomic<std::size_t> sum = 0;
    const std::int64_t rows = stream(path, options, rules, [&](const detail::id_batch& batch) {
      require(batch.weights.empty() || batch.weights.size() == batch.edges(), "unpaired weights");
      sum += sum_of_edges(batch);
    });
    return std::to_string(rows) + " rows: " + std::to_string(sum);
  });
}

void labels(std::string_view bytes) {
  const auto has = [&](std::string_view word) { return bytes.find(word) != std::string::npos; };
  const detail::label_layout layout{has("_0.5") ? std::vector{0.5, 0.9} : std::vector<double>{},
                                    has("guarded")};
  check_ids(bytes, [&](const std::string& path, const read_options& options, detail::id_rules rules,
                       const detail::batch_consumer& consume) {
    return detail::open_labels(path, layout, options)(rules, {}, consume);
  });
}

void nodes(std::string_view bytes) {
  check_ids(bytes, [](const std::string& path, const read_options& options, detail::id_rules rules,
                      const detail::batch_consumer& consume) {
    detail::graph_read_options reading;
    static_cast<read_options&>(reading) = options;
    reading.text_ids = rules.text_ids;
    std::shared_ptr<const detail::first_part> part;
    detail::open_nodes(std::make_shared<detail::opened_file>(path, reading), {}, reading, part)
        .stream(rules, {}, consume);
    return std::int64_t{0};
  });
}

// The seeds make this one explore gzip and the archives.
void packing(std::string_view bytes) { check(bytes, describe_graph); }

}  // namespace

std::span<const fuzz_target> fuzz_targets() {
  static constexpr std::array<fuzz_target, 13> targets{{{"edge_list", edge_list},
                                                        {"metis", graph_as<graph_format::metis>},
                                                        {"dimacs", graph_as<graph_format::dimacs>},
                                                        {"matrix_market", matrix_market},
                                                        {"npy", npy},
                                                        {"weights", weights},
                                                        {"copy", copy},
                                                        {"vector", vector},
                                                        {"column", column},
                                                        {"labels", labels},
                                                        {"nodes", nodes},
                                                        {"packing", packing},
                                                        {"rle", rle}}};
  return targets;
}

}  // namespace skerry::test
