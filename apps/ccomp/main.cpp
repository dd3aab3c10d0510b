// ccomp: the connected components of a graph.
#include "ccomp/summary.hpp"

#include "common/main.hpp"

#include <datasets/graphs.hpp>

namespace skerry::ccomp {
namespace {

void run(options chosen) {
  components_request& request = chosen.request;
  if (chosen.common.backend != app::backend_choice::automatic)
    request.backend = app::choose_backend(chosen.common, false);
  edge_list<cpu> generated;
  if (chosen.generate) {
    generated = datasets::generate_graph(chosen.common.host(), *chosen.generate, chosen.seed);
    request.arrays = edge_list_view<cpu>(generated.borrow());
    request.repeat = std::max(request.repeat, 1);
  }
  request.on_read = [&](const components_result& read) { check_input(chosen, read); };
  // The report comes before any file is replaced, so that a failure to print it replaces none.
  request.on_found = [&](const components_result& found) {
    app::report report = report_of(chosen, found);
    if (found.compute_ms) report_runs(report, found.edges, *found.compute_ms, request.repeat);
    finish(report, request, found);
  };
  find_components(request);
}

}  // namespace
}  // namespace skerry::ccomp

int main(int argc, char** argv) {
  return skerry::app::run_main("ccomp", [&] {
    if (auto chosen = skerry::ccomp::parse_options(argc, argv))
      skerry::ccomp::run(std::move(*chosen));
  });
}
