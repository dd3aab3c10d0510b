#include "distributed/graph_files.hpp"

#include "distributed/shares.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

namespace skerry::detail {
namespace {

// In place of a rank, as the reader of a file.
constexpr int everyone = -1;
// Rank 0, while no other reads: it could not hear of their faults as it waited on a silent pipe.
constexpr int first_rank_alone = -2;

// A slab adds at most a vertex for every few bytes, so a batch ends not far past its size.
std::size_t slab_bytes_for(const distributed_graph& graph) {
  constexpr std::int64_t bytes_per_vertex = 5;
  // The text must stay in the page cache between its survey and its parsing.
  constexpr std::int64_t most_bytes = std::int64_t{256} << 20;
  return std::min(graph.batch_vertices(), most_bytes / bytes_per_vertex) * bytes_per_vertex;
}

// The reader of each file.
std::vector<int> choose_readers(std::span<const std::string> paths,
                                const graph_read_options& options, int ranks) {
  std::vector<std::optional<std::uint64_t>> sizes;
  std::uint64_t all_bytes = 0;
  for (const std::string& path : paths) {
    std::error_code is_pipe;
    const std::uint64_t size = std::filesystem::file_size(path, is_pipe);
    sizes.push_back(path == "-" || is_pipe ? std::nullopt : std::optional(size));
    all_bytes += sizes.back().value_or(0);
  }
  // Several files of this size to a rank spread well enough whole.
  const std::uint64_t small_bytes = all_bytes / 4 / ranks;
  std::vector<std::uint64_t> loads(ranks);
  std::vector<int> readers;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (const auto size = sizes[i]; !size) {
      readers.push_back(first_rank_alone);
    } else if (*size > small_bytes && can_be_shared(paths[i], options)) {
      readers.push_back(everyone);
    } else {
      const auto least_loaded = std::ranges::min_element(loads);
      *least_loaded += *size + 1;
      readers.push_back(static_cast<int>(least_loaded - loads.begin()));
    }
  }
  return readers;
}

// Ranks pause as often as their own reading takes, and then for as long as any other does.
void stream_apart(distributed_graph& graph, const std::function<void(const file_share&)>& read) {
  const communicator& ranks = graph.all().ranks;
  read_with_ranks([&] {
    read(whole_file(slab_bytes_for(graph), [&] {
      largest(ranks, 1);
      graph.pause();
    }));
  });
  while (largest(ranks, 0) > 0) graph.pause();
}

// What the files that one rank answers for came to.
class findings {
 public:
  void add(std::size_t file, const graph_file_summary& summary) {
    summaries_.push_back({file, summary});
  }
  void add(std::size_t file, const read_warning& warning) {
    warnings_.push_back({file, warning.line, warning.file.size(), warning.message.size()});
    text_ += warning.file + warning.message;
  }

  // Collective.
  void tell(const communicator& ranks, const read_options& options, const edge_files& files) {
    auto summaries = pool<file_summary>(ranks, summaries_);
    std::ranges::sort(summaries, {}, &file_summary::file);
    std::vector<std::vector<read_warning>> warnings(summaries.size());
    const std::vector<char> text = pool<char>(ranks, text_);
    const char* at = text.data();
    for (const file_warning& each : pool<file_warning>(ranks, warnings_)) {
      const char* const message = at + each.name_bytes;
      warnings[each.file].push_back({{at, message}, each.line, {message, each.message_bytes}});
      at = message + each.message_bytes;
    }
    for (const auto& [file, summary] : summaries) {
      if (options.on_warning) std::ranges::for_each(warnings[file], options.on_warning);
      files.summarise(file, summary);
    }
  }

 private:
  struct file_summary {
    std::size_t file = 0;
    graph_file_summary summary;
  };
  struct file_warning {
    std::size_t file;
    std::int64_t line;
    std::size_t name_bytes;
    std::size_t message_bytes;
  };

  std::vector<file_summary> summaries_;
  std::vector<file_warning> warnings_;
  std::string text_;
};

}  // namespace

void stream_graphs(distributed_graph& graph, std::span<const std::string> paths,
                   const graph_read_options& options, const edge_files& files) {
  const communicator& ranks = graph.all().ranks;
  const std::vector<int> readers = pool<int>(
      ranks, ranks.rank() == 0 ? choose_readers(paths, options, ranks.size()) : std::vector<int>());

  // Each rank learns from the first files what a single reader would pass on to the later ones.
  for (const std::string& path : paths) {
    if (!sniff_graph(path, options)) break;
  }

  findings found;
  const auto read_those_of = [&](int reader, const file_share& share) {
    graph_read_options reading = options;
    reading.share = share;
    for (std::size_t file = 0; file < paths.size(); ++file) {
      if (readers[file] != reader) continue;
      reading.on_warning = [&](const read_warning& warning) {
        if (share.reader == 0) found.add(file, warning);
      };
      const graph_file_summary summary = files.stream(file, reading);
      if (share.reader == 0) found.add(file, summary);
    }
  };
  // Each way of reading takes its turn where its first file stands.
  std::set<int> ways_taken;
  for (const int reader : readers) {
    if (!ways_taken.insert(std::min(reader, 0)).second) continue;
    if (reader == everyone) {
      const auto share = share_among(ranks, slab_bytes_for(graph), [&] { graph.pause(); });
      read_with_ranks([&] { read_those_of(everyone, share); });
    } else if (reader == first_rank_alone) {
      stream_on_first_rank(graph, std::bind_front(read_those_of, reader));
    } else {
      stream_apart(graph, std::bind_front(read_those_of, ranks.rank()));
    }
  }
  found.tell(ranks, options, files);
}

void stream_on_first_rank(distributed_graph& graph,
                          const std::function<void(const file_share&)>& read) {
  stream_apart(graph, [&](const file_share& share) {
    if (graph.all().ranks.rank() == 0) read(share);
  });
}

}  // namespace skerry::detail
