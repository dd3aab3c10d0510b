#include "apps/process.hpp"

#include "support/files.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <future>
#include <stdexcept>

namespace skerry::test {

nlohmann::json outcome::json() const { return nlohmann::json::parse(out); }

bool outcome::failed_with(int expected_status, const std::string& words) const {
  return status == expected_status && std::ranges::count(err, '\n') == 1 && err.ends_with('\n') &&
         err.find(words) != std::string::npos;
}

std::ostream& operator<<(std::ostream& stream, const outcome& result) {
  return stream << "status " << result.status << "\nout: " << result.out << "\nerr: " << result.err;
}

outcome run_script(const std::string& script, const std::vector<std::string>& arguments) {
  const scratch_folder streams;
  const std::string preamble =
      R"(PATH="$1:$PATH"; exec </dev/null >"$2/out" 2>"$2/err"; shift 2; set -o pipefail; )";
  std::vector<std::string> words{"bash", "-c",           preamble + script,
                                 "bash", SKERRY_APP_DIR, streams.path()};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> argv(words.size() + 1, nullptr);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });

  pid_t child = 0;
  int ending = 0;
  if (posix_spawnp(&child, "bash", nullptr, nullptr, argv.data(), environ) != 0 ||
      waitpid(child, &ending, 0) != child) {
    throw std::runtime_error("cannot run bash");
  }
  constexpr int signalled = 128;
  return {WIFEXITED(ending) ? WEXITSTATUS(ending) : signalled + WTERMSIG(ending),
          read_file(streams.path() / "out"), read_file(streams.path() / "err")};
}

outcome run_app(const std::vector<std::string>& command) {
  return run_script(R"(exec "$@")", command);
}

std::vector<outcome> run_apps(const std::vector<std::vector<std::string>>& commands) {
  constexpr std::size_t at_once = 8;
  std::vector<std::future<outcome>> running;
  for (const auto& command : commands) {
    running.push_back(std::async(std::launch::async, run_app, command));
    if (running.size() >= at_once) running[running.size() - at_once].wait();
  }
  std::vector<outcome> outcomes;
  outcomes.reserve(running.size());
  for (auto& run : running) outcomes.push_back(run.get());
  return outcomes;
}

}  // namespace skerry::test
