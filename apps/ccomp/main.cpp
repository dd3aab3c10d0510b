// ccomp: the connected components of a graph.
//
// Files stream through the vertex table into a union-find, and their edges are kept only for what
// must read them again: `--verify`, `--repeat` and hook-jump.
#include "ccomp/input.hpp"
#include "ccomp/labels.hpp"
#include "ccomp/options.hpp"
#include "ccomp/summary.hpp"

#include "common/console.hpp"
#include "common/main.hpp"

#include <datasets/graphs.hpp>
#include <skerry/detail/edge_sink.hpp>
#include <skerry/detail/timing.hpp>

#include <fmt/core.h>

#include <mutex>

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

bool gpu_would_pay(const options& chosen, edge_list_view<cpu> graph) {
  // Union-find on one core; an H100 does the work of some hundreds.
  constexpr double seconds_per_edge = 2e-9;
  constexpr double seconds_per_vertex = 15e-9;
  constexpr double gpu_cores = 200;
  constexpr double hook_jump_cost = 6;
  const auto edges = static_cast<double>(graph.edges.size());
  const double work = (chosen.repeat + 1) *
                      (edges * seconds_per_edge + graph.vertices * seconds_per_vertex) *
                      (chosen.algorithm == components_algorithm::hook_jump ? hook_jump_cost : 1);
  return app::gpu_pays(work / chosen.common.host().threads(), work / gpu_cores,
                       edges * sizeof(edge));
}

class job {
 public:
  // Fails early, before any reading, on an output or a back end that cannot be had. Files are
  // parsed and mapped on the host, so for them `auto` stays there too.
  explicit job(options chosen)
      : chosen_(std::move(chosen)),
        host_(chosen_.common.host()),
        backend_(app::choose_backend(chosen_.common, false)) {
    if (chosen_.labels) labels_file_.emplace(*chosen_.labels);
  }

  void run() {
    if (chosen_.generate) {
      const edge_list<cpu> graph = datasets::generate_graph(host_, *chosen_.generate, chosen_.seed);
      edges_ = std::ssize(graph.edges);
      solve(graph.borrow());
    } else if (chosen_.repeat > 0 || chosen_.algorithm == components_algorithm::hook_jump) {
      edge_store store;
      read([&](edge_list_view<cpu> piece) { store.add(piece); });
      solve(store.graph());
    } else {
      std::visit([&](const auto& on) { stream(on); }, backend_);
    }
  }

 private:
  void read(const std::function<void(edge_list_view<cpu>)>& consume) {
    const auto summary = read_graph(chosen_, table_.emplace(host_), consume);
    edges_ = summary.edges;
    stated_vertices_ = summary.stated_vertices;
    app::clear_progress();  // Labels may go to the same terminal.
  }

  void check_stated_vertices(const std::vector<size_count>& sizes) const {
    std::int64_t vertices = 0;
    for (const auto& [size, count] : sizes) vertices += std::int64_t{size} * count;
    if (!stated_vertices_ || *stated_vertices_ == vertices) return;
    chosen_.reading.on_warning({chosen_.files.front(), 0,
                                fmt::format("the header states {} vertices, but the graph has {}",
                                            *stated_vertices_, vertices)});
  }

  template <backend B>
  void stream(const B& on) {
    const auto sink = detail::make_edge_sink(on);
    edge_store store;
    read([&](edge_list_view<cpu> piece) {
      sink->add(piece);
      if (chosen_.common.verify) store.add(piece);
    });
    finish(on, sink->labels(), store.graph());
  }

  void solve(edge_list_view<cpu> graph) {
    if (chosen_.common.backend == app::backend_choice::automatic) {
      backend_ = app::choose_backend(chosen_.common, gpu_would_pay(chosen_, graph));
    }
    std::visit(
        [&]<backend B>(const B& on) {
          if constexpr (std::same_as<B, cpu>) {
            solve_resident(on, graph, graph);
          } else {
            solve_resident(on, to_backend(on, graph).borrow(), graph);
          }
        },
        backend_);
  }

  template <backend B>
  void solve_resident(const B& on, edge_list_view<B> resident, edge_list_view<cpu> graph) {
    array<vertex_t, B> labels(on, graph.vertices);
    const auto compute = [&] {
      connected_components(on, resident, labels.borrow(), {chosen_.algorithm});
    };
    compute();
    if (chosen_.repeat > 0) run_ms_ = detail::time_runs(on, chosen_.repeat, compute);
    finish(on, std::as_const(labels).borrow(), graph);
  }

  // `graph` is read only under `--verify`.
  template <backend B>
  void finish(const B& on, view<const vertex_t, B> labels, edge_list_view<cpu> graph) {
    app::report report(chosen_.common, on);
    std::vector<size_count> sizes = size_distribution(on, labels);
    if (table_) sizes = table_->sizes(std::move(sizes));
    check_stated_vertices(sizes);
    report_components(report, edges_, sizes);
    if (!run_ms_.empty()) report_runs(report, edges_, run_ms_);

    if constexpr (std::same_as<B, cpu>) {
      verify_and_write(report, labels, graph);
    } else if (chosen_.common.verify || labels_file_) {
      verify_and_write(report, to_host(on, labels), graph);
    }
    report.print(labels_file_ && labels_file_->is_standard_output());
    // Last, so that a run that fails in any way, `--verify` included, replaces nothing.
    if (labels_file_) labels_file_->commit();
  }

  void verify_and_write(app::report& report, view<const vertex_t, cpu> labels,
                        edge_list_view<cpu> graph) {
    if (chosen_.common.verify) report_verification(report, graph, labels);
    if (!labels_file_) return;
    if (table_) {
      write_labels(host_, *labels_file_, detail::id_labels(std::move(*table_), labels));
    } else {
      write_labels(host_, *labels_file_, labels);
    }
    if (!labels_file_->is_standard_output()) report.line("labels", labels_file_->path());
  }

  options chosen_;
  cpu host_;
  any_backend backend_;
  std::optional<detail::output_file> labels_file_;
  // A generated graph has none.
  std::optional<detail::vertex_table> table_;
  std::int64_t edges_ = 0;
  std::optional<std::int64_t> stated_vertices_;
  std::vector<double> run_ms_;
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
