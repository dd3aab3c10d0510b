// Runs every fuzz target on every seed.
#include "fuzz/targets.hpp"
#include "support/files.hpp"

#include <gtest/gtest.h>

namespace skerry::test {
namespace {

TEST(fuzz_targets, hold_on_every_seed) {
  for (const char* folder : {"tests/cases", "tests/fuzz/seeds"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path(folder))) {
      if (!entry.is_regular_file()) continue;
      const std::string bytes = read_file(entry.path());
      for (const fuzz_target& target : fuzz_targets()) {
        EXPECT_NO_THROW(target.check(bytes)) << target.name << " on " << entry.path();
      }
    }
  }
}

}  // namespace
}  // namespace skerry::test
