#include "many_files.hpp"

#include "backend/machine_limits.hpp"

#include <atomic>
#include <cmath>
#include <filesystem>
#include <mutex>
#include <numeric>
#include <system_error>
#include <thread>

namespace skerry::detail {
namespace {

struct file_outcome {
  graph_file_summary summary;
  std::vector<read_warning> warnings;
  std::shared_ptr<graph_file_set> file_set;
  std::exception_ptr failure;
};

// Each thread may start threads of its own, which a task of the back end's could not.
void on_threads(std::size_t count, const std::function<void()>& work) {
  std::vector<std::jthread> others;
  try {
    while (others.size() + 1 < count) {
      others.emplace_back([&] {
        undo_inherited_binding();
        work();
      });
    }
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
    // The threads that did start share the work.
  }
  work();
}

// Files that were read apart must have spelled their ids alike.
void merge_scope(const graph_file_set& own, const std::string& path, graph_file_set& all) {
  if (!own.sole_scope && !own.spells_scope) return;
  if ((all.sole_scope || all.spells_scope) && own.sole_scope != all.sole_scope)
    throw input_error(path, 0, scope_varies);
  all.sole_scope = own.sole_scope;
  all.spells_scope = own.spells_scope;
}

// Each file has a share of the threads that follows its size.
void stream_at_once(std::span<const std::string> paths, std::size_t first,
                    std::span<const double> sizes, const graph_read_options& options,
                    const edge_files& files) {
  const int threads = cpu(options.threads).threads();
  const double all_bytes = std::accumulate(sizes.begin(), sizes.end(), 1.0);
  std::vector<file_outcome> outcomes(sizes.size());
  std::atomic<std::size_t> next = 0;
  std::mutex reporting;
  on_threads(std::min<std::size_t>(threads, sizes.size()), [&] {
    for (std::size_t i = next++; i < sizes.size(); i = next++) {
      file_outcome& outcome = outcomes[i];
      try {
        graph_read_options own = options;
        own.threads = std::max(1, int(std::ceil(threads * sizes[i] / all_bytes)));
        own.file_set = outcome.file_set = std::make_shared<graph_file_set>(*options.file_set);
        own.on_warning = [&](const read_warning& warning) { outcome.warnings.push_back(warning); };
        own.on_progress = [&](const std::string& file, std::uint64_t done, std::uint64_t size) {
          const std::scoped_lock held(reporting);
          if (options.on_progress) options.on_progress(file, done, size);
        };
        outcome.summary = files.stream(first + i, own);
      } catch (...) {
        outcome.failure = std::current_exception();
        next = sizes.size();
      }
    }
  });
  for (std::size_t i = first; const file_outcome& outcome : outcomes) {
    if (options.on_warning) std::ranges::for_each(outcome.warnings, options.on_warning);
    if (outcome.failure) std::rethrow_exception(outcome.failure);
    merge_scope(*outcome.file_set, paths[i], *options.file_set);
    files.summarise(i++, outcome.summary);
  }
}

}  // namespace

void stream_together(std::span<const std::string> paths, const graph_read_options& options,
                     const edge_files& files) {
  for (std::size_t first = 0; first < paths.size();) {
    std::vector<double> sizes;
    // The first files show how the others are to be read, and a pipe is read by itself.
    for (std::size_t i = first; options.file_set->is_settled && i < paths.size(); ++i) {
      std::error_code is_pipe;
      const std::uint64_t size = std::filesystem::file_size(paths[i], is_pipe);
      if (is_pipe || paths[i] == "-") break;
      sizes.push_back(double(size));
    }
    sizes.size() > 1 ? stream_at_once(paths, first, sizes, options, files)
                     : files.summarise(first, files.stream(first, options));
    first += std::max<std::size_t>(1, sizes.size());
  }
}

}  // namespace skerry::detail
