#include "arrays.hpp"

#include "device_steps.hpp"
#include "request.hpp"

#include "streaming/id_pairs.hpp"
#include "strings/tokens.hpp"
#include "tables/cells.hpp"

#include <atomic>

namespace skerry::detail {
namespace {

// Turns text that spells a number into that number, as a file's reader would.
void read_spellings(converted_pairs& pairs, id_rules rules) {
  const id_batch spelled = pairs.borrow({});
  for (std::size_t i = 0; !rules.text_ids && i < pairs.kinds.size(); ++i) {
    if (pairs.kinds[i] != id_kind::text) continue;
    const vertex_id id = parse_id(spelled.text_of(i), {.has_codes = rules.has_codes});
    pairs.kinds[i] = id.kind;
    if (id.kind != id_kind::text) pairs.values[i] = id.value;
  }
}

// NumPy and pandas turn a gap into `nan` or `None` when they convert a column to text.
void refuse_missing_words(const id_batch& batch) {
  for (std::size_t i = 0; i < batch.kinds.size(); ++i) {
    if (batch.kinds[i] != id_kind::text || !is_missing(batch.text_of(i))) continue;
    throw input_error("the id " + quote(batch.text_of(i)) +
                      " is a missing value, which would join unrelated rows; drop those rows, or "
                      "pass --missing-ids keep if it is a real id");
  }
}

struct array_reader {
  const components_request& request;
  edge_sink& sink;
  const batch_consumer& consume;

  graph_file_summary operator()(std::monostate /*none*/) const { return {.rules = {}}; }
  graph_file_summary operator()(edge_list_view<cpu> graph) const {
    return {.edges = std::ssize(graph.edges)};
  }

  template <id_type Id>
  graph_file_summary operator()(const pair_blocks<Id>& source) const {
    // Positions may leave gaps, so each block has room for more pairs than it could hold.
    constexpr int block_bits = 32;
    const bool is_text = !std::integral<Id>;
    const id_rules rules{.text_ids = is_text && request.reading.text_ids,
                         .sided = request.reading.bipartite.value_or(false),
                         .has_numbers = !is_text || !request.reading.text_ids,
                         .has_words = is_text,
                         .has_codes = is_text};
    std::atomic<std::int64_t> edges = 0;
    sink.read_blocks(source.blocks, [&](std::int64_t block) {
      std::vector<id_pair<Id>> pairs;
      std::vector<double> weights;
      source.fill(block, pairs, weights);
      check_one_each(weights.size(), "weights", source.weighted ? pairs.size() : 0,
                     "weighted pairs");
      converted_pairs converted{std::span<const id_pair<Id>>(pairs)};
      if (is_text) read_spellings(converted, rules);
      id_batch batch = converted.borrow(weights);
      if (is_text && request.reading.missing != missing_ids::keep) refuse_missing_words(batch);
      batch.bipartite = rules.sided;
      batch.first_edge = block << block_bits;
      if (!pairs.empty()) consume(batch);
      edges += std::ssize(pairs);
    });
    return {.edges = sink.total(edges), .rules = rules};
  }

#if SKERRY_HAS_CUDA
  template <std::integral Id>
  graph_file_summary operator()(const device_pairs<Id>& source) const {
    if (!request.backend || !std::holds_alternative<gpu>(*request.backend) ||
        holds_edges(request) || request.vertices || request.parameters) {
      throw usage_error(
          "pairs on a GPU need that GPU as the back end, and take no --vertices, --parameters, "
          "--strong, --bridges, --repeat or hook-jump");
    }
    if (!source.weights.empty())
      check_one_each(source.weights.size(), "weights", source.pairs.size(), "pairs");
    const bool sided = request.reading.bipartite.value_or(false);
    const auto strengths = request.at_most
                               ? negated(std::get<gpu>(*request.backend), source.weights)
                               : array<double, gpu>();
    sink.add(device_id_batch{
        .values = view<const std::uint64_t, gpu>(
            reinterpret_cast<const std::uint64_t*>(source.pairs.data()), 2 * source.pairs.size()),
        .bipartite = sided,
        .is_signed = std::is_signed_v<Id>,
        .weights = request.at_most ? strengths.borrow() : source.weights});
    return {.edges = std::ssize(source.pairs), .rules = {.sided = sided, .has_numbers = true}};
  }
#endif
};

template <class Id>
void add_nodes(std::span<const Id> ids, id_rules rules, const batch_consumer& consume) {
  std::array<std::vector<id_pair<std::string_view>>, 3> by_side;
  std::vector<std::string> spelled;
  spelled.reserve(ids.size());
  for (const Id& id : ids) {
    std::string_view text;
    if constexpr (std::integral<Id>) {
      text = spelled.emplace_back(std::to_string(id));
    } else {
      text = id;
    }
    const id_side side = rules.sided ? take_side(text) : id_side::plain;
    if (rules.sided && side == id_side::plain)
      throw input_error("the node " + quote(text) +
                        " is on neither side of the bipartite graph; write left:ID or right:ID");
    by_side[static_cast<std::size_t>(side)].push_back({text, text});
  }
  for (const id_side side : {id_side::plain, id_side::left, id_side::right}) {
    converted_pairs converted{
        std::span<const id_pair<std::string_view>>(by_side[static_cast<std::size_t>(side)])};
    read_spellings(converted, rules);
    id_batch batch = converted.borrow({});
    batch.common_side = side;
    batch.only_vertices = true;
    if (!batch.values.empty()) consume(batch);
  }
}

}  // namespace

graph_file_summary stream_arrays(const components_request& request, edge_sink& sink,
                                 const batch_consumer& consume) {
  return std::visit(array_reader{request, sink, consume}, request.arrays);
}

void stream_node_ids(const id_list& ids, id_rules rules, const cpu& host,
                     const batch_consumer& consume) {
  std::visit(
      [&](const auto& list) {
        for_each_range(host, std::ssize(list), items_per_task,
                       [&](std::int64_t first, std::int64_t last) {
                         add_nodes(std::span(list).subspan(first, last - first), rules, consume);
                       });
      },
      ids);
}

}  // namespace skerry::detail
