// ccomp-mpi: the connected components of a graph, on many ranks.
#include "common/main.hpp"
#include "ccomp/summary.hpp"
#include "common/mpi/ranks.hpp"
#include "common/text.hpp"

#include <datasets/graphs.hpp>
#include <skerry/distributed/jobs.hpp>

namespace skerry::ccomp {
namespace {

// No rank holds the whole graph: each makes the blocks that it is dealt.
void generate(const datasets::graph_blocks& graph, components_request& request) {
  request.vertices = graph.vertices();
  request.zero_based = true;
  request.arrays = pair_blocks<std::uint64_t>{
      graph.blocks(), [graph](std::int64_t block, auto& pairs, auto& /*weights*/) {
        std::vector<edge> room(datasets::graph_blocks::max_block_edges);
        pairs.reserve(room.size());
        for (const auto [source, target] : graph.fill(block, room))
          pairs.push_back({std::uint64_t(source), std::uint64_t(target)});
      }};
}

void run(const distributed::communicator& ranks, options chosen) {
  const double started_ms = app::elapsed_ms();
  components_request& request = chosen.request;
  app::choose_threads(ranks, chosen.common);
  request.reading.threads = chosen.common.threads;
  if (chosen.common.backend != app::backend_choice::automatic)
    request.backend = app::choose_backend(ranks, chosen.common, false);
  if (chosen.generate) generate(datasets::graph_blocks(*chosen.generate, chosen.seed), request);
  std::vector<std::string> inputs = request.files;
  inputs.insert(inputs.end(), {request.nodes.value_or(""), request.parameters.value_or("")});
  if (chosen.common.verify) app::check_verifiable(ranks, inputs);

  double read_ms = 0;
  bool differs = false;
  request.on_read = [&](const components_result& read) {
    read_ms = app::elapsed_ms() - started_ms;
    check_input(chosen, read);
  };
  request.on_found = [&](const components_result& found) {
    differs = found.verified == false;
    app::report report = report_of(chosen, found);
    report["rounds"] = found.rounds;
    report["ms"] = {
        {"start", started_ms}, {"read", read_ms}, {"compute", found.compute_ms.value_or(0)}};
    report.line("rounds", app::with_commas(found.rounds));
    app::rank_costs(ranks).add_to(report);
    finish(report, request, found);
  };
  try {
    distributed::find_components(ranks, request);
  } catch (const error& failure) {
    // Between ranks, the apps' own exceptions travel as plain errors.
    if (differs) throw app::verification_error(failure.what());
    throw;
  }
}

}  // namespace
}  // namespace skerry::ccomp

int main(int argc, char** argv) {
  using namespace skerry;
  return app::run_on_ranks("ccomp-mpi", argc, argv, [&](const distributed::communicator& ranks) {
    if (auto chosen = ccomp::parse_options(argc, argv, app::processes::many))
      ccomp::run(ranks, std::move(*chosen));
  });
}
