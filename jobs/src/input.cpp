#include "input.hpp"

#include "arrays.hpp"
#include "component_tables.hpp"
#include "largest.hpp"
#include "parameters.hpp"
#include "record_links.hpp"
#include "request.hpp"

#include "edges/declared.hpp"
#include "strings/tokens.hpp"
#include "text/opened_file.hpp"
#include "text/shared_body.hpp"

#include <skerry/detail/backend_costs.hpp>
#include <skerry/formats/detail/data_file.hpp>
#include <skerry/formats/detail/file_graphs.hpp>

#include <fmt/core.h>

#include <atomic>

namespace skerry::detail {
namespace {

// Passes the batch on with strengths in place of its weights.
void with_strengths(const components_request& request, id_batch batch, const batch_consumer& use) {
  std::vector<double> strengths(request.at_most ? batch.weights.size() : 0);
  if (request.at_most) std::ranges::transform(batch.weights, strengths.begin(), std::negate());
  if (request.at_most) batch.weights = strengths;
  use(batch);
}

bool has_text(const id_batch& batch, const auto& fits) {
  for (std::size_t i = 0; i < batch.kinds.size(); ++i) {
    if (batch.kinds[i] == id_kind::text && fits(batch.text_of(i))) return true;
  }
  return false;
}

bool looks_sided(std::string_view id) { return id.starts_with("left:"); }

std::span<const std::string> as_list(const std::optional<std::string>& path) {
  return path ? std::span(&*path, 1) : std::span<const std::string>();
}

}  // namespace

// One read of the whole input. Nodes and labels come after the edges, which show how ids are
// spelled.
class graph_input::reader {
 public:
  reader(const graph_input& input, edge_sink& sink, components_result& result)
      : input_(input),
        request_(input.request_),
        sink_(sink),
        result_(result),
        facts_(input.first_facts()) {}

  input_facts read() {
    // The heads come first, so that a fault in one shows before the long read.
    const id_stream labels = request_.previous ? open_previous(0) : nullptr;
    const std::optional<std::int64_t> stated_edges = declare_vertices();
    node_file nodes;
    if (request_.nodes) {
      unproven_id_ = sink_.read_on_first(
          [&](const file_share& /*share*/) { return (nodes = open_node_file(0)).unproven_id; });
    }

    request_.link_by.empty() ? read_files() : read_records();
    read_arrays();
    if (const auto& path = request_.parameters;
        path && result_.edges != stated_edges && !options_.ignore_counts) {
      throw input_error(*path, 0,
                        fmt::format("promises {} edges, but the graph has {}",
                                    stated_edges.value_or(0), result_.edges));
    }
    for (std::size_t i = 0; i < input_.previous_.paths.size(); ++i)
      read_labels(input_.previous_.paths[i], i == 0 ? labels : open_previous(i));
    if (request_.nodes) read_nodes(nodes);
    stream_node_ids(request_.node_ids, facts_.rules, host_of(request_),
                    [&](const id_batch& batch) { add_vertices("", batch); });
    result_.reading = options_.file_set->reading;
    result_.bipartite = facts_.rules.sided;
    result_.both_ways = request_.strong && goes_both_ways_;
    if (result_.both_ways && request_.largest &&
        (goes_one_way_ || table_format_of(*request_.largest) != table_format::delimited)) {
      throw input_error(
          *request_.largest, 0,
          "this copy could not say which edges go both ways; under --strong, --largest copies "
          "undirected files only as text, and apart from directed ones");
    }
    result_.id_type = facts_.rules.type;
    return facts_;
  }

  // By the head of the last file.
  std::optional<std::int64_t> stated_vertices;
  std::optional<std::int64_t> node_rows;

 private:
  [[nodiscard]] id_stream open_previous(std::size_t i) const {
    return open_labels(
        input_.previous_.paths[i],
        {request_.thresholds, request_.formulas != formula_ids::refuse, request_.at_most},
        options_);
  }

  node_file open_node_file(std::size_t i) {
    return open_nodes(input_.nodes_.open(i), {request_.id, {}}, options_, first_node_part_);
  }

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
    if (batch.bipartite && request_.strong) {
      throw input_error(file, 0,
                        fmt::format("is bipartite, so --strong has no meaning: {}", no_way_back));
    }
    if (auto& is_seen = batch.both_ways ? goes_both_ways_ : goes_one_way_;
        !batch.only_vertices && !is_seen)
      is_seen = true;
    watch(batch);
    if (request_.previous && !has_sides_as_text_ && has_text(batch, looks_sided))
      has_sides_as_text_ = true;
    with_strengths(request_, batch, [&](const id_batch& each) { sink_.add(each); });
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
      result_.file_with_decimal_commas = input_.files_.paths[i];
    if (result_.missing_weights == 0) first_missing_weight_ = {i, summary.first_missing_weight};
    result_.edges += summary.edges;
    result_.missing_weights += summary.missing_weights;
    result_.skipped_rows += summary.skipped_rows;
  }

  void read_files() {
    const std::vector<std::string>& paths = input_.files_.paths;
    if (paths.empty()) return;
    graph_read_options offloading = options_;
    offloading.offload = sink_.offload();
    const auto stream = [&](std::size_t i, const graph_read_options& options) {
      return data_file(input_.files_.open(i), options).stream_graph([&](const id_batch& batch) {
        add_edges(paths[i], batch);
      });
    };
    sink_.read_files(paths, offloading, {stream, std::bind_front(&reader::summarise, this)});
    const auto [file, line] = first_missing_weight_;
    warn_of_missing_weights(options_, paths[file], line, result_.missing_weights,
                            !request_.thresholds.empty());
    if (result_.edges == 0)
      warn_about(options_, paths.front(), 0,
                 paths.size() == 1 ? "the file has no edges" : "none of the files has an edge");
  }

