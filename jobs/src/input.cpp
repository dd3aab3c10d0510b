#include "input.hpp"

#include "arrays.hpp"
#include "parameters.hpp"

#include "edges/declared.hpp"
#include "strings/tokens.hpp"

#include <skerry/detail/backend_costs.hpp>
#include <skerry/formats/detail/file_graphs.hpp>
#include <skerry/formats/detail/node_file.hpp>

#include <fmt/core.h>

#include <atomic>

namespace skerry::detail {
namespace {

bool has_text(const id_batch& batch, const auto& fits) {
  for (std::size_t i = 0; i < batch.kinds.size(); ++i) {
    if (batch.kinds[i] == id_kind::text && fits(batch.text_of(i))) return true;
  }
  return false;
}

bool looks_sided(std::string_view id) { return id.starts_with("left:"); }

// One read of the whole input. Nodes and labels come after the edges, which show how ids are
// spelled.
class reader {
 public:
  reader(const components_request& request, std::span<const spooled_file> spooled,
         bool spells_scopes, edge_sink& sink, components_result& result)
      : request_(request), sink_(sink), result_(result), options_(facts_.reading) {
    facts_.spooled = spooled;
    facts_.rules = {.text_ids = request.reading.text_ids && request.files.empty(),
                    .sided = request.reading.bipartite.value_or(false),
                    .missing = request.reading.missing};
    options_ = graph_read_options(request.reading);
    options_.file_set = std::make_shared<graph_file_set>();
    options_.file_set->spells_scope = spells_scopes;
  }

  input_facts read() {
    // The heads come first, so that a fault in one shows before the long read.
    const id_stream labels =
        request_.previous
            ? open_labels(*request_.previous,
                          {request_.thresholds, request_.formulas != formula_ids::refuse}, options_)
            : nullptr;
    const std::optional<std::int64_t> stated_edges = declare_vertices();
    node_file nodes;
    if (const auto& path = request_.nodes) {
      unproven_id_ = sink_.read_on_first([&](const file_share& /*share*/) {
        return (nodes = open_nodes(*path, options_)).unproven_id;
      });
    }

    read_files();
    read_arrays();
    if (const auto& path = request_.parameters;
        path && result_.edges != stated_edges && !options_.ignore_counts) {
      throw input_error(*path, 0,
                        fmt::format("promises {} edges, but the graph has {}",
                                    stated_edges.value_or(0), result_.edges));
    }
    if (const auto& path = request_.previous) read_labels(*path, labels);
    if (const auto& path = request_.nodes) read_nodes(*path, nodes);
    stream_node_ids(request_.node_ids, facts_.rules, host_of(request_),
                    [&](const id_batch& batch) { add_vertices("", batch); });
    result_.reading = options_.file_set->reading;
    result_.bipartite = facts_.rules.sided;
    return facts_;
  }

  // By the head of the last file.
  std::optional<std::int64_t> stated_vertices;

 private:
  // Returns the number of edges that `parameters` states.
  std::optional<std::int64_t> declare_vertices() {
    stated_size stated{.vertices = request_.vertices, .edges = std::nullopt};
    if (const auto& path = request_.parameters) {
      stated = parse_parameters(*path, sink_.read_on_first([&](const file_share& /*share*/) {
        return read_short_file(*path);
      }));
    }
    if (!stated.vertices) return std::nullopt;
    options_.allowed_ids = {.first = request_.zero_based ? 0U : 1U, .count = *stated.vertices};
    sink_.declare({.plain = *options_.allowed_ids, .left = {}, .right = {}});
    return stated.edges;
  }

  void watch(const id_batch& batch) {
    if (!unproven_id_.empty() && !is_proven_ &&
        has_text(batch, [&](std::string_view id) { return id == unproven_id_; }))
      is_proven_ = true;
  }

  void add_edges(const std::string& file, const id_batch& batch) {
    if (batch.side(0) != id_side::plain && options_.allowed_ids) {
      throw input_error(file, 0,
                        "is bipartite, with two sets of ids; drop --vertices or --parameters");
    }
    watch(batch);
    if (request_.previous && !has_sides_as_text_ && has_text(batch, looks_sided))
      has_sides_as_text_ = true;
    sink_.add(batch);
  }

  // The readers of graph files check their own ids, and can name the line.
  void check_allowed(const std::string& file, const id_batch& batch) const {
    const auto& allowed = options_.allowed_ids;
    for (std::size_t i = 0; allowed && i < batch.values.size(); ++i) {
      if (is_within(batch.kind(i), batch.values[i], *allowed)) continue;
      throw input_error(file, 0,
                        fmt::format("the id {} is outside the {}, which count from {}",
                                    quote(text_of(batch.id(i))),
                                    counted(allowed->count, "vertex", "vertices"), allowed->first));
    }
  }

  // An id that is spelled with the edges' only scope shows that the whole input has others.
  void check_scope(const std::string& file, const id_batch& batch) const {
    const auto& sole = options_.file_set->sole_scope;
    if (sole && has_text(batch, [scope = spelled_scope(*sole)](std::string_view id) {
          return id.starts_with(scope);
        })) {
      throw input_error(file, 0, scope_varies);
    }
  }

  void add_vertices(const std::string& file, const id_batch& batch) {
    check_allowed(file, batch);
    check_scope(file, batch);
    sink_.add(batch);
  }

