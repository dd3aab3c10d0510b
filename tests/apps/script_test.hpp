// Runs scripts in a folder that starts with a small file of scored pairs.
#pragma once

#include "apps/process.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>

namespace skerry::test {

class script_test : public testing::Test {
 protected:
  script_test() { write("pairs.csv", "source,target,score\na,b,0.9\nb,c,0.4\nd,e,\n"); }

  void write(const std::string& name, const std::string& text) const {
    std::ignore = folder_.write(name, text);
  }
  [[nodiscard]] std::string read(const std::string& name) const {
    return read_file(folder_.path() / name);
  }
  [[nodiscard]] outcome run(const std::string& script) const {
    return run_script("cd \"$1\" || exit\n" + script, {folder_.path()});
  }
  // The standard output of a script that must succeed.
  [[nodiscard]] std::string output(const std::string& script) const {
    const outcome result = run("set -e\n" + script);
    EXPECT_EQ(result.status, 0) << script << "\n" << result;
    return result.out;
  }
  void expect_failure(const std::string& script, int status, const std::string& words) const {
    const outcome result = run(script);
    EXPECT_TRUE(result.failed_with(status, words)) << script << "\n" << result;
  }

 private:
  scratch_folder folder_;
};

}  // namespace skerry::test
