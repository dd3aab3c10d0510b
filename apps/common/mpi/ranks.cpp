#include "common/mpi/ranks.hpp"

#include "common/console.hpp"
#include "common/main.hpp"
#include "common/text.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <filesystem>

namespace skerry::app {
namespace {

using distributed::communicator;

std::int64_t own_peak_memory() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return std::int64_t{usage.ru_maxrss} << 10;
}

// Rank 0 throws its own failure as it was, since the apps' exceptions do not travel.
void run_together(const communicator& ranks, const std::function<void(const communicator&)>& body) {
  std::exception_ptr own_failure;
  try {
    ranks.together([&] {
      try {
        body(ranks);
      } catch (...) {
        own_failure = std::current_exception();
        throw;
      }
    });
  } catch (...) {
    std::rethrow_exception(own_failure ? own_failure : std::current_exception());
  }
}

}  // namespace

int run_on_ranks(std::string_view app_name, int argc, char** argv,
                 const std::function<void(const communicator&)>& body) {
  int status = run_main(app_name, [&] {
    int threading = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    const communicator ranks(MPI_COMM_WORLD);
    if (ranks.rank() > 0) keep_silent();
    run_together(ranks, body);
  });
  // A launcher may kill the rest once one rank has failed, so none leaves before rank 0 has spoken.
  MPI_Bcast(&status, 1, MPI_INT, 0, MPI_COMM_WORLD);
  MPI_Finalize();
  return status;
}

void choose_threads(const communicator& ranks, common_options& options) {
  if (options.threads == 0) options.threads = ranks.local_cpu().threads();
}

any_backend choose_backend([[maybe_unused]] const communicator& ranks,
                           const common_options& options, bool gpu_would_pay) {
#if SKERRY_HAS_CUDA
  if (options.backend == backend_choice::gpu) return ranks.local_gpu(options.device);
  if (options.backend == backend_choice::cpu || !gpu_would_pay) return options.host();
  return detail::gpu_or_else([&] { return ranks.local_gpu(options.device); },
                             reader_options(options));
#else
  return choose_backend(options, gpu_would_pay);
#endif
}

void check_verifiable(const communicator& ranks, std::span<const std::string> inputs) {
  for (const std::string& path : inputs) {
    std::error_code missing;
    if (ranks.rank() == 0 && (path == "-" || std::filesystem::is_other(path, missing))) {
      throw usage_error(fmt::format("--verify reads its input again, so it cannot take {}; save it",
                                    path == "-" ? "standard input" : "the pipe " + path));
    }
  }
  detail::largest(ranks, 0);
}

rank_costs::rank_costs(const communicator& all)
    : ranks(all.size()),
      bytes_sent(detail::total(all, all.bytes_sent())),
      peak_memory(detail::largest(all, own_peak_memory())) {}

void rank_costs::add_to(report& report) const {
  report["ranks"] = ranks;
  report["bytes_sent"] = bytes_sent;
  report["peak_memory"] = peak_memory;
  report.line("ranks", fmt::format("{}, which sent {} and took at most {} of memory each", ranks,
                                   bytes_text(bytes_sent), bytes_text(peak_memory)));
}

}  // namespace skerry::app
