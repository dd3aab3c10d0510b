#include "edge_store.hpp"

#include "backend/machine_limits.hpp"

#include <skerry/detail/backend_costs.hpp>

#include <fmt/core.h>

#include <limits>

namespace skerry::detail {
namespace {

// The least that an edge takes on the host while the store grows, beside the ids.
double bytes_per_edge(const components_request& request) { return has_weights(request) ? 32 : 16; }

// `held` of their bytes are in use already.
void check_room_for(const components_request& request, double edges, double held, double trusted) {
  const double bytes = edges * bytes_per_edge(request);
  if (has_memory_for(static_cast<std::size_t>(trusted * bytes - held))) return;
  throw out_of_memory(
      fmt::format("{} holds every edge, in {} bytes, and there is no memory for {} {:.0f} million "
                  "of them ({:.1f} GB)",
                  request.strong ? "--strong" : "--bridges", bytes_per_edge(request),
                  held > 0 ? "the first" : "about", edges / 1e6, bytes / 1e9));
}

}  // namespace

void check_edges_can_be_held(const components_request& request) {
  // Even a packed file has fewer edges than bytes.
  const std::vector<std::string> files = files_in(request.files);
  const double bytes = total_bytes(files).value_or(0);
  if (has_memory_for(static_cast<std::size_t>(bytes * bytes_per_edge(request)))) return;
  // The first lines of a sorted file are its shortest, so they suggest too many.
  constexpr double trusted = 0.5;
  check_room_for(request, estimate_graph(files, bytes, graph_read_options(request.reading)).edges,
                 0, trusted);
}

void edge_store::add(const numbered_edges& piece, const id_batch& batch) {
  constexpr std::size_t edges_between_checks = std::size_t{1} << 22;
  const std::scoped_lock held(mutex_);
  vertices_ = std::max(vertices_, piece.graph.vertices);
  if (batch.only_vertices) return;
  selected_.reset();
  const std::size_t first = edges_.size();
  const bool needs_all = request_.strong || request_.bridges;
  if (needs_all && first > next_check_) {
    next_check_ = first + edges_between_checks;
    check_room_for(request_, double(first), double(first * sizeof(edge)), 1);
  }
  edges_.insert(edges_.end(), piece.graph.edges.begin(), piece.graph.edges.end());
  if (batch.both_ways && request_.strong) two_way_runs_.emplace_back(first, edges_.size());
  if (request_.thresholds.empty() && !(needs_all && has_weights(request_))) return;
  weights_.insert(weights_.end(), piece.weights.begin(), piece.weights.end());
  weights_.resize(edges_.size(), std::numeric_limits<double>::infinity());
}

numbered_edges edge_store::all() const {
  const auto* given = std::get_if<edge_list_view<cpu>>(&request_.arrays);
  return {given != nullptr ? *given : edge_list_view<cpu>{vertices_, edges_}, weights_};
}

numbered_edges edge_store::edges_in(std::size_t partition) {
  if (request_.thresholds.empty() && two_way_runs_.empty()) return all();
  if (selected_ != partition) select(partition);
  return {{vertices_, passing_}, passing_weights_};
}

void edge_store::select(std::size_t partition) {
  selected_.reset();
  passing_.clear();
  passing_weights_.clear();
  const std::vector<double> cuts = cuts_of(request_);
  const auto passes = [&](std::size_t i) { return cuts.empty() || weights_[i] >= cuts[partition]; };
  for (std::size_t i = 0; i < edges_.size(); ++i) {
    if (!passes(i)) continue;
    passing_.push_back(edges_[i]);
    if (request_.bridges) passing_weights_.push_back(weights_[i]);
  }
  for (const auto& [first, last] : two_way_runs_) {
    for (std::size_t i = first; i < last; ++i) {
      if (passes(i)) passing_.push_back({edges_[i].target, edges_[i].source});
    }
  }
  selected_ = partition;
}

}  // namespace skerry::detail
