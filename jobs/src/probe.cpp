// Estimates the size of a graph by starting to read it.
#include "streaming/text_words.hpp"
#include "text/opened_file.hpp"

#include <skerry/detail/backend_costs.hpp>
#include <skerry/formats/detail/data_file.hpp>

namespace skerry::detail {
namespace {

// Thrown to end a read.
struct enough {};

// Counts the ids that recur within a batch, and those that batches share.
class id_sample {
 public:
  void add(const id_batch& batch) {
    ++batches_;
    double distinct = 0;
    for (std::size_t i = 0; i < std::min(batch.values.size(), most_ids_per_batch); ++i, ++ids_) {
      const std::string_view text = batch.kind(i) == id_kind::text ? batch.text_of(i) : "";
      text_bytes_ += double(text.size());
      const std::uint64_t key = text.empty() ? batch.values[i] : hash_of(text.data(), text.size());
      std::size_t place = key * 0x9E3779B97F4A7C15 >> (64 - place_bits);
      while (seen_[place].last_batch != 0 && seen_[place].key != key)
        place = (place + 1) % seen_.size();
      if (seen_[place].last_batch == batches_) continue;
      shared_ += seen_[place].batches;
      seen_[place] = {key, batches_, seen_[place].batches + 1};
      ++distinct;
    }
    pairs_ += distinct * distinct_;
    distinct_ += distinct;
  }

  // An id that a file has k times is shared by k - 1 in each `all` pairs, as with birthdays.
  [[nodiscard]] double vertices_among(double edges) const {
    const double all = 2 * edges * distinct_ / std::max(1.0, ids_);
    return all / (1 + shared_ * all / std::max(1.0, pairs_));
  }
  [[nodiscard]] double text_bytes_per_id() const { return text_bytes_ / std::max(1.0, ids_); }

  static constexpr int most_batches = 3;

 private:
  static constexpr int place_bits = 16;
  static constexpr std::size_t most_ids_per_batch = 12'000;

  struct entry {
    std::uint64_t key;
    int last_batch;
    int batches;
  };

  std::vector<entry> seen_ = std::vector<entry>(std::size_t{1} << place_bits);
  int batches_ = 0;
  double ids_ = 0;
  double text_bytes_ = 0;
  double distinct_ = 0;
  double pairs_ = 0;
  double shared_ = 0;
};

struct head_totals {
  double stored_bytes = 0;
  double edges = 0;
  double plain_edges = 0;
  double plain_bytes = 0;
  bool is_packed = false;
};

// Samples every second batch, since neighbouring ones share the most in a sorted file.
void read_head(const std::string& path, graph_read_options options, int samples, id_sample& sample,
               head_totals& totals) {
  int batches = 0;
  double done = 0;
  const auto take = [&](const id_batch& batch, bool is_plain) {
    // A reader may deliver the rest of a block before it stops, and the sample has no room for
    // that.
    if (batches == 2 * samples - 1) throw enough{};
    totals.edges += double(batch.edges());
    totals.plain_edges += is_plain ? double(batch.edges()) : 0;
    totals.plain_bytes += is_plain ? double(batch.text.size()) : 0;
    if (batches++ % 2 == 0) sample.add(batch);
    if (batches == 2 * samples - 1) throw enough{};
  };
  options.on_progress = [&](const std::string& /*file*/, std::uint64_t bytes,
                            std::uint64_t /*size*/) { done = double(bytes); };
  options.offload = offload_to_host([&](const id_batch& batch) { take(batch, true); });
  auto file = std::make_unique<opened_file>(path, options);
  // Only the whole of such a file can be opened.
  if (file->content.is_packed() && !file->content.has_lines()) return;
  totals.is_packed = file->content.is_packed();
  try {
    data_file(std::move(file), options).stream_graph([&](const id_batch& batch) {
      take(batch, false);
    });
  } catch (const enough&) {  // NOLINT(bugprone-empty-catch)
  }
  totals.stored_bytes += done;
}

}  // namespace

graph_estimate estimate_graph(std::span<const std::string> paths, double bytes,
                              graph_read_options options) {
  options.threads = 1;
  options.chunk_bytes = std::size_t{128} << 10;
  options.on_warning = nullptr;
  options.file_set = std::make_shared<graph_file_set>();
  id_sample sample;
  head_totals head;
  const std::size_t files = paths.size() < id_sample::most_batches ? 1 : id_sample::most_batches;
  try {
    for (std::size_t i = 0; i < files; ++i)
      read_head(paths[i * paths.size() / files], options, int(id_sample::most_batches / files),
                sample, head);
  } catch (const input_error&) {
    // The read itself will report it.
    return {};
  }
  if (head.stored_bytes == 0) return {};
  const double edges = head.edges * bytes / head.stored_bytes;
  // A few comments near the top say little about the rest.
  const bool is_plain = 2 * head.plain_edges > head.edges;
  return {edges, sample.vertices_among(edges),
          is_plain ? edges * head.plain_bytes / head.plain_edges : 0, sample.text_bytes_per_id(),
          head.is_packed ? paths.size() : 0};
}

}  // namespace skerry::detail
