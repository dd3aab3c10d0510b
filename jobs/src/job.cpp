#include "input.hpp"

#include "strings/tokens.hpp"

#include <skerry/detail/backend_costs.hpp>
#include <skerry/formats/detail/file_graphs.hpp>

#include <set>

namespace skerry {
namespace detail {
namespace {

// A warning without its numbers, its plurals and what it quotes, by which others of its kind are
// known.
std::string kind_of(const read_warning& warning) {
  std::string kind;
  bool is_quoted = false;
  for (const char c : warning.message) {
    is_quoted = is_quoted != (c == '\'');
    if (!is_quoted && is_letter(c) && c != 's') kind += c;
  }
  return kind;
}

// Many files, or a second try, give each kind of warning once.
void warn_once(read_options& reading) {
  reading.on_warning = [warn = reading.on_warning,
                        given =
                            std::make_shared<std::set<std::string>>()](const read_warning& each) {
    if (warn && given->insert(kind_of(each)).second) warn(each);
  };
}

}  // namespace

components_result run_job(components_request request, process_place place,
                          const sink_maker& make_sink) {
  check_request(request);
  if (const cpu* given = request.backend ? std::get_if<cpu>(&*request.backend) : nullptr;
      given != nullptr && request.reading.threads == 0) {
    request.reading.threads = given->threads();
  }
  warn_once(request.reading);
  outputs files(request, place);
  graph_input input(request);

  components_result result;
  std::unique_ptr<edge_sink> sink;
  input_facts facts;
  for (bool gpu_is_full = false;;) {
    sink.reset();  // A second try needs the first one's memory.
    sink = make_sink(request, gpu_is_full);
    try {
      sink->together([&] { facts = input.read(*sink, result); });
      if (request.on_read) request.on_read(result);
      files.check_labels_follow_rows(result.edges + facts.label_rows + facts.record_rows);
      sink->solve(facts, result);
      break;
    } catch (const out_of_memory& failure) {
      if (!sink->can_fall_back()) throw;
      warn_of_full_gpu(request.reading, failure);
      gpu_is_full = true;
    } catch (const input_error& failure) {
      if (failure.cause() != scope_varies || !input.spell_scopes(*sink)) throw;
    }
    result = {};
  }
  input.check_vertices(result.sizes.front());
  sink->deliver(facts, files, result);
  files.write_sizes(result);
  sink->together([&] {
    if (request.on_found) request.on_found(result);
    if (result.verified == false)
      throw error("verification failed: the oracle finds other components");
  });
  files.commit();
  return result;
}

}  // namespace detail

components_result find_components(const components_request& request) {
  return detail::run_job(request, {}, detail::make_local_sink);
}

file_components components_of_files(const any_backend& on, const std::vector<std::string>& paths,
                                    const graph_options& options,
                                    const std::vector<double>& thresholds) {
  components_request request;
  request.files = paths;
  request.reading = options;
  request.thresholds = thresholds;
  request.backend = on;
  components_result result = find_components(request);
  return {std::move(result.ids), result.edges, std::move(result.labels)};
}

}  // namespace skerry
