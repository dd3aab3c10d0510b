// skerry-bench SUITE [cpu|gpu [WORD...]]: the workloads that run on data already in memory, on each
// back end or on one. Words pick among those of `products` by name. tools/bench calls it.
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
void run(std::string_view suite, const B& on, const selection& wanted) {
  if (suite == "products") return products(on, wanted);
  if (!wanted.words.empty()) throw skerry::input_error("only products takes words");
  if (suite == "components") return components(on);
  if (suite == "utilities") return utilities(on);
  throw skerry::input_error("the suite must be components, products or utilities");
}

void run_on_gpu([[maybe_unused]] std::string_view suite, [[maybe_unused]] const selection& wanted) {
#if SKERRY_HAS_CUDA
  try {
    run(suite, skerry::gpu(), wanted);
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
    const std::string_view suite = count > 1 ? arguments[1] : "";
    const std::string_view only = count > 2 ? arguments[2] : "";
    if (!only.empty() && only != "cpu" && only != "gpu") {
      throw skerry::input_error("the back end must be cpu or gpu");
    }
    const selection wanted{{arguments + std::min(count, 3), arguments + count}};
    if (only != "gpu") run(suite, skerry::cpu(), wanted);
    if (only != "cpu") run_on_gpu(suite, wanted);
    return 0;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "skerry-bench: %s\n", failure.what());
    return 1;
  }
}
