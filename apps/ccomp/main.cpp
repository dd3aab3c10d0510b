// ccomp: the connected components of a graph.
//
// Files stream through the vertex table into a union-find, and their edges are kept only for what
// must read them again: `--verify`, `--repeat` and hook-jump.
#include "ccomp/costs.hpp"
#include "ccomp/input.hpp"
#include "ccomp/labels.hpp"
#include "ccomp/options.hpp"
#include "ccomp/outputs.hpp"
#include "ccomp/summary.hpp"

#include "common/console.hpp"
#include "common/main.hpp"

#include <datasets/graphs.hpp>
#include <skerry/detail/id_graph.hpp>
#include <skerry/detail/timing.hpp>

#include <fmt/core.h>

#include <mutex>
#include <set>

namespace skerry::ccomp {
namespace {

// The edges of files, kept as several threads deliver them.
class edge_store {
 public:
  void add(edge_list_view<cpu> piece) {
    const std::scoped_lock held(mutex_);
    edges_.insert(edges_.end(), piece.edges.begin(), piece.edges.end());
    vertices_ = std::max(vertices_, piece.vertices);
  }
  [[nodiscard]] edge_list_view<cpu> graph() const { return {vertices_, edges_}; }

 private:
  std::mutex mutex_;
  std::vector<edge> edges_;
  vertex_t vertices_ = 0;
};

std::unique_ptr<detail::id_graph> graph_on(const cpu& host, const cpu& /*same*/,
                                           detail::id_graph_options settings,
                                           graph_sink& /*sink*/) {
  return detail::make_id_graph(host, std::move(settings));
}

#if SKERRY_HAS_CUDA
// Plain lines go from the file to the graph without leaving the device.
std::unique_ptr<detail::id_graph> graph_on(const gpu& device, const cpu& host,
                                           detail::id_graph_options settings, graph_sink& sink) {
  auto graph = detail::make_id_graph(device, host, std::move(settings));
  sink.offload = detail::offload_to_device(
      device, [&to = *graph](const detail::device_id_batch& batch) { to.add(batch); });
  return graph;
}
#endif

class job {
 public:
  // Fails early, before any reading, on an output or a back end that cannot be had.
  explicit job(options chosen)
      : chosen_(std::move(chosen)),
        host_(chosen_.common.host()),
        backend_(app::choose_backend(chosen_.common, false)),
        outputs_(chosen_) {}

  void run() {
    if (chosen_.generate) {
      const edge_list<cpu> graph = datasets::generate_graph(host_, *chosen_.generate, chosen_.seed);
      summary_.edges = std::ssize(graph.edges);
      solve(graph.borrow());
    } else if (chosen_.repeat > 0 || chosen_.algorithm == components_algorithm::hook_jump) {
      edge_store store;
      detail::vertex_table& table = table_.emplace(host_);
      read({.add =
                [&](const detail::id_batch& batch) {
                  table.map(batch, [&](edge_list_view<cpu> piece) { store.add(piece); });
                },
            .declare = [&](const detail::declared_ids& ids) { table.declare(ids); }});
      solve(store.graph());
    } else {
      on_chosen_back_end(is_automatic() && gpu_pays_for_files(chosen_), [&] { stream(); });
    }
  }

 private:
  using warning_set = std::set<std::tuple<std::string, std::int64_t, std::string>>;

  [[nodiscard]] bool is_automatic() const {
    return chosen_.common.backend == app::backend_choice::automatic;
  }

  void read(const graph_sink& sink) {
    summary_ = read_graph(chosen_, sink);
    app::clear_progress();  // Labels may go to the same terminal.
  }

  // Runs `work` on the back end that was asked for, or that `auto` expects to finish first.
  void on_chosen_back_end(bool gpu_pays, const std::function<void()>& work) {
    if (is_automatic()) backend_ = app::choose_backend(chosen_.common, gpu_pays);
    if (!is_automatic() || std::holds_alternative<cpu>(backend_)) return work();

    // A second try repeats none of the first one's warnings.
    auto& on_warning = chosen_.reading.on_warning;
    on_warning = [warn = on_warning,
                  warned = std::make_shared<warning_set>()](const read_warning& each) {
      if (warned->emplace(each.file, each.line, each.message).second) warn(each);
    };
    try {
      work();
    } catch (const out_of_memory& failure) {
      if (writing_) throw;
      app::print_warning(fmt::format("{}; starting again on the CPU", failure.what()));
      backend_ = host_;
      work();
    }
  }

