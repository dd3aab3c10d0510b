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
  gpu_id_graph(const gpu& device, const cpu& host, id_graph_options options)
      : device_(device),
        host_(host),
        limit_(options.limit),
        texts_(host, max_dimension),
        table_(device, std::move(options)) {}

  void add(const id_batch& batch) override {
    const bool has_text = std::ranges::find(batch.kinds, id_kind::text) != batch.kinds.end();
    const auto numbered = has_text ? with_texts_numbered(batch) : std::vector<std::uint64_t>();
    // The uploads share one stream, so they would queue anyway, and compute-sanitizer loses track
    // of a stream that several threads use at once.
    const std::scoped_lock held(mutex_);
    const auto values =
        has_text ? to_backend(device_, numbered) : to_backend(device_, batch.values);
    const auto kinds =
        batch.kinds.empty() ? array<id_kind, gpu>() : to_backend(device_, batch.kinds);
    table_.add({.values = values, .kinds = kinds, .bipartite = batch.bipartite});
  }

  void add(const device_id_batch& batch) override {
    const std::scoped_lock held(mutex_);
    table_.add(batch);
  }

  void declare(const declared_ids& ids) override { declared_.add(ids, limit_); }

  std::vector<size_count> sizes() override {
    const auto labels = table_.labels();
    const std::int64_t unnamed =
        declared_.unnamed([&](const declared_range& range) { return table_.named_in(range); });
    check_vertex_limit(std::ssize(labels) + unnamed, limit_);
    return with_singletons(size_distribution(device_, labels), unnamed);
  }

  std::vector<vertex_t> labels_of_numbers() override { return to_host(device_, table_.labels()); }

  // A stored text has the host's number, so the device's numbers are moved up past those.
  id_labels labels(table_fate fate) override {
    const auto device_labels = table_.labels();
    const vertex_t text_numbers = texts_.numbers();
    check_vertex_limit(text_numbers + std::ssize(device_labels), max_dimension);
    array<vertex_t, cpu> labels(host_, text_numbers + device_labels.size());
    copy(device_, device_labels, labels.borrow().subview(text_numbers, device_labels.size()));

    const array<std::uint64_t, cpu> text_payloads = text_payloads_by_number(fate);
    array<id_slot, cpu> ids = table_.download(host_);
    for_each(host_, std::ssize(ids), [&](std::int64_t i) {
      id_slot& id = ids[i];
      const std::uint64_t number = text_numbers + id.payload();
      if (id.kind() == id_kind::text) labels[id.bits()] = labels[number];
      id = id.with_payload(id.kind() == id_kind::text ? text_payloads[id.bits()] : number);
    });
    return {id_inventory{host_, std::move(ids), declared_}, labels};
  }

 private:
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
    texts_.map({texts, kinds, batch.text, batch.bipartite}, [&](edge_list_view<cpu> piece) {
      for (const edge numbers : piece.edges) {
        const std::size_t i = *first_end++;
        if (is_text(i)) values[i] = numbers.source;
        if (is_text(i + 1)) values[i + 1] = numbers.target;
      }
    });
    return values;
  }

  array<std::uint64_t, cpu> text_payloads_by_number(table_fate fate) {
    array<std::uint64_t, cpu> payloads(host_, texts_.numbers());
    const array<id_slot, cpu> texts = texts_.inventory(fate).ids;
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
                                               id_graph_options options) {
  return std::make_unique<gpu_id_graph>(device, host, std::move(options));
}

}  // namespace skerry::detail
