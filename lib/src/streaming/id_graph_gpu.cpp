// Ids in a table on the device. The bytes of a text id stay in a table on the host, and the device
// sees the number that it has there, so no two texts are ever merged.
#include "backend/cpu_loops.hpp"
#include "streaming/device_vertex_table.hpp"
#include "streaming/vertex_table_state.hpp"

#include <mutex>

namespace skerry::detail {
namespace {

class gpu_id_graph final : public device_id_graph {
 public:
  gpu_id_graph(const gpu& device, const cpu& host, const id_graph_options& options)
      : device_(device),
        host_(host),
        limit_(options.limit),
        texts_(host, max_dimension),
        table_(device, options) {}

  void add(const id_batch& batch, const edge_visitor& show) override { take(batch, true, show); }
  void number(const id_batch& batch, const edge_visitor& show) override {
    take(batch, false, show);
  }

  void add(const device_id_batch& batch, const edge_visitor& show) override {
    std::unique_lock held(mutex_);
    const edge_list<cpu> graph = add_to_table(batch, true, show != nullptr);
    if (!show) return;
    const std::vector<double> weights = to_host(device_, batch.weights);
    held.unlock();
    show({graph.borrow(), weights});
  }

  void declare(const declared_ids& ids) override { declared_.add(ids, limit_); }

  std::vector<size_count> sizes(std::size_t partition) override {
    const auto labels = table_.labels(partition);
    const std::int64_t unnamed =
        declared_.unnamed([&](const declared_range& range) { return table_.named_in(range); });
    check_vertex_limit(std::ssize(labels) + unnamed, limit_);
    return with_singletons(size_distribution(device_, labels), unnamed);
  }

  std::vector<vertex_t> labels_of_numbers(std::size_t partition) override {
    return to_host(device_, table_.labels(partition));
  }

  id_labels labels(table_after_sort afterwards) override {
    array<vertex_t, cpu> labels(host_, table_.vertices());
    return {inventory(afterwards), table_.thresholds(), [&](std::size_t partition) {
              copy(device_, table_.labels(partition), labels.borrow());
              return id_labels::partition(labels);
            }};
  }

  vertex_t numbers() override { return table_.vertices(); }

  id_inventory inventory(table_after_sort afterwards) override {
    const array<std::uint64_t, cpu> text_payloads = text_payloads_by_number(afterwards);
    array<vertex_t, cpu> text_numbers(host_, text_payloads.size());
    array<id_slot, cpu> ids = table_.download(host_);
    for_each(host_, std::ssize(ids), [&](std::int64_t i) {
      id_slot& id = ids[i];
      if (id.kind() != id_kind::text) return;
      text_numbers[id.bits()] = static_cast<vertex_t>(id.payload());
      id = id.with_payload(text_payloads[id.bits()]);
    });
    return {host_, std::move(ids), declared_, std::move(text_numbers)};
  }

 private:
  void take(const id_batch& batch, bool joins, const edge_visitor& show) {
    const bool has_text = std::ranges::find(batch.kinds, id_kind::text) != batch.kinds.end();
    const auto numbered = has_text ? with_texts_numbered(batch) : std::vector<std::uint64_t>();
    id_batch plain = batch;
    if (has_text) plain.values = numbered;
    const edge_list<cpu> graph = upload_to_table(plain, joins, show != nullptr);
    if (show) show({graph.borrow(), batch.weights});
  }

  edge_list<cpu> upload_to_table(const id_batch& batch, bool joins, bool shows) {
    // The uploads share one stream, so they would queue anyway, and compute-sanitizer loses track
    // of a stream that several threads use at once.
    const std::scoped_lock held(mutex_);
    const auto values = upload(batch.values);
    const auto kinds = upload(batch.kinds);
    const auto weights = upload(joins ? batch.weights : std::span<const double>());
    return add_to_table({.values = values,
                         .kinds = kinds,
                         .bipartite = batch.bipartite,
                         .common_side = batch.common_side,
                         .weights = weights},
                        joins, shows);
  }

  // Returns the edges in numbers if it `shows`.
  edge_list<cpu> add_to_table(const device_id_batch& batch, bool joins, bool shows) {
    array<edge, gpu> shown(device_, shows ? batch.values.size() / 2 : 0);
    joins ? table_.add(batch, shown) : table_.look_up(batch, shown);
    if (!shows) return {};
    edge_list<cpu> graph{table_.vertices(), {host_, shown.size()}};
    copy(device_, shown.borrow(), graph.edges.borrow());
    return graph;
  }

  template <class T>
  array<T, gpu> upload(std::span<const T> items) {
    return items.empty() ? array<T, gpu>() : to_backend(device_, items);
  }

  // The batch's values, with the host's number for each text.
  std::vector<std::uint64_t> with_texts_numbered(const id_batch& batch) {
    const auto is_text = [&](std::size_t i) { return batch.kinds[i] == id_kind::text; };
    // The host's table takes pairs, so a text that is paired with a number stands at both ends.
    std::vector<std::size_t> first_ends;
    std::vector<std::uint64_t> texts;
    for (std::size_t i = 0; i < batch.values.size(); i += 2) {
      if (!is_text(i) && !is_text(i + 1)) continue;
      first_ends.push_back(i);
      texts.push_back(batch.values[is_text(i) ? i : i + 1]);
      texts.push_back(batch.values[is_text(i + 1) ? i + 1 : i]);
    }
    const std::vector<id_kind> kinds(texts.size(), id_kind::text);
    std::vector<std::uint64_t> values(batch.values.begin(), batch.values.end());
    auto first_end = first_ends.begin();
    const id_batch pairs{texts, kinds, batch.text, batch.bipartite, batch.common_side};
    texts_.map(pairs, [&](const numbered_edges& piece) {
      for (const edge numbers : piece.graph.edges) {
        const std::size_t i = *first_end++;
        if (is_text(i)) values[i] = numbers.source;
        if (is_text(i + 1)) values[i + 1] = numbers.target;
      }
    });
    return values;
  }

  array<std::uint64_t, cpu> text_payloads_by_number(table_after_sort afterwards) {
    array<std::uint64_t, cpu> payloads(host_, texts_.numbers());
    const array<id_slot, cpu> texts = texts_.inventory(afterwards).ids;
    for_each(host_, std::ssize(texts),
             [&](std::int64_t i) { payloads[vertex_in(texts[i])] = texts[i].payload(); });
    return payloads;
  }

  gpu device_;
  cpu host_;
  vertex_t limit_;
  declared_vertices declared_;
  vertex_table texts_;
  std::mutex mutex_;
  device_vertex_table table_;
};

}  // namespace

std::unique_ptr<device_id_graph> make_id_graph(const gpu& device, const cpu& host,
                                               const id_graph_options& options) {
  return std::make_unique<gpu_id_graph>(device, host, options);
}

}  // namespace skerry::detail
