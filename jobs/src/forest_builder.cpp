#include "forest_builder.hpp"

#include <skerry/spanning_forest.hpp>

#include <algorithm>
#include <cmath>

namespace skerry::detail {
namespace {

std::vector<std::int64_t> forest_indices(const cpu& host, vertex_t vertices,
                                         const std::vector<placed_edge>& all, bool weighted) {
  std::vector<edge> edges(all.size());
  std::vector<double> weights(weighted ? all.size() : 0);
  std::ranges::transform(all, edges.begin(), &placed_edge::ends);
  if (weighted) std::ranges::transform(all, weights.begin(), &placed_edge::weight);
  return to_host(host, spanning_forest(host, edge_list_view<cpu>{vertices, edges}, weights));
}

// Of a sample, leaving out those that are missing.
std::optional<double> median_weight(const std::vector<placed_edge>& edges) {
  constexpr std::size_t samples = 1024;
  std::vector<double> weights;
  for (std::size_t i = 0; i < edges.size(); i += edges.size() / samples + 1) {
    if (!std::isnan(edges[i].weight)) weights.push_back(edges[i].weight);
  }
  if (weights.empty()) return std::nullopt;
  std::ranges::sort(weights);
  return weights[weights.size() / 2];
}

}  // namespace

// The trees that the heavier half of a forest's edges make. A worse edge within one of them would
// be the worst of a cycle, so it can be dropped as it arrives, as most edges of a dense graph are.
struct forest_builder::sieve {
  sieve(const cpu& host, vertex_t vertices, const std::vector<placed_edge>& forest, double cut)
      : lightest(cut), latest(forest.back().position) {
    std::vector<edge> heavy;
    for (const placed_edge& each : forest) {
      if (each.weight >= cut) heavy.push_back(each.ends);
    }
    labels = to_host(host, connected_components(host, edge_list_view<cpu>{vertices, heavy}));
  }

  [[nodiscard]] bool drops(const placed_edge& each) const {
    const auto [source, target] = each.ends;
    const bool is_worse =
        each.position > latest ? !(each.weight > lightest) : !(each.weight >= lightest);
    return is_worse && std::max(source, target) < std::ssize(labels) &&
           labels[source] == labels[target];
  }

  double lightest;
  std::int64_t latest;
  std::vector<vertex_t> labels;
};

forest_builder::forest_builder(const components_request& request, std::size_t least_gathered)
    : host_(host_of(request)),
      threshold_(lowest_cut(request)),
      weighted_(has_weights(request)),
      least_gathered_(least_gathered) {}

void forest_builder::add(const numbered_edges& piece, std::int64_t first_edge) {
  std::unique_lock held(mutex_);
  const std::shared_ptr<const sieve> known = sieve_;
  held.unlock();

  std::vector<placed_edge> kept;
  std::int64_t position = file_position_ + first_edge + static_cast<std::int64_t>(piece.first);
  for (std::size_t i = 0; i < piece.graph.edges.size(); ++i, ++position) {
    const placed_edge each{piece.graph.edges[i], piece.weights.empty() ? 0 : piece.weights[i],
                           position};
    const bool passes = !threshold_ || each.weight >= *threshold_;
    if (passes && !(known && known->drops(each))) kept.push_back(each);
  }
  kept.shrink_to_fit();

  held.lock();
  vertices_ = std::max(vertices_, piece.graph.vertices);
  last_position_ = std::max(last_position_, position);
  gathered_ += kept.size();
  if (!kept.empty()) pieces_.push_back(std::move(kept));
  if (gathered_ < std::max<std::size_t>(least_gathered_, vertices_)) return;
  keep_forest();
  if (const auto cut = median_weight(forest_))
    sieve_ = std::make_shared<const sieve>(host_, vertices_, forest_, *cut);
}

std::vector<placed_edge> forest_builder::finish() && {
  sieve_.reset();
  keep_forest();
  return std::move(forest_);
}

void forest_builder::keep_forest() {
  std::ranges::sort(pieces_, {}, [](const auto& piece) { return piece.front().position; });
  const auto older = std::ssize(forest_);
  forest_.reserve(forest_.size() + gathered_);
  for (auto& piece : pieces_) {
    const auto given_up = std::move(piece);
    forest_.insert(forest_.end(), given_up.begin(), given_up.end());
  }
  pieces_.clear();
  gathered_ = 0;
  // Only the few batches that were under way at the last call can come before its edges.
  const auto newer = forest_.begin() + older;
  if (newer != forest_.end()) {
    std::ranges::inplace_merge(std::ranges::lower_bound(forest_.begin(), newer, newer->position, {},
                                                        &placed_edge::position),
                               newer, forest_.end(), {}, &placed_edge::position);
  }

  const std::vector<std::int64_t> indices = forest_indices(host_, vertices_, forest_, weighted_);
  for (std::size_t i = 0; i < indices.size(); ++i) forest_[i] = forest_[indices[i]];
  forest_.resize(indices.size());
}

}  // namespace skerry::detail
