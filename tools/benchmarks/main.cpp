// skerry-bench SUITE [gpu]: the workloads that run on data already in memory, on each back end or
// on the GPU alone. tools/bench calls it.
#include <skerry/error.hpp>

#include "suites.hpp"

#include <fmt/core.h>

#include <string_view>

namespace {

using namespace skerry::benchmarks;

void utilities(const skerry::cpu& host) {
  rle(host);
  histograms(host);
}

#if SKERRY_HAS_CUDA
void utilities(const skerry::gpu& device) {
  rle(device);
  histograms(device);
  deque_layouts(device);
}
#endif

template <skerry::backend B>
void run(std::string_view suite, const B& on) {
  if (suite == "components") return components(on);
  if (suite == "products") return products(on);
  if (suite == "utilities") return utilities(on);
  throw skerry::input_error("the suite must be components, products or utilities");
}

void run_on_gpu([[maybe_unused]] std::string_view suite) {
#if SKERRY_HAS_CUDA
  try {
    run(suite, skerry::gpu());
  } catch (const skerry::backend_unavailable& reason) {
    fmt::print("\nThe GPU rows were not measured: {}\n", reason.what());
  }
#else
  fmt::print("\nThe GPU rows were not measured: this build has no GPU back end\n");
#endif
}

}  // namespace

int main(int count, char** arguments) {
  try {
    const bool gpu_alone = count == 3 && std::string_view(arguments[2]) == "gpu";
    const std::string_view suite = count == 2 || gpu_alone ? arguments[1] : "";
    if (!gpu_alone) run(suite, skerry::cpu());
    run_on_gpu(suite);
    return 0;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "skerry-bench: %s\n", failure.what());
    return 1;
  }
}