  void summarise(std::size_t i, const graph_file_summary& summary) {
    sink_.declare(summary.declared);
    sink_.end_source();
    facts_.rules.add(summary.rules);
    stated_vertices = summary.stated_vertices;
    if (summary.has_decimal_comma && !result_.file_with_decimal_commas)
      result_.file_with_decimal_commas = request_.files[i];
    if (result_.missing_weights == 0) first_missing_weight_ = {i, summary.first_missing_weight};
    result_.edges += summary.edges;
    result_.missing_weights += summary.missing_weights;
    result_.skipped_rows += summary.skipped_rows;
  }

  void read_files() {
    const std::vector<std::string>& paths = request_.files;
    if (paths.empty()) return;
    graph_read_options offloading = options_;
#if SKERRY_HAS_CUDA
    if (const any_backend parser = sink_.parser(); std::holds_alternative<gpu>(parser)) {
      offloading.offload = offload_to_device(
          std::get<gpu>(parser), [&](const device_id_batch& batch) { sink_.add(batch); });
    }
#endif
    const auto stream = [&](std::size_t i, const graph_read_options& options) {
      const batch_consumer consume = [&](const id_batch& batch) { add_edges(paths[i], batch); };
      return facts_.spooled.empty() ? stream_graph(paths[i], options, consume)
                                    : stream_graph(facts_.spooled[i], options, consume);
    };
    sink_.read_files(paths, offloading, {stream, std::bind_front(&reader::summarise, this)});
    const auto [file, line] = first_missing_weight_;
    warn_of_missing_weights(options_, paths[file], line, result_.missing_weights,
                            !request_.thresholds.empty());
    if (result_.edges == 0)
      warn_about(options_, paths.front(), 0,
                 paths.size() == 1 ? "the file has no edges" : "none of the files has an edge");
  }

  void read_arrays() {
    const graph_file_summary summary = stream_arrays(request_, sink_, [&](const id_batch& batch) {
      check_allowed("", batch);
      add_edges("", batch);
    });
    facts_.rules.add(summary.rules);
    result_.edges += summary.edges;
  }

  void read_labels(const std::string& path, const id_stream& stream) {
    const id_rules rules = facts_.rules;
    const bool may_lack_sides = !rules.sided && !has_sides_as_text_ && !options_.bipartite;
    std::atomic<bool> has_left = false;
    std::atomic<bool> has_right = false;
    facts_.label_rows = stream(rules, [&](const id_batch& batch) {
      if (may_lack_sides && has_text(batch, looks_sided)) has_left = true;
      if (may_lack_sides &&
          has_text(batch, [](std::string_view id) { return id.starts_with("right:"); }))
        has_right = true;
      if (rules.scoped &&
          (batch.kinds.empty() ||
           std::ranges::count(batch.kinds, id_kind::text) < std::ssize(batch.kinds) ||
           has_text(batch, [](std::string_view id) { return !contains(id, ':'); }))) {
        throw input_error(path, 0,
                          "its ids lack the first part that the new ones have, as in crm:17; start "
                          "again from all the edges");
      }
      check_allowed(path, batch);
      check_scope(path, batch);
      watch(batch);
      sink_.add_labels(batch);
    });
    if (has_left && has_right) {
      throw input_error(path, 0,
                        "its ids start with left: and right:, but no new file is bipartite; pass "
                        "--bipartite if they are sides, or --no-bipartite if they are text");
    }
  }

  void read_nodes(const std::string& path, const node_file& nodes) {
    const bool is_proven = sink_.total(is_proven_ ? 1 : 0) > 0;
    sink_.read_on_first([&](const file_share& share) {
      if (nodes.unless_proven && !is_proven) throw input_error(*nodes.unless_proven);
      nodes.stream(facts_.rules, share, [&](const id_batch& batch) { add_vertices(path, batch); });
      return std::string();
    });
  }

  const components_request& request_;
  edge_sink& sink_;
  components_result& result_;
  input_facts facts_;
  graph_read_options& options_;
  // The file's place, and the line.
  std::pair<std::size_t, std::int64_t> first_missing_weight_;
  // The id on line 1 of the nodes, if that line is a header unless the graph has the id too.
  std::string unproven_id_;
  std::atomic<bool> is_proven_ = false;
  std::atomic<bool> has_sides_as_text_ = false;
};

}  // namespace

graph_input::graph_input(const components_request& request) : request_(request) {
  if (!request.largest) return;
  for (const std::string& file : request.files) spooled_.emplace_back(file);
  check_copyable(spooled_, graph_read_options(request.reading), *request.largest);
}

input_facts graph_input::read(edge_sink& sink, components_result& result) {
  reader once(request_, spooled_, spells_scopes_, sink, result);
  input_facts facts = once.read();
  if (inputs_of(request_).size() == 1 && !request_.files.empty())
    stated_vertices_ = once.stated_vertices;
  return facts;
}

bool graph_input::spell_scopes(edge_sink& sink) {
  std::vector<std::string> paths = inputs_of(request_);
  paths.erase(paths.begin(), paths.begin() + std::ssize(spooled_));
  return sink.total(total_bytes(paths) ? 0 : 1) == 0 && !std::exchange(spells_scopes_, true);
}

void graph_input::check_stated_vertices(std::span<const size_count> sizes) const {
  if (stated_vertices_)
    warn_of_stated_vertices(request_.reading, request_.files.front(), stated_vertices_,
                            vertices_in(sizes));
}

}  // namespace skerry::detail