  void read_records() {
    const std::vector<std::string>& paths = input_.files_.paths;
    record_links links(request_);
    const auto stream = [&](std::size_t i, const graph_read_options& options) {
      return stream_records(*input_.files_.open(i), {request_.id, request_.link_by}, options,
                            [&](const id_batch& batch) {
                              batch.only_vertices ? add_vertices(paths[i], batch)
                                                  : links.add(i, batch);
                            });
    };
    sink_.read_files(paths, options_, {stream, std::bind_front(&reader::summarise, this)});
    facts_.record_rows = result_.edges;
    if (facts_.record_rows == 0)
      warn_about(options_, request_.files.front(), 0, "there are no records");
    result_.reading = options_.file_set->reading;
    links.deliver([&](const id_batch& batch) { sink_.add(batch); }, result_);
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
    facts_.label_rows += stream(facts_.rules, {}, [&](const id_batch& batch) {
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
      if (options_.bipartite == true && !batch.bipartite && batch.common_side == id_side::plain) {
        throw input_error(path, 0,
                          "its ids lack the sides that the new ones have, as in left:17; start "
                          "again from all the edges");
      }
      check_allowed(path, batch);
      check_scope(path, batch);
      watch(batch);
      with_strengths(request_, batch, [&](const id_batch& each) { sink_.add_labels(each); });
    });
    if (has_left && has_right) {
      throw input_error(path, 0,
                        "its ids start with left: and right:, but no new file is bipartite; pass "
                        "--bipartite if they are sides, or --no-bipartite if they are text");
    }
  }

  void read_nodes(const node_file& first) {
    const bool is_proven = sink_.total(is_proven_ ? 1 : 0) > 0;
    facts_.rules.type = from_bytes<column_type>(sink_.read_on_first([&](const file_share& share) {
      if (first.unless_proven && !is_proven) throw input_error(*first.unless_proven);
      std::int64_t rows = 0;
      for (std::size_t i = 0; const std::string& path : input_.nodes_.paths) {
        rows += (i == 0 ? first : open_node_file(i))
                    .stream(facts_.rules, share,
                            [&](const id_batch& batch) { add_vertices(path, batch); });
        ++i;
      }
      node_rows = rows;
      if (rows == 0) warn_about(options_, request_.nodes.value_or(""), 0, "the file has no ids");
      return bytes_of(facts_.rules.type);
    }));
  }

  const graph_input& input_;
  const components_request& request_;
  edge_sink& sink_;
  components_result& result_;
  input_facts facts_;
  graph_read_options& options_ = facts_.reading;
  std::shared_ptr<const first_part> first_node_part_;
  // The file's place, and the line.
  std::pair<std::size_t, std::int64_t> first_missing_weight_;
  // The id on line 1 of the nodes, if that line is a header unless the graph has the id too.
  std::string unproven_id_;
  std::atomic<bool> is_proven_ = false;
  std::atomic<bool> has_sides_as_text_ = false;
  std::atomic<bool> goes_both_ways_ = false;
  std::atomic<bool> goes_one_way_ = false;
};

graph_input::graph_input(const components_request& request)
    : request_(request),
      files_(request.files, request.reading,
             request.largest || (request.annotate && !request.nodes)),
      nodes_(as_list(request.nodes), request.reading, request.annotate.has_value()),
      previous_(as_list(request.previous), request.reading, false) {
  // These checks see only heads, and could not start again if a scope varied among them.
  const auto facts = [&] {
    input_facts found = first_facts();
    found.reading.file_set->spells_scope = true;
    return found;
  };
  if (request.largest) check_largest(request, facts());
  if (request.annotate) annotated_copy(request, facts(), {}).check();
}

input_facts graph_input::first_facts() const {
  const graph_options& reading = request_.reading;
  input_facts facts{.rules = {.text_ids = reading.text_ids && request_.files.empty(),
                              .sided = reading.bipartite.value_or(false),
                              .missing = reading.missing},
                    .files = files_.spooled,
                    .records = request_.nodes ? nodes_.spooled : files_.spooled,
                    .reading = graph_read_options(reading)};
  facts.reading.file_set = std::make_shared<graph_file_set>();
  facts.reading.file_set->spells_scope = spells_scopes_;
  facts.reading.file_set->folders = folders_among(request_.files);
  return facts;
}

input_facts graph_input::read(edge_sink& sink, components_result& result) {
  reader once(*this, sink, result);
  input_facts facts = once.read();
  node_rows_ = once.node_rows;
  if (files_.paths.size() == 1 && !request_.parameters && !request_.nodes && !request_.previous)
    stated_vertices_ = once.stated_vertices;
  return facts;
}

bool graph_input::spell_scopes(edge_sink& sink) {
  const bool can_restart = files_.can_restart() && nodes_.can_restart() &&
                           previous_.can_restart() && total_bytes(as_list(request_.parameters));
  return sink.total(can_restart ? 0 : 1) == 0 && !std::exchange(spells_scopes_, true);
}

void graph_input::check_vertices(std::span<const size_count> sizes) const {
  if (stated_vertices_)
    warn_of_stated_vertices(request_.reading, request_.files.front(), stated_vertices_,
                            vertices_in(sizes));
  if (request_.duplicates && request_.nodes && !request_.annotate && !request_.previous &&
      node_rows_ && *node_rows_ < vertices_in(sizes)) {
    warn_about(request_.reading, *request_.nodes, 0,
               "lacks some ids of the graph, so a survivor may have no record here");
  }
}

}  // namespace skerry::detail
