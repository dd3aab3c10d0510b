// Ids in a table on the device, with the bytes of those that are text.
#include "streaming/device_labels.hpp"
#include "streaming/device_vertex_table.hpp"
#include "streaming/id_inventory.hpp"

#include <skerry/error.hpp>

#include <map>
#include <mutex>

namespace skerry::detail {
namespace {

class gpu_id_graph final : public device_id_graph {
 public:
  gpu_id_graph(const gpu& device, const cpu& host, const id_graph_options& options)
      : device_(device), host_(host), limit_(options.limit), table_(device, options) {}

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

  void watch(device_edge_visitor watcher) override { watcher_ = std::move(watcher); }

  std::vector<std::uint8_t> members(const device_id_batch& batch, vertex_t label) override {
    array<std::uint8_t, gpu> flags(device_, batch.values.size() / 2);
    {
      const std::scoped_lock held(mutex_);
      table_.flag_members(batch, label, flags);
    }
    return to_host(device_, flags);
  }

  void declare(const declared_ids& ids) override { declared_.add(ids, limit_); }

  std::vector<size_count> sizes(std::size_t partition) override {
    const auto labels = table_.labels(partition);
    const std::int64_t unnamed = unnamed_ids();
    check_vertex_limit(std::ssize(labels) + unnamed, limit_);
    return with_singletons(size_distribution(device_, labels), unnamed);
  }

  std::vector<vertex_t> labels_of_numbers(std::size_t partition) override {
    return to_host(device_, table_.labels(partition));
  }

  id_labels labels(table_after_sort /*afterwards*/) override {
    array<id_slot, gpu> ids = table_.ids();
    bool is_sorted = true;
    try {
      sort_ids(device_, ids, table_.texts().empty() ? nullptr : table_.texts().data());
    } catch (const out_of_memory&) {
      is_sorted = false;
    }
    array<vertex_t, cpu> labels(host_, ids.size());
    return {{host_, download(ids), declared_, is_sorted},
            table_.thresholds(),
            [&](std::size_t partition) {
              copy(device_, table_.labels(partition), labels.borrow());
              return id_labels::partition(labels);
            }};
  }

  std::shared_ptr<const device_labels> labels_on_device() override try {
    if (unnamed_ids() > 0) return nullptr;
    const auto texts = table_.texts();
    auto sorted = std::make_shared<device_labels>(
        device_labels{table_.ids(), texts.empty() ? nullptr : texts.data(), {}});
    sort_ids(device_, sorted->ids, sorted->texts);
    for (std::size_t i = 0; i < std::max<std::size_t>(1, table_.thresholds().size()); ++i)
      add_names(device_, table_.labels(i), *sorted);
    return sorted;
  } catch (const out_of_memory&) {
    return nullptr;
  }

  vertex_t numbers() override { return table_.vertices(); }

  id_inventory inventory(table_after_sort /*afterwards*/) override {
    return {host_, download(table_.ids()), declared_};
  }

 private:
  [[nodiscard]] std::int64_t unnamed_ids() const {
    return declared_.unnamed([&](const declared_range& range) { return table_.named_in(range); });
  }

  void take(const id_batch& batch, bool joins, const edge_visitor& show) {
    const bool has_text = std::ranges::find(batch.kinds, id_kind::text) != batch.kinds.end();
    // The uploads share one stream, so they would queue anyway, and compute-sanitizer loses track
    // of a stream that several threads use at once.
    std::unique_lock held(mutex_);
    const edge_list<cpu> graph = [&] {
      const auto values = upload(batch.values);
      const auto kinds = upload(batch.kinds);
      const auto weights = upload(joins ? batch.weights : std::span<const double>());
      array<char, gpu> text(device_, has_text ? batch.text.size() + sizeof(std::uint64_t) : 0);
      if (has_text) copy_bytes(device_, batch.text.data(), text.data(), batch.text.size());
      return add_to_table({.values = values,
                           .kinds = kinds,
                           .bipartite = batch.bipartite,
                           .common_side = batch.common_side,
                           .weights = weights,
                           .text = text,
                           .first_edge = batch.first_edge,
                           .only_vertices = batch.only_vertices},
                          joins, show != nullptr);
    }();
    held.unlock();
    if (show) show({graph.borrow(), batch.weights});
  }

  // Returns the edges in numbers if it `shows`.
  edge_list<cpu> add_to_table(const device_id_batch& batch, bool joins, bool shows) {
    array<edge, gpu> shown(device_, shows || (joins && watcher_) ? batch.values.size() / 2 : 0);
    joins ? table_.add(batch, shown) : table_.look_up(batch, shown);
    if (joins && watcher_) watcher_(batch, shown);
    if (!shows) return {};
    edge_list<cpu> graph{table_.vertices(), {host_, shown.size()}};
    copy(device_, shown.borrow(), graph.edges.borrow());
    return graph;
  }

  template <class T>
  array<T, gpu> upload(std::span<const T> items) {
    return items.empty() ? array<T, gpu>() : to_backend(device_, items);
  }

  // Also fetches the texts that are new, and points each slot to its own.
  array<id_slot, cpu> download(const array<id_slot, gpu>& on_device) {
    array<id_slot, cpu> ids(host_, on_device.size());
    copy(device_, on_device.borrow(), ids.borrow());
    const view<const std::uint64_t, gpu> texts = table_.texts();
    if (texts.empty()) return ids;
    if (const std::size_t known =
            texts_.empty() ? 0 : texts_.rbegin()->first + texts_.rbegin()->second.size();
        known < texts.size()) {
      auto& words = texts_[known] = {host_, texts.size() - known};
      copy(device_, texts.subview(known, words.size()), words.borrow());
    }
    for_each(host_, std::ssize(ids), [&](std::int64_t i) {
      if (ids[i].kind() != id_kind::text) return;
      const auto& [first, words] = *std::prev(texts_.upper_bound(ids[i].payload()));
      ids[i] =
          ids[i].with_payload(reinterpret_cast<std::uintptr_t>(&words[ids[i].payload() - first]));
    });
    return ids;
  }

  gpu device_;
  cpu host_;
  vertex_t limit_;
  declared_vertices declared_;
  // Copies of the device's texts, by the index of their first word.
  std::map<std::size_t, array<std::uint64_t, cpu>> texts_;
  device_edge_visitor watcher_;
  std::mutex mutex_;
  device_vertex_table table_;
};

}  // namespace

std::unique_ptr<device_id_graph> make_id_graph(const gpu& device, const cpu& host,
                                               const id_graph_options& options) {
  return std::make_unique<gpu_id_graph>(device, host, options);
}

}  // namespace skerry::detail
