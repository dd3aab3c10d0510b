#include "skerry-data/edge_fingerprint.hpp"

#include <skerry/formats/detail/graph_stream.hpp>
#include <skerry/formats/detail/id_text.hpp>

#include <cmath>

namespace skerry::data {
namespace {

std::uint64_t hash_of(const detail::vertex_id& source, const detail::vertex_id& target,
                      const double* weight) {
  thread_local detail::text_block spelled;
  spelled.clear();
  detail::append_id(spelled, source);
  spelled.append(',');
  detail::append_id(spelled, target);
  if (weight != nullptr && !std::isnan(*weight)) spelled.append(',', *weight);
  return std::hash<std::string_view>()(spelled.text());
}

}  // namespace

void edge_fingerprint::add(const detail::vertex_id& source, const detail::vertex_id& target,
                           const double* weight) {
  sum_ += hash_of(source, target, weight);
  if (weight != nullptr) has_weights_ = true;
}

std::optional<std::string> edge_fingerprint::difference_from(const std::string& path, bool text_ids,
                                                             int threads,
                                                             formula_ids formulas) const {
  std::atomic<std::uint64_t> read = 0;
  detail::graph_read_options options;
  options.threads = threads;
  options.text_ids = text_ids;
  options.finds_weight = has_weights_;
  detail::stream_graph(path, options, [&](const detail::id_batch& batch) {
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < batch.values.size(); i += 2) {
      std::array ends{batch.id(i), batch.id(i + 1)};
      for (detail::vertex_id& id : ends) {
        if (formulas == formula_ids::guard) id.text = detail::without_guard(id.text);
      }
      sum += hash_of(ends[0], ends[1], batch.weights.empty() ? nullptr : &batch.weights[i / 2]);
    }
    read += sum;
  });
  if (read == sum_) return std::nullopt;
  return "the output reads back as other edges";
}

}  // namespace skerry::data
