#include "request.hpp"

#include <skerry/formats/detail/node_file.hpp>

#include <fmt/core.h>

#include <filesystem>

namespace skerry {
namespace detail {
namespace {

void refuse_if(bool is_wrong, const std::string& message) {
  if (is_wrong) throw usage_error(message);
}

void refuse_with_previous(const components_request& request, bool is_asked, std::string_view job) {
  refuse_if(
      is_asked && request.previous,
      fmt::format("{} cannot combine with --previous, as labels hold no edges; give all the files",
                  job));
}

// With its folders as they were given.
std::vector<std::string> paths_of(const components_request& request) {
  std::vector<std::string> paths = request.files;
  for (const auto& path : {request.parameters, request.nodes, request.previous}) {
    if (path) paths.push_back(*path);
  }
  return paths;
}

void check_graph(const components_request& request) {
  const bool numbered = request.vertices || request.parameters;
  refuse_if(request.vertices && request.parameters, "give --vertices or --parameters, not both");
  refuse_if(request.vertices.value_or(0) < 0, "--vertices cannot be negative");
  refuse_if(request.zero_based && !numbered,
            "--zero-based needs --vertices or --parameters; otherwise any id is taken");
  refuse_if(numbered && request.reading.text_ids,
            "--vertices and --parameters need ids that are numbers, not --ids text");
  refuse_if(request.gpu_memory && holds_edges(request),
            "--gpu-memory is for files that stream; --strong, --bridges, --repeat and hook-jump "
            "hold all the edges");
  refuse_if(std::ranges::count(paths_of(request), "-") > 1, "standard input can be read only once");
  const bool has_node_ids =
      std::visit([](const auto& ids) { return !ids.empty(); }, request.node_ids);
  refuse_if(std::holds_alternative<edge_list_view<cpu>>(request.arrays) &&
                (!paths_of(request).empty() || numbered || has_node_ids || needs_forest(request)),
            "an edge list with vertex numbers is the whole graph, and gives no forest; give pairs "
            "of ids");
}

void check_records(const components_request& request) {
  const bool links = !request.link_by.empty();
  refuse_if(links && !request.id, "--link-by needs --id, the column that names each record");
  refuse_if(request.id && !links && !request.nodes,
            "--id needs --link-by, or --nodes with that column");
  refuse_if(request.max_group && !links, "--max-group needs --link-by");
  refuse_if(request.max_group.value_or(1) < 1, "--max-group must be 1 or more");
  refuse_if(request.link_by.size() > most_link_columns,
            fmt::format("--link-by takes at most {} columns", most_link_columns));
  refuse_if(request.annotate && !links && !request.nodes,
            "--annotate needs records, from --nodes or from --id with --link-by");
  if (!links) return;
  const graph_options& reading = request.reading;
  refuse_if(request.files.empty() || request.arrays.index() != 0,
            "--link-by takes its records from tables");
  refuse_if(
      request.previous.has_value(),
      "--link-by cannot combine with --previous, as labels hold no values; give all the records");
  for (const auto& [is_given, flag] : {std::pair{reading.columns.has_value(), "--columns"},
                                       {reading.weight.has_value(), "--weight"},
                                       {reading.bipartite.value_or(false), "--bipartite"},
                                       {request.nodes.has_value(), "--nodes"},
                                       {request.largest.has_value(), "--largest"},
                                       {request.parameters.has_value(), "--parameters"}}) {
    refuse_if(
        is_given,
        fmt::format("{} is for a table of edges, but with --link-by each row is a record", flag));
  }
}

void check_direction(const components_request& request) {
  refuse_if(request.condensation && !request.strong,
            "--condensation needs --strong, as no edge joins two weak components");
  const char* const no_pairs =
      "records that share a value form a group, with no pairs and no direction";
  const char* const undirected = "that ignores the direction of edges";
  const auto refuse = [](const char* job, bool is_given, const char* flag, const char* reason) {
    refuse_if(is_given, fmt::format("{} cannot combine with {}, as {}", job, flag, reason));
  };
  if (request.strong || request.bridges) {
    const char* const job = request.strong ? "--strong" : "--bridges";
    refuse_with_previous(request, true, job);
    refuse(job, !request.link_by.empty(), "--link-by", no_pairs);
  }
  if (!request.strong) return;
  refuse("--strong", request.why.has_value(), "--why", undirected);
  refuse("--strong", needs_forest(request), "--forest", undirected);
  refuse("--strong", request.bridges.has_value(), "--bridges", undirected);
  refuse("--strong", request.algorithm != components_algorithm::automatic, "--algorithm",
         undirected);
  refuse("--strong", request.reading.bipartite.value_or(false), "--bipartite", no_way_back);
}

void check_job(const components_request& request) {
  const std::size_t thresholds = request.thresholds.size();
  refuse_if(thresholds > 0 && !(request.files.empty() ? has_weights(request)
                                                      : request.reading.weight.has_value()),
            "--threshold needs --weight, to say which column it applies to");
  refuse_if(has_weights(request) && thresholds == 0 && !needs_forest(request) &&
                !request.components && !request.bridges,
            "--weight has no use without --threshold, --forest, --why, --components or --bridges");
  refuse_if(request.at_most && !has_weights(request),
            "--at-most needs --weight, to say which column has the distances");
  for (const output_kind& each : output_kinds) {
    using enum output;
    const bool is_of_one = each.which == largest || each.which == plot ||
                           each.which == components || each.which == duplicates ||
                           each.which == bridges || each.which == condensation;
    refuse_if(thresholds > 1 && is_of_one && request.*each.path,
              fmt::format("{} is of one partition, so it cannot combine with several thresholds",
                          each.flag));
  }
  refuse_with_previous(request, request.components && has_weights(request),
                       "--components with --weight");
  refuse_if(request.merges && !request.previous,
            "--merges needs --previous, the labels to compare with");
  refuse_with_previous(request, request.largest.has_value(), "--largest");
  refuse_with_previous(request, needs_forest(request), request.why ? "--why" : "--forest");
  refuse_if(request.largest && (request.files.empty() || request.arrays.index() != 0),
            "--largest copies the lines of files, so it cannot take arrays");
  refuse_if(request.keep_forest && !request.keep_labels, "a forest is kept only with the labels");
}

void check_outputs(const components_request& request) {
  // Folders are listed once, and only if there is an output.
  std::vector<std::string> inputs;
  for (const output_kind& each : output_kinds) {
    const auto& path = request.*each.path;
    if (!path) continue;
    const bool has_parts = each.takes_parts() && names_parts(*path);
    check_table_name(each.flag, has_parts ? part_in(*path, 0) : *path, each.extensions);
    if (inputs.empty()) inputs = inputs_of(request);
    std::vector<std::string> spared = inputs;
    if (each.which == output::labels && request.previous && !is_folder(*request.previous))
      spared.pop_back();
    check_spares_inputs(spared, each.flag, *path);
    for (const std::string& input : std::span(inputs).first(has_parts ? inputs.size() : 0)) {
      std::error_code missing;
      refuse_if(
          std::filesystem::equivalent(std::filesystem::absolute(input).parent_path(), *path,
                                      missing),
          fmt::format("{} {} is a folder that holds an input; choose another", each.flag, *path));
    }
    for (const output_kind& other : std::span(output_kinds.data(), &each)) {
      const auto& taken = request.*other.path;
      refuse_if(taken && is_same_output(*taken, *path),
                fmt::format("{} and {} would both write to {}", other.flag, each.flag, *path));
    }
  }
}

}  // namespace

bool has_weights(const components_request& request) {
  const auto are_weighted = [](const auto& arrays) {
    if constexpr (requires { arrays.weighted; }) return arrays.weighted;
    if constexpr (requires { arrays.weights; }) return !arrays.weights.empty();
    return false;
  };
  return request.reading.weight || std::visit(are_weighted, request.arrays);
}

std::vector<std::string> inputs_of(const components_request& request) {
  return files_in(paths_of(request));
}

std::vector<double> cuts_of(const components_request& request) {
  std::vector<double> cuts = request.thresholds;
  for (double& cut : cuts) cut = strength_of(request, cut);
  return cuts;
}

std::string part_in(const std::string& folder, int process) {
  namespace fs = std::filesystem;
  fs::path name = (fs::path(folder) / "").parent_path().filename();
  const bool is_packed = name.extension() == ".gz" || name.extension() == ".zst";
  const std::string packing = is_packed ? name.extension() : "";
  if (is_packed) name = name.stem();
  return fs::path(folder) / fmt::format("part-{:05}{}{}", process,
                                        name.has_extension() ? name.extension().string() : ".csv",
                                        packing);
}

}  // namespace detail

void check_request(const components_request& request) {
  detail::check_graph(request);
  detail::check_direction(request);
  detail::check_records(request);
  detail::check_job(request);
  detail::check_outputs(request);
}

}  // namespace skerry
