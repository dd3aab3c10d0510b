// skerry-bench SUITE: the workloads that run on data already in memory. tools/bench calls it.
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

void run_on_each_back_end(std::string_view suite) {
  run(suite, skerry::cpu());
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
    run_on_each_back_end(count == 2 ? arguments[1] : "");
    return 0;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "skerry-bench: %s\n", failure.what());
    return 1;
  }
}
