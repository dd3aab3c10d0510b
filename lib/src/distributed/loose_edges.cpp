#include "distributed/loose_edges.hpp"

#include "backend/cpu_loops.hpp"

#include <algorithm>
#include <cmath>

namespace skerry::detail {
namespace {

// The batch's text may hold other columns too.
std::int64_t bytes_of_text_ids(const id_batch& batch) {
  std::int64_t bytes = 0;
  for (std::size_t i = 0; i < batch.kinds.size(); ++i) {
    if (batch.kinds[i] == id_kind::text) bytes += std::ssize(batch.text_of(i));
  }
  return bytes;
}

}  // namespace

loose_edges::piece::piece(const id_batch& batch, std::int64_t text_bytes)
    : values_(batch.values.begin(), batch.values.end()),
      kinds_(batch.kinds.begin(), batch.kinds.end()),
      bipartite_(batch.bipartite),
      common_side_(batch.common_side),
      weights_(batch.weights.begin(), batch.weights.end()) {
  text_.reserve(text_bytes);
  for (std::size_t i = 0; i < kinds_.size(); ++i) {
    if (kinds_[i] != id_kind::text) continue;
    values_[i] = text_value(text_.size(), batch.text_of(i).size());
    text_ += batch.text_of(i);
  }
}

id_batch loose_edges::piece::borrow() const {
  return {values_, kinds_, text_, bipartite_, common_side_, weights_};
}

bool loose_edges::try_add(const id_batch& batch) {
  const std::int64_t text_bytes = bytes_of_text_ids(batch);
  if (text_left_.fetch_sub(text_bytes) < text_bytes) return false;
  if (batch.values.empty()) return true;
  piece copy(batch, text_bytes);
  const std::scoped_lock held(adding_);
  pieces_.push_back(std::move(copy));
  starts_.push_back(ends() + std::ssize(batch.values));
  return true;
}

// The birthday test: s draws from n ids repeat about s^2 / 2n times. The sample is a run from each
// piece, so it also shows hubs, and neighbours that share an end.
bool loose_edges::would_shrink_in(std::int64_t vertices) const {
  if (pieces_.empty()) return false;
  constexpr double telling_repeats = 64;
  const auto draws_per_repeat = 4 * static_cast<double>(vertices);
  const double share = std::sqrt(telling_repeats * draws_per_repeat) / static_cast<double>(ends());
  std::vector<std::uint64_t> sample;
  for (const piece& each : pieces_) {
    const id_batch batch = each.borrow();
    const double run = std::ceil(std::min(share, 1.0) * static_cast<double>(batch.edges()));
    for (std::size_t i = 0; i < 2 * static_cast<std::size_t>(run); ++i) {
      const vertex_id id = batch.id(i);
      sample.push_back(id.kind == id_kind::text ? std::hash<std::string_view>{}(id.text)
                                                : id.value);
    }
  }
  std::ranges::sort(sample);
  const auto draws = static_cast<double>(sample.size());
  const auto repeats = static_cast<double>(std::ranges::unique(sample).size());
  return repeats * draws_per_repeat > draws * draws;
}

void loose_edges::pour_into(id_graph& graph) const {
  for_each_task(host_, std::ssize(pieces_),
                [&](std::int64_t p) { graph.add(pieces_[p].borrow(), {}); });
}

array<vertex_id, cpu> loose_edges::ids(std::int64_t first, std::int64_t count) const {
  array<vertex_id, cpu> found(host_, count);
  const auto fill = [&](const id_batch& batch, std::int64_t start, std::int64_t i,
                        std::int64_t to) {
    for (; i < to; ++i) found[i - first] = batch.id(i - start);
  };
  for_each_range(host_, count, items_per_task, [&](std::int64_t from, std::int64_t to) {
    visit_runs(first + from, first + to, fill);
  });
  return found;
}

}  // namespace skerry::detail