  void stream() {
    edge_store store;
    detail::id_graph_options settings;
    if (chosen_.gpu_bytes) settings.most_device_bytes = *chosen_.gpu_bytes;
    if (chosen_.common.verify)
      settings.on_edges = [&](edge_list_view<cpu> piece) { store.add(piece); };
    graph_sink sink;
    const auto graph =
        std::visit([&](const auto& on) { return graph_on(on, host_, settings, sink); }, backend_);
    sink.add = [&](const detail::id_batch& batch) { graph->add(batch); };
    sink.declare = [&](const detail::declared_ids& ids) { graph->declare(ids); };
    read(sink);

    const std::vector<size_count> sizes = graph->sizes();
    app::report report = report_of(sizes);
    if (chosen_.common.verify)
      report_verification(report, store.graph(), graph->labels_of_numbers());
    if (chosen_.labels) write(graph->labels(detail::table_fate::given_up));
    finish(report, sizes);
  }

  void solve(edge_list_view<cpu> graph) {
    const auto solve_on = [&]<backend B>(const B& on) {
      if constexpr (std::same_as<B, cpu>) {
        solve_resident(on, graph, graph);
      } else {
        solve_resident(on, to_backend(on, graph).borrow(), graph);
      }
    };
    on_chosen_back_end(gpu_pays_for_edges(chosen_, graph), [&] { std::visit(solve_on, backend_); });
  }

  template <backend B>
  void solve_resident(const B& on, edge_list_view<B> resident, edge_list_view<cpu> graph) {
    array<vertex_t, B> labels(on, graph.vertices);
    const auto compute = [&] {
      connected_components(on, resident, labels.borrow(), {chosen_.algorithm});
    };
    compute();
    const auto run_ms = detail::time_runs(on, chosen_.repeat, compute);
    std::vector<size_count> sizes = size_distribution(on, labels);
    if (table_) sizes = table_->sizes(sizes);
    app::report report = report_of(sizes);
    if (!run_ms.empty()) report_runs(report, summary_.edges, run_ms);

    if constexpr (std::same_as<B, cpu>) {
      verify_and_write(report, labels, graph);
    } else if (chosen_.common.verify || chosen_.labels) {
      verify_and_write(report, to_host(on, labels), graph);
    }
    finish(report, sizes);
  }

  void verify_and_write(app::report& report, view<const vertex_t, cpu> labels,
                        edge_list_view<cpu> graph) {
    if (chosen_.common.verify) report_verification(report, graph, labels);
    if (!chosen_.labels) return;
    if (table_) return write(detail::id_labels(*table_, labels));
    write(labels);
  }

  [[nodiscard]] app::report report_of(const std::vector<size_count>& sizes) const {
    const std::int64_t vertices = totals_of(sizes).vertices;
    if (const auto& stated = summary_.stated_vertices; stated && *stated != vertices) {
      chosen_.reading.on_warning(
          {chosen_.files.front(), 0,
           fmt::format("the header states {} vertices, but the graph has {}", *stated, vertices)});
    }
    app::report report(chosen_.common, backend_);
    report_components(report, summary_.edges, sizes);
    return report;
  }

  template <class Labels>
  void write(const Labels& labels) {
    writing_ = true;
    write_labels(host_, *outputs_.labels(), labels);
  }

  void finish(app::report& report, const std::vector<size_count>& sizes) {
    writing_ = true;
    outputs_.finish(report, sizes);
  }

  options chosen_;
  cpu host_;
  any_backend backend_;
  outputs outputs_;
  // Once results have gone out, the job cannot start again.
  bool writing_ = false;
  // Numbers the ids of edges that are held in memory. A generated graph needs none.
  std::optional<detail::vertex_table> table_;
  detail::graph_file_summary summary_;
};

}  // namespace
}  // namespace skerry::ccomp

int main(int argc, char** argv) {
  return skerry::app::run_main("ccomp", [&] {
    if (auto chosen = skerry::ccomp::parse_options(argc, argv)) {
      skerry::ccomp::job(std::move(*chosen)).run();
    }
  });
}
